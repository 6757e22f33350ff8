"""The search and the 404 page, in a real browser."""

import shutil
from collections import defaultdict

import pytest
import yaml
from playwright.sync_api import expect

from browsing import assert_sound, search
from chromium import rankings, served, tab
from error_messages import CAPTURED_FOR, captured, shown
from showcase import write_entry
from support import REPOSITORY, Glossary

pytest_plugins = ["showcase", "browsing"]


@pytest.mark.parametrize(
    ("query", "slug"),
    [
        ("memcpy", "cudamemcpyasync"),
        ("cudamemcpyasync", "cudamemcpyasync"),
        ("syncthreads", "syncthreads"),
        ("WARP", "warp"),
        ("page locked memory", "pinned-memory"),
        ("barrier", "syncthreads"),
    ],
)
def test_search_from_the_keyboard(page, query, slug):
    page.keyboard.press("/")
    page.keyboard.type(query)
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/kb/{slug}/*")
    assert page.locator(".gl-definition").is_visible()


def test_arrows_choose_a_result_and_no_match_is_said(page):
    page.keyboard.press("Control+k")
    expect(page.get_by_role("combobox", name="Search")).to_be_focused()
    second = search(page, "warp").nth(1).get_attribute("href")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url(f"{second}*")
    page.get_by_role("combobox", name="Search").fill("zzzz")
    expect(page.get_by_role("status")).to_have_text("Nothing matches “zzzz”.")


def test_results_that_arrive_after_escape_stay_closed(page):
    held = []
    page.route("**/pagefind.js*", lambda route: held.append(route))
    with page.expect_request("**/pagefind.js*"):
        page.get_by_role("combobox", name="Search").fill("warp")
    expect(page.get_by_role("status")).to_have_text("Searching…")
    page.keyboard.press("Escape")
    held[0].continue_()
    expect(page.locator(".gl-results p")).to_contain_text("entries")
    expect(page.get_by_role("listbox")).to_be_hidden()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("listbox")).to_be_visible()


def test_an_exact_name_ranks_first_among_many_and_results_stay_text(browser, empty):
    names = {
        "c": "C",
        "cpp": "C++",
        "线程束": "线程束",
        "unit": "Load/Store Unit",
        "b": "<b>Bold</b>",
    }
    for slug, term in names.items():
        write_entry(empty, slug, term, "Zebra.", definition="<img src=x> A thing.")
    for number in range(40):
        write_entry(empty, f"n{number}", f"C unit {number}", "C, load, store, unit. " * 9)
    empty.run("build")
    with served(empty.root / "site") as address, tab(browser, address) as page:
        for term in names.values():
            page.goto("./")
            expect(search(page, term).first.locator("b")).to_have_text(term)
        page.goto("./")
        expect(search(page, "zebra").first).to_contain_text("<img src=x> A thing.")
        page.goto("./")
        options = search(page, "store")
        page.get_by_role("button", name="Show more").click()
        expect(options).to_have_count(16)


@pytest.fixture(scope="module")
def shipped(browser, tmp_path_factory, keys):
    """The home page of the shipped glossary."""
    glossary = Glossary(tmp_path_factory.mktemp("shipped"), keys)
    for folder in ("entries", "measurements"):
        shutil.copytree(REPOSITORY / folder, glossary.root / folder)
    shutil.copy(REPOSITORY / "mkdocs.yml", glossary.root)
    glossary.run("build")
    with served(glossary.root / "site") as address, tab(browser, address) as page:
        page.goto("./")
        yield page


def test_every_shipped_entry_is_first_for_its_names_also_with_a_typo(shipped):
    wanted = defaultdict(list)  # "qPU thread" is as near to "CPU thread" as to "GPU thread"
    for entry in shipped.request.get("glossary.json").json()["entries"]:
        for name in filter(None, (entry["term"], entry["question"], *entry["aliases"])):
            wanted[name].append(entry["slug"])
            if len(name) > 8:
                wanted[name[:-3] + name[-2] + name[-3] + name[-1]].append(entry["slug"])
                wanted[f"q{name[1:]}"].append(entry["slug"])
    found = zip(wanted, rankings(shipped, list(wanted), 1), strict=True)
    assert {query: first for query, first in found if not set(first) & set(wanted[query])} == {}


def test_readers_questions_mostly_find_a_fitting_entry(shipped):
    sets = yaml.safe_load((REPOSITORY / "benchmarks/search_questions.yml").read_bytes())
    cases = sets["tuning"] | sets["held_out"]
    found = zip(rankings(shipped, list(cases), 3), cases.values(), strict=True)
    assert sum(bool(set(slugs) & set(fitting)) for slugs, fitting in found) >= 0.75 * len(cases)


