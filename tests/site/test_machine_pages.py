"""What pages and exports say of the machines behind a number, and of who signed it."""

import json
import shutil

import pytest

from fleet import BIG, MID, SMALL, store
from glossary.core.units import Quantity
from glossary.gate import Number
from glossary.runs.schema import AT_POWER_LIMIT
from glossary.site.pages.coverage import Coverage
from showcase import parse, read_page

pytest_plugins = ["fleet"]

RANGE = "40 to 55 GB/s"


def said(page, device):
    """The words of each part that belongs to one device."""
    return [each.words for each in page.all() if each.attributes.get("data-card") == device]


def fetched(glossary, device, folder="site"):
    return parse(glossary.read(f"{folder}/results/cache/{device}.html.txt"))


@pytest.fixture(scope="module")
def cache(fleet):
    return read_page(fleet, "cache")


def test_a_range_stands_in_the_prose_only_where_it_is_wide(cache):
    assert f"42 GB/s ({RANGE} on 3 machines)" in said(cache, BIG)
    assert "3,000 GB/s" in said(cache, BIG)
    assert "72× (55 to 75× on 3 machines)" in said(cache, BIG)


@pytest.mark.parametrize(
    ("value", "other", "printed"),
    [
        (53.7, 41.6, ("54", "41 to 54")),
        (41.4, 53.7, ("41", "41 to 54")),
        (54.2, 41.6, ("54", "41 to 55")),
    ],
)
def test_a_rounded_number_lies_within_its_range(value, other, printed):
    shown = Quantity(value, "GB/s", spread=1.1)
    number = Number(shown, on_machines=[(None, shown), (None, Quantity(other, "GB/s", spread=0.3))])
    assert [number.printed.text, number.printed.range] == [f"{text} GB/s" for text in printed]


def test_a_noisy_machine_is_not_rounded_out_of_a_range():
    values = [Quantity(each, "GB/s", spread=0.1) for each in (53.77, 53.8)]
    values.append(Quantity(53.54, "GB/s", spread=1.1))
    number = Number(values[0], on_machines=[(None, value) for value in values])
    assert number.range == (53.54, 53.8)
    assert number.printed.range == "53.5 to 53.8 GB/s"


def test_a_range_is_in_the_headline_and_the_table_and_the_pop_up_has_each_machine(cache):
    assert RANGE in cache.first(".gl-headline").words
    assert RANGE in cache.first(".gl-figures").words
    panel = cache.first(f"#{cache.first('button')['popovertarget']}")
    facts = {fact.first("dt").words: fact.first("dd").words for fact in panel.all("div")}
    values = [facts[f"Machine {machine}"] for machine in ("m1", "m2", "m3")]
    assert values == ["42 GB/s (printed)", "54 GB/s", "40 GB/s"]
    assert (facts["Benchmark"], facts["Command"]) == ("levels", "glossary verify levels --dry-run")
    assert panel.words.count("(printed)") == 1
    assert panel.first("a")["href"] == "../about/numbers/"


def test_a_headline_that_depends_on_the_host_leads_with_its_range(cache):
    headline = cache.first(".gl-headline")
    assert headline.first("button").words == RANGE
    assert headline.words.endswith(", 3 machines")
    assert headline.first("a")["href"] == "../about/numbers/#range"


def test_a_machine_that_is_left_out_is_compared_with_the_range_that_the_others_would_print():
    def counted(*values):
        machines = [(None, Quantity(value, "GB/s", spread=0.01)) for value in values]
        coverage = Coverage()
        coverage.add(Number(machines[0][1], on_machines=machines))
        return coverage.inside, coverage.near

    assert counted(50, 40, 52, 54) == (2, 3)  # 40 is far below "50 to 54", and 54 just above 52
    assert counted(50.2, 50.6, 54.3, 54.9) == (4, 4)  # "50 to 55" either way


def test_the_method_page_says_how_often_a_machine_fell_inside_and_only_of_signed_numbers(own_fleet):
    own_fleet.run("build")
    table = read_page(own_fleet, "about/numbers").first(".gl-coverage")
    assert table.all("th")[-1].words.endswith("numbers that depend on the host")
    # A rate and a ratio. Of 40, 42 and 54, one is inside the others' range, and another near.
    assert [cell.words for cell in table.all("td")[1:]] == ["2", "3", "33%", "66%"]

    shutil.rmtree(own_fleet.root / "signoffs")
    own_fleet.run("build")
    assert read_page(own_fleet, "about/numbers").all(".gl-coverage") == []


def test_a_rounded_size_that_every_machine_shares_has_no_range(own_fleet):
    size = {"label": "Size", "unit": "B", "scope": "card", "tolerance": 0.1, "spread": 0}
    size |= {"value": 523.5625 * 2**20, "samples": []}
    own_fleet.write("measurements/sizes/benchmark.py", "SIZE = 1\n")
    for machine in ("m1", "m2"):
        store(own_fleet, BIG, machine=machine, benchmark="sizes", metrics={"size": size})
    own_fleet.entry("sized", "{{ table(size | MiB) }}", "benchmarks: [sizes]")
    own_fleet.run("build", "--preview")
    table = read_page(own_fleet, "sized", "site-preview").first(".gl-figures").words
    assert "524 MiB the same on 2 machines" in table


def test_a_cell_of_a_markdown_table_shows_a_range_too_narrow_for_prose(own_fleet):
    own_fleet.write("measurements/close/benchmark.py", "SIZE = 1\n")
    for machine, copy in ("m1", 50), ("m2", 47):
        store(own_fleet, BIG, machine=machine, copy=copy, benchmark="close")
    body = "It ran at {{ copy }}.\n\n| Copy | Read |\n|---|---|\n| {{ copy }} | {{ read }} |"
    own_fleet.entry("close", body, "benchmarks: [close]")
    own_fleet.run("build", "--preview")
    page = read_page(own_fleet, "close", "site-preview")
    assert "It ran at 50 GB/s." in page.words
    cells = [cell.words for cell in page.first("table").all("td")]
    assert cells == ["50 GB/s 47 to 50 GB/s on 2 machines", "3,000 GB/s"]


def test_the_preview_says_that_a_range_is_wider_than_was_signed(own_fleet):
    store(own_fleet, BIG, machine="m4", copy=60.2)
    own_fleet.run("build")
    own_fleet.run("build", "--preview")
    pages = (read_page(own_fleet, "cache", each) for each in ("site", "site-preview"))
    assert ["not signed yet" in each.first(".gl-trust").words for each in pages] == [False, True]


def test_a_page_that_opens_with_its_measurements_has_one_switcher(own_fleet):
    own_fleet.entry("sheet", "## Measured\n\n{{ table(copy) }}", "benchmarks: [levels]")
    own_fleet.run("build", "--preview")
    pages = (read_page(own_fleet, slug, "site-preview") for slug in ("cache", "sheet"))
    assert [len(page.all(".gl-switch")) for page in pages] == [2, 1]


def test_a_table_lists_the_machines(cache):
    assert "(3 machines)" in cache.first(".gl-trust").words
    rows = [row.words for row in cache.first(".gl-machines").first("tbody").all("tr")]
    assert [f"CPU of m{n}" in row for n, row in enumerate(rows, 1)] == [True] * 3
    assert ["gave the printed values" in row for row in rows] == [True, False, False]


def test_a_machines_runs_share_a_row_and_a_note_says_what_has_no_range(empty, monkeypatch):
    for name in ("a", "b", "c"):
        empty.benchmark(name, f'b.check(True)\nb.record("{name}_rate", 5, unit="GB/s")')
    body = "## Measured\n\n{{ chart(a_rate, b_rate, c_rate) }}"
    empty.entry("block", body, "benchmarks: [a, b, c]")
    for machine, names in (("one", "abc"), ("two", "ab")):
        monkeypatch.setenv("GLOSSARY_MACHINE", machine)
        empty.run("verify", *names, "--bundle", f"{machine}.json")
        empty.run("add-runs", f"{machine}.json")
    empty.run("build", "--preview")
    page = read_page(empty, "block", "site-preview")
    rows = page.first(".gl-machines").first("tbody").all("tr")
    assert [row.first("td").words for row in rows] == ["a, b, c", "a, b"]
    for note in (".gl-notes", ".gl-table-note"):
        assert "Some are from one machine" in page.first(note).words
    assert "(1 to 2 machines)" in page.first(".gl-trust").words
    monkeypatch.setenv("GLOSSARY_MACHINE", "three")
    empty.run("verify", "c")
    empty.run("build", "--preview")
    trust = read_page(empty, "block", "site-preview").first(".gl-trust").words
    assert "(2 machines for each benchmark)" in trust
    assert "5 GB/s the same on 2 machines" in page.first(".gl-figures").words