@pytest.mark.parametrize(
    ("query", "slug"),
    [
        ("what is occupancy", "occupancy"),
        ("ocupancy", "occupancy"),
        ("why is ocupancy low", "occupancy"),
        ("tenser core", "tensor-core"),
        ("occup", "occupancy"),
        ("cudaMemcpyAsy", "cudamemcpyasync"),
        ("tensor co", "tensor-core"),
        ("shared mem", "shared-memory"),
        ("Numeri", "categories/numerics"),
        ("CUPI", "cupti"),
        ("pinned", "pinned-memory"),
        ("OOM", "out-of-memory"),
        ("Why is my copy slow?", "paths/why-is-my-copy-slow"),
    ],
)
def test_the_first_result(shipped, query, slug):
    assert rankings(shipped, [query], 1) == [[slug]]


# Made up, and full of other entries' names.
TRACEBACK = """Traceback (most recent call last):
  File "/home/me/lora/train.py", line 88, in <module>
    loss = torch.compile(model)(batch)  # mixed precision, gradient accumulation
  File "/venv/torch/nn/parallel/distributed.py", line 1648, in forward
  File "/venv/torch/utils/checkpoint.py", line 496, in checkpoint
  File "/home/me/lora/flash_attention.py", line 21, in grouped_query_attention
    return torch.nn.functional.scaled_dot_product_attention(q, kv_cache, v)
"""


def pasted_messages():
    """The entry for each message: those that our runs captured, and those that entries quote."""
    texts = captured()
    wanted = {}
    for slug, names in CAPTURED_FOR.items():
        for name in names:
            wanted |= dict.fromkeys(texts[name], slug)
    for slug in ("cuda-not-available", "nan-loss", "recompilation", "nccl-timeout", "xid-error"):
        wanted |= dict.fromkeys(shown(slug), slug)
    wanted |= dict.fromkeys(shown("xid-error")[0].splitlines(), "xid-error")
    wanted[texts["label_assertion"][0]] = "device-side-assert"
    # We provoke none of these in PyTorch, which puts the same lines around each CUDA error.
    slugs = ["out-of-memory", "invalid-launch", *["illegal-memory-access"] * 3]
    for line, slug in zip(texts["error_strings"][0].splitlines(), slugs, strict=True):
        name, string = line.split(": ")
        message = texts["assert_message"][0].replace("device-side assert triggered", string)
        wanted[line] = wanted[message.replace("cudaErrorAssert", name)] = slug
    others = yaml.safe_load((REPOSITORY / "tests/browser/pasted_messages.yml").read_bytes())
    for slug, messages in others.items():
        wanted |= dict.fromkeys(messages, slug)
    return wanted


def test_a_pasted_error_finds_its_entry_first_while_the_numbers_are_withheld(shipped):
    page = shipped.request.get("out-of-memory/").text()
    assert "Tried to allocate" in page
    assert "Peak memory of an evaluation loop" not in page
    wanted = pasted_messages()
    for message, slug in list(wanted.items()):
        if message.partition(":")[0].endswith("Error"):
            wanted[TRACEBACK + message] = slug
    found = zip(wanted, rankings(shipped, list(wanted), 1), strict=True)
    assert {query: first for query, first in found if first != [wanted[query]]} == {}


def test_a_traceback_and_stock_advice_do_not_stand_in_for_an_error_that_has_no_entry(shipped):
    stock = captured()["assert_message"][0].replace("cudaErrorAssert", "cudaErrorNotSupported")
    queries = [
        TRACEBACK + stock.replace("device-side assert triggered", "operation not supported"),
        TRACEBACK + "RuntimeError: cuDNN error: CUDNN_STATUS_EXECUTION_FAILED",
    ]
    unsupported, cudnn = rankings(shipped, queries, 3)
    assert unsupported[0] != "device-side-assert"
    assert "cudnn" in cudnn


def test_pasting_several_lines_into_the_box_leads_to_the_entry(shipped):
    shipped.get_by_role("combobox", name="Search").focus()
    shipped.keyboard.insert_text(TRACEBACK + captured()["assert_message"][0])
    first = shipped.get_by_role("listbox").get_by_role("option").first
    expect(first).to_contain_text("Device-side assert")
    shipped.goto("./")


def test_a_pasted_error_s_entry_shows_before_the_full_text_is_searched(browser, empty):
    write_entry(empty, "disk", "Disk is full", "Text.")
    empty.run("build")
    with served(empty.root / "site") as address, tab(browser, address) as page:
        page.goto("disk/")
        held = []
        page.route("**/pagefind.js*", lambda route: held.append(route))
        with page.expect_request("**/pagefind.js*"):
            page.get_by_role("combobox", name="Search").fill("OSError: the disk is full, so stop")
        expect(page.get_by_role("option")).to_contain_text("Disk is full")
        held[0].continue_()
        expect(page.locator(".gl-results p")).to_have_text("1 entry")