def test_a_derived_number_is_not_measured_until_one_machine_has_all_its_inputs(empty, monkeypatch):
    def page_after(benchmark, machine):
        monkeypatch.setenv("GLOSSARY_MACHINE", machine)
        empty.run("verify", benchmark)
        empty.run("build", "--preview")
        return read_page(empty, "sum", "site-preview")

    body = "Both take {{ a + b }}.\n\n## Measured\n\n{{ chart(a + b, a) }}"
    empty.entry("sum", body, "benchmarks: [a, b]\nheadline: {value: a + b, label: Both}")
    for name in ("a", "b"):
        empty.benchmark(name, f'b.check(True)\nb.record("{name}", 5, unit="ms")')
    monkeypatch.setenv("GLOSSARY_MACHINE", "one")
    empty.run("verify", "a")

    page = page_after("b", "two")
    assert "Both take not measured." in page.words
    assert "no one machine has measured all of its inputs" in empty.page("sum", "site-preview")
    assert empty.files_with_time(10.0, "site-preview") == []

    page = page_after("b", "one")
    assert "Both take 10 ms (on one machine)." in page.words
    assert page.first(".gl-headline").words.endswith("on one machine")
    assert "is from one machine" in page.first(f"#{page.first('button')['popovertarget']}").words
    assert "different machines" not in page.words


def test_only_a_host_dependent_number_says_that_it_is_from_one_machine(cache):
    assert any(each.endswith("GB/s (on one machine)") for each in said(cache, MID))
    assert "1,500 GB/s" in said(cache, MID)


def test_an_exact_size_leaves_that_to_its_pop_up(empty):
    code = 'b.check(True)\nb.record("size", 2**20, unit="B")\nb.record("rate", 5, unit="GB/s")'
    empty.benchmark("block", code)
    empty.entry("block", "It has {{ size }}, read at {{ rate }}.", "benchmarks: [block]")
    empty.run("verify")
    empty.run("build", "--preview")
    page = read_page(empty, "block", "site-preview")
    assert "It has 1 MiB, read at 5 GB/s (on one machine)." in page.words
    assert "from one machine" in page.first(f"#{page.first('button')['popovertarget']}").words


def test_an_entry_with_one_of_its_benchmarks_run_is_partly_measured(own_fleet):
    own_fleet.write("measurements/later/benchmark.py", "SIZE = 2\n")
    own_fleet.edit("entries/link.md", "[levels]", "[levels, later]")
    own_fleet.run("build", "--preview")
    trust = read_page(own_fleet, "link", "site-preview").first(".gl-trust").words
    assert trust.startswith("Partly measured Measured on GPU A")


def test_the_exports_have_the_range_and_the_machines(fleet):
    result = json.loads(fleet.read(f"site/results/cache/{BIG}.json"))
    found = result["figures"]["copy"]["range"]
    assert (found["low"], found["high"]) == pytest.approx((40.4e9, 54.1e9))
    assert list(found["machines"]) == [each["id"] for each in result["machines"]]
    assert result["headline"] == {
        "label": "A copy from the host",
        "text": "42 GB/s",
        "range": RANGE,
    }


def test_a_claim_that_does_not_apply_is_told_on_that_gpu_alone(cache):
    for words in ("Part of this text describes other GPUs", "does not apply 16 MiB stay in L2."):
        assert [words in " ".join(said(cache, each)) for each in (BIG, MID)] == [False, True]


def test_a_point_that_one_gpu_lacks_is_not_measured_there(fleet):
    page = fetched(fleet, SMALL)
    assert "a load took not measured." in page.words
    assert "1 GiB not measured" in page.first(".gl-data").words
    assert "bf16 not measured" in page.words


def test_a_run_shows_its_libraries_and_its_own_facts(cache):
    run = cache.first(".gl-run").words
    assert "Librariesnumpy 2.1" in run
    assert "SQLite3.45" in run


def test_a_page_holds_two_gpus_and_offers_all(cache):
    assert said(cache, SMALL) == []
    assert [each["value"] for each in cache.first("select").all("option")] == [BIG, MID, SMALL]