def test_the_longest_name_in_a_long_query_wins_and_then_the_last(browser, empty):
    write_entry(empty, "disk", "Disk is full", "Text.")
    write_entry(empty, "lock", "Lock was lost", "Text.")
    write_entry(empty, "peer", "Connection reset by peer", "Text.")
    write_entry(empty, "noise", "Noise", "Error: job failed, disk, lock, connection. " * 9)
    empty.run("build")
    with served(empty.root / "site") as address, tab(browser, address) as page:
        page.goto("./")
        queries = [
            "Error: job failed. Disk is full; LOCK WAS LOST",
            "Error: job failed. Lock was lost; disk is full",
            "Error: job failed. Connection reset by peer; disk is full",
            "Error: job failed. Disk is full; lock_was_lost",
            "Error: job failed. Ramdisk is fuller",
        ]
        assert rankings(page, queries, 1) == [["lock"], ["disk"], ["peer"], ["disk"], ["noise"]]


def test_a_name_in_the_body_is_found_by_its_parts_and_with_its_underscores(browser, empty):
    write_entry(empty, "hints", "Hints", "Call `cudaMemPrefetchAsync` from a `__global__` one.")
    write_entry(empty, "global-memory", "Global memory", "It is global.")
    empty.run("build")
    with served(empty.root / "site") as address, tab(browser, address) as page:
        page.goto("./")
        queries = ["prefetch", "PrefetchAsync", "__global__", "__glob"]
        assert rankings(page, queries, 3) == [["hints"]] * 4


def test_a_word_of_no_entry_finds_nothing(shipped):
    assert rankings(shipped, ["xyzzy", "what is xyzzy", "???"], 3) == [[], [], []]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_places_and_unspaced_scripts_are_searched(browser, empty, language):
    empty.edit("mkdocs.yml", "name: material", f"name: material\n  language: {language}")
    places = "seen_in: [{title: '`to(x,non_blocking=True)`', note: 'Shown as [CUDA memcpy HtoD].'}]"
    write_entry(empty, "copy", "Copy", "A block.", places)
    write_entry(empty, "shared", "共享内存", "线程可以读写它。")
    write_entry(empty, "other", "Other", "内容 存在")
    empty.run("build")
    with served(empty.root / "site") as address, tab(browser, address) as page:
        page.goto("./")
        found = rankings(page, ["non_blocking", "HtoD", "内存", "读写", "什么是共享内存"], 3)
        assert found == [["copy"]] * 2 + [["shared"]] * 3


@pytest.mark.parametrize("lost", ["finder.js", "names-", "pagefind.js", "wasm.", ".pf_fragment"])
def test_search_recovers_after_a_failed_request(browser, address, lost):
    with browser.new_context(base_url=address) as context:
        page = context.new_page()
        page.goto("./")
        page.route(lambda url: lost in url, lambda route: route.abort())
        page.get_by_role("combobox", name="Search").fill("barrier")
        expect(page.get_by_role("status")).to_contain_text("could not be loaded")
        page.unroute_all()
        page.get_by_role("button", name="Try again").click()
        expect(page.get_by_role("listbox").get_by_role("option")).to_contain_text(
            "What the tests mean by number 11"
        )


@pytest.mark.parametrize("guest", [False, True])
def test_the_404_page_leads_to_a_term_or_suggests_some(browser, own_showcase, guest):
    if guest:
        own_showcase.write("docs/index.md", "# Manual")
        own_showcase.write(
            "mkdocs.yml", "site_name: M\ntheme: {name: material, font: false}\nplugins: [glossary]"
        )
    own_showcase.write(
        "mkdocs.yml", own_showcase.read("mkdocs.yml") + "\nsite_url: https://example.org/kb/"
    )
    own_showcase.run("build")
    with served(own_showcase.root / "site", "/kb/") as address, browser.new_context() as context:
        page, top = context.new_page(), address + "glossary/" * guest
        for typed, slug in (("SM/", "sm/"), ("cudaMemcpyAsync", "cudamemcpyasync/")):
            page.goto(f"{top}{typed}#sources")
            page.wait_for_url(f"{top}{slug}#sources")
        page.goto(f"{top}pinned-memory/).")
        page.wait_for_url(f"{top}pinned-memory/?gpu=*")
        for typed in ("old/pined-memory/", "pinned-memory/warpp"):
            page.goto(top + typed)
            suggestion = page.locator(".gl-missing a").first
            expect(suggestion).to_have_attribute("href", f"{top}pinned-memory/")
        if not guest:
            assert_sound(page)