def test_a_glossarys_own_template_is_used_for_every_gpu(own_fleet):
    own_fleet.write("templates/number.html", "{% for _, n in cards %}[{{ n.text }}]{% endfor %}")
    own_fleet.run("build")
    assert "[3,000 GB/s][1,500 GB/s]," in read_page(own_fleet, "cache").words
    assert "[375 GB/s]" in fetched(own_fleet, SMALL).words


def test_device_pages_and_exports_have_only_the_points_that_are_published(own_fleet):
    own_fleet.entry("link", "It took {{ wait[4 KiB] }}.", "benchmarks: [levels]")
    own_fleet.publish("link")
    own_fleet.edit("entries/cache.md", "A copy ran", "One copy ran")
    own_fleet.run("build")
    assert "Load latency, size = 4 KiB32.1 cycles" in read_page(own_fleet, f"cards/{BIG}").words
    assert own_fleet.files_with("681 cycles") == own_fleet.files_with('"value": 681') == []


def test_results_print_as_people_write_them(empty):
    code = """
        b.check(True)
        b.record("rate", 20000, unit="tokens/s")
        b.record("fits", True)
        b.record("size", 548995072, unit="B")
    """
    empty.benchmark("odd", code)
    items = ("1 / rate", "360 * rate / rate", "fits", "size", "size | MiB", "81 * rate / rate / 8")
    body = ", ".join(f"{{{{ {each} }}}}" for each in items)
    empty.entry("odd", f"{body}.\n\n{{{{ table({', '.join(items)}) }}}}", "benchmarks: [odd]")
    empty.run("verify")
    empty.run("build", "--preview")
    numbers = [each.words for each in read_page(empty, "odd", "site-preview").all("button")]
    assert numbers == ["50 µs/token", "360×", "yes", "524 MiB", "524 MiB", "10.1"] * 2


def test_every_reviewer_is_credited_and_the_author_outlasts_a_lapse(own_fleet):
    own_fleet.sign("sam", "reviewer", "cache")
    own_fleet.run("build")
    assert "Rob Tester, Sam Tester" in read_page(own_fleet, "cache").first(".gl-byline").words
    own_fleet.edit("entries/cache.md", "A copy ran", "One copy ran")
    own_fleet.run("build")
    page = read_page(own_fleet, "cache")
    byline = page.first(".gl-byline").words
    assert (
        "Written byAnn Tester Reviewed bypending This versionChanged since it was signed" in byline
    )
    assert page.words.count("Numbers withheld") == len(page.all(".gl-notice")) == 1
    assert not (own_fleet.root / "site/results/cache").exists()
    assert own_fleet.files_with("681 cycles") == []


def test_a_run_at_its_power_limit_says_so(own_fleet):
    conditions = {"cpu": "A CPU", "os": "An OS", "python": "3", "throttling": AT_POWER_LIMIT}
    store(own_fleet, SMALL, 0.125, conditions=conditions)
    own_fleet.run("build", "--preview")
    assert "at its power limit" in fetched(own_fleet, SMALL, "site-preview").words
    assert "at its power limit" not in read_page(own_fleet, "cache", "site-preview").words


def test_named_hosts_are_machines(measured):
    for name in ("laptop", "server"):
        measured.run("verify", "--host", name)
    measured.run("build", "--preview")
    entry, both = (read_page(measured, name, "site-preview") for name in ("pause", "cards"))
    assert entry.first(".gl-switch").words.startswith("Machine")
    assert both.first("h1").words == "Compare machines"
    assert "GPU" not in entry.words + both.words


def test_the_status_page_counts_entries_and_not_gpus(fleet):
    assert read_page(fleet, "status").first(".gl-tally").words == "2 Signed"


def test_a_section_of_the_home_page_moves_to_the_page_about_the_numbers(empty):
    text = "Hello.\n\nSee [ours](index.md#hosts).\n\n## About the numbers\n\n### Hosts\n\nShared."
    empty.write("entries/index.md", f"{text}\n\n## Thanks\n\nTo all.")
    empty.run("build")
    home, method = read_page(empty, "."), read_page(empty, "about/numbers")
    assert ("Shared." in home.words, "To all." in home.words) == (False, True)
    assert home.first(".gl-about").first("a")["href"] == "about/numbers/#hosts"
    assert method.first("h2")["id"] == "hosts"
    assert ("Shared." in method.words, "To all." in method.words) == (True, False)
