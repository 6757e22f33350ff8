"""What the pages say, and that their links lead somewhere."""

import re
from urllib.parse import unquote, urljoin, urlsplit

import pytest

from glossary.site.pages import lists as listings
from showcase import FIRST, RATE, SECOND, parse, read_page, term_links, write_entry
from support import CHECKED, PRINTED_PAUSE

pytest_plugins = ["showcase"]


def facts(element):
    return {each.first("dt").words: each.first("dd").words for each in element.all("div")}


def panel(page, text):
    button = next(each for each in page.all("button") if each.words.startswith(text))
    return facts(page.first(f"#{button['popovertarget']}"))


def assert_links_resolve(site, mount):
    pages = list(site.rglob("*.html"))
    assert pages
    for path in pages:
        here = mount + path.relative_to(site).as_posix()
        for element in parse(path.read_text()).all():
            address = next(filter(None, map(element.attributes.get, ("href", "src", "action"))), "")
            parts = urlsplit(urljoin(here, address))
            if address and not parts.scheme:
                assert parts.path.startswith(mount), (here, address)
                target = site / unquote(parts.path.removeprefix(mount))
                target = target / "index.html" if parts.path.endswith("/") else target
                assert target.is_file(), (here, address)
                if parts.fragment:
                    assert f'id="{unquote(parts.fragment)}"' in target.read_text(), (here, address)


def test_an_entry_has_every_part_in_order(showcase):
    page = read_page(showcase, "pinned-memory")
    assert [each.words for each in page.all("h1") + page.all("h2")] == [
        *("What is pinned memory?", "Measured", "Related terms", "Mentioned in"),
        *("Where you meet this", "Sources"),
    ]
    assert page.first(".gl-definition").words.startswith("Pinned memory: Host memory that")
    names = "Also covers page-locked memory. Not to be confused with Warp."
    assert page.first(".gl-names").words == names
    assert "Reviewed Measured on Test Card A, 2026-03-04" in page.first(".gl-trust").words
    run = facts(page.first(".gl-run").first("dl"))
    assert run.items() >= {"Driver": "1.2", "CUDA": "3.4", "Captured": "2026-03-04"}.items()
    assert "What was not measured Overlap with a kernel." in page.words
    assert f"Not measured here. Checked {CHECKED}." in page.words
    assert "glossary verify copy --allow managed-memory --dry-run" in page.words
    assert "holds Pinning is faster. not tested Managed" in page.first(".gl-claims").words
    byline = facts(page.first(".gl-byline"))
    assert list(byline) == ["Written by", "Reviewed by", "Written on", "Last checked on"]


def test_a_number_opens_to_its_provenance(showcase):
    page = read_page(showcase, "pinned-memory")
    assert panel(page, RATE[FIRST]) == {
        "Benchmark": "copy",
        "Command": "glossary verify copy --dry-run",
        "Value": "The median of 3 processes' medians, from 15 samples",
        "Spread": "± <0.1%: how far it varies from run to run on one machine",
        "Timer": "gpu clock",
        "Share of the limit": "66% of the link",
        "Depends on the host": "Yes. It is from one machine, and another may differ",
        "GPU": "Test Card A",
        "Driver": "1.2",
        "Captured": "2026-03-04",
        "Signed by": "Ann Tester (author) and Rob Tester (reviewer)",
    }
    assert panel(page, RATE[SECOND])["GPU"] == "Test Card B"
    derived = panel(page, "4.0")
    assert (derived["Worked out as"], derived["fast"]) == ("fast / slow", "41.7 GB/s")
    assert panel(page, "24.74") == {"Not measured here": 'Reported by "A paper", on Another card.'}
    assert panel(page, "26 ms")["GPU"] == "Test Card A"
    points = [facts(each).get("At") for each in page.all(".gl-panel")]
    assert {"size = 4 KiB", "size = 1 GiB"} <= set(points)


def test_equal_points_lower_bounds_and_plain_sums_are_told_for_what_they_are(empty):
    code = """
        b.check(True)
        b.sweep("flat", {1: 7, 2: 7, 4: 9}, over="n", unit="ms")
        b.record("most", 11, unit="GiB", at_least=True)
    """
    empty.benchmark("odd", code)
    body = "{{ flat[2] }} {{ max(flat) | µs }} {{ most * 2 }}, and {{ 2 * 3 }} more."
    empty.entry("odd", body, "benchmarks: [odd]")
    empty.run("verify")
    empty.run("build", "--preview")
    page = read_page(empty, "odd", "site-preview")
    assert (panel(page, "7 ms")["At"], panel(page, "9,000 µs")["At"]) == ("n = 2", "n = 4")
    assert panel(page, "22 GiB")["most"] == "at least 11 GiB"
    assert "lower bound" in panel(page, "22 GiB")["Not exact"]
    assert ", and 6 more." in page.words
    assert len(page.all("button")) == 3


def test_a_number_worked_out_from_a_sweep_gives_the_points_that_it_takes(empty):
    code = """
        b.check(True)
        b.sweep("wait", {1: 2, 2: 5, 4: 9}, over="n", unit="ms")
    """
    empty.benchmark("odd", code)
    empty.entry("odd", "{{ max(wait) - wait[1] }}", "benchmarks: [odd]")
    empty.run("verify")
    empty.run("build", "--preview")
    working = panel(read_page(empty, "odd", "site-preview"), "7 ms")
    assert (working["max(wait)"], working["wait[1]"]) == ("9 ms", "2 ms")
    assert "5 ms" not in working.values()


def test_an_unsigned_number_never_looks_signed(showcase):
    page = read_page(showcase, "latency", "site-preview")
    assert page.all(".gl-measured")
    assert not page.all(".gl-signed")
    assert panel(page, "617")["Signed by"].startswith("Not published. No author")
    assert panel(page, "617")["Depends on the host"] == "No"
    assert "Not yet reviewed" in page.first(".gl-trust").words
    assert read_page(showcase, "latency").first(".gl-withheld").words == "withheld"


def test_an_entry_offers_its_source_its_result_and_its_command(showcase):
    offer = read_page(showcase, "pinned-memory").first(".gl-rerun")
    assert offer.first("code").words == "glossary verify copy --dry-run"
    assert offer.first("a")["href"] == "https://github.com/example/terms"
    offer = read_page(showcase, "pinned-memory").first(".gl-links")
    addresses = ["../benchmarks/copy/", f"../results/pinned-memory/{FIRST}.json"]
    assert [link["href"] for link in offer.all("a")] == addresses
    assert "SIZE = 4096" in read_page(showcase, "benchmarks/copy").words


def test_the_home_page(showcase):
    page = read_page(showcase, ".")
    assert page.first(".gl-hero").first("p").words == "Terms for tests."
    assert page.first(".gl-hero").all("input")
    categories = ["Execution 4 terms", "Transfers 3 terms", "Other terms 1 term"]
    assert [each.words for each in page.all("h2")] == categories
    headline = "Pinned memory 41.7 GB/s Pinned, 16 MiB Test Card A, on one machine"
    assert page.first(".gl-headlines").first("li").words == headline
    assert term_links(page.first(".gl-about")) == [("warp", "warp/")]


def test_headlines_can_be_chosen_and_obey_the_gate(own_showcase):
    unsigned = "{entry: latency, figure: latency}"
    signed = "{entry: pinned-memory, figure: slow, label: Mine}"
    own_showcase.edit(
        "mkdocs.yml", "- glossary", f"- glossary: {{headlines: [{unsigned}, {signed}]}}"
    )
    own_showcase.run("build")
    shown = read_page(own_showcase, ".").first(".gl-headlines")
    assert shown.words == "Pinned memory 10 GB/s Mine Test Card A, on one machine"
    own_showcase.edit("mkdocs.yml", "slow", "slwo")
    assert 'Did you mean "slow"?' in own_showcase.run("build", code=1).err


def test_a_headline_follows_its_renamed_entry(own_showcase):
    chosen = "{entry: pinned-memory, figure: slow, label: Mine}"
    own_showcase.edit("mkdocs.yml", "- glossary", f"- glossary: {{headlines: [{chosen}]}}")
    own_showcase.run("rename", "pinned-memory", "locked-memory", "--yes")
    own_showcase.edit("entries/locked-memory.md", "term: Pinned memory", "term: Locked memory")
    own_showcase.run("build", "--preview")
    shown = read_page(own_showcase, ".", "site-preview").first(".gl-headlines")
    assert shown.words == "Locked memory 10 GB/s Mine Test Card A, on one machine"


def test_the_index_has_aliases_and_sorts_by_letters(showcase):
    page = read_page(showcase, "a-z")
    assert [each.words for each in page.all("dt")] == [
        *("Copy engine", "cudaMemcpyAsync", "Latency", "page-locked memory", "Pinned memory"),
        *("SM", "__syncthreads()", "Warp", "Warp scheduler"),
    ]
    assert "page-locked memorySee Pinned memory." in page.words


def test_a_long_index_has_a_page_for_each_letter(empty, monkeypatch):
    monkeypatch.setattr(listings, "MAX_ON_ONE_PAGE", 2)
    for slug, term in {"a": "Apple", "e": "Éclair", "x": "线程束", "n": "3D"}.items():
        write_entry(empty, slug, term)
    empty.run("build")
    assert [each.words for each in read_page(empty, "a-z/other").all("dt")] == ["3D", "线程束"]
    assert [each.words for each in read_page(empty, "a-z/e").all("dt")] == ["Éclair"]
    assert_links_resolve(empty.root / "site", "/")


def test_a_category_lists_its_terms_and_each_leads_to_the_next(showcase):
    terms = [each.words for each in read_page(showcase, "categories/transfers").all("a")]
    assert terms == ["Copy engine", "cudaMemcpyAsync", "Pinned memory"]
    turn = read_page(showcase, "cudamemcpyasync").first(".gl-turn")
    assert [each.words for each in turn.all("a")] == ["Previous Copy engine", "Next Pinned memory"]


def test_the_cards_stand_side_by_side_and_each_has_a_page(showcase):
    row = read_page(showcase, "cards").all("tbody")[1].first("tr")
    assert [each.words for each in row.all(".gl-number")] == ["41.7 GB/s", "19.4 GB/s"]
    own = read_page(showcase, f"cards/{SECOND}").words
    assert RATE[SECOND] in own
    assert RATE[FIRST] not in own
    assert re.search(r"Time of a copy, size = 4 KiB host9.2\d* µs ± [\d.]+%", own)


def test_the_cards_page_marks_what_depends_on_the_host_in_the_order_recorded(showcase):
    page = read_page(showcase, "cards", "site-preview")
    pinned, latency = ([th.words for th in body.all("th")] for body in page.all("tbody")[1:])
    assert (pinned[:2], latency) == (["Pinned, 16 MiB host", "Pageable, 16 MiB host"], ["A wait"])
    assert "A number marked host also depends on the machine" in page.words


def test_the_status_page_tells_signed_from_drifted_and_stale(published, monkeypatch):
    def states():
        published.run("build")
        return [each.words for each in read_page(published, "status").all("h2")]

    assert states() == ["Signed"]
    monkeypatch.setenv("PAUSE", "999")
    published.run("verify", code=1)
    assert states() == ["Drifted"]
    published.edit("measurements/timing/benchmark.py", "nothing can", "little can")
    assert states() == ["Stale"]


def test_the_default_card_can_be_chosen(own_showcase):
    own_showcase.edit("mkdocs.yml", "- glossary", "- glossary: {default_card: Card B}")
    own_showcase.run("build")
    parts = [
        e for e in read_page(own_showcase, "pinned-memory").all() if "data-card" in e.attributes
    ]
    assert {(e["data-card"], "hidden" in e.attributes) for e in parts} == {
        (FIRST, True),
        (SECOND, False),
    }


@pytest.mark.parametrize("old", ["page-locked-memory", "locked-memory"])
def test_an_alias_and_a_former_slug_lead_to_the_entry(showcase, old):
    assert 'content="0; url=../pinned-memory/"' in showcase.page(old)
    assert 'rel="canonical" href="https://example.org/kb/pinned-memory/"' in showcase.page(old)


def test_an_entry_keeps_its_address_against_our_pages_and_redirects(empty):
    write_entry(empty, "status", "State", keys="category: Index")
    write_entry(empty, "categories", "Kinds", keys="aliases: [A-Z, index]")
    write_entry(empty, "README", "Read me")
    empty.run("build")
    titles = {"status": "State", "categories": "Kinds", "README": "Read me", ".": "My glossary"}
    for name, title in (titles | {"status-index": "Status", "a-z": "A–Z"}).items():
        assert read_page(empty, name).first("h1").words == title
    assert_links_resolve(empty.root / "site", "/")


def test_a_draft_and_its_pictures_are_only_in_the_preview(empty):
    empty.write("entries/assets/secret.svg", "<svg/>")
    keys = "draft: true\naliases: [Doodle]\ncategory: Unripe"
    write_entry(empty, "sketch", "Sketch", "![A](assets/secret.svg)", keys, "Unfinished words.")
    write_entry(empty, "done", "Done", "See [this](sketch.md).", "related: [sketch]")
    empty.run("build")
    for word in ("Sketch", "sketch", "Doodle", "Unripe", "Unfinished", "<svg/>"):
        assert empty.files_with(word) == []
    empty.run("build", "--preview")
    assert "Unfinished words." in empty.page("sketch", "site-preview")
    assert (empty.root / "site-preview/assets/secret.svg").exists()


def test_every_link_resolves_under_a_sub_path(showcase):
    assert_links_resolve(showcase.root / "site", "/kb/")
    assert_links_resolve(showcase.root / "site-preview", "/kb/")


def test_every_link_resolves_without_directory_urls(own_showcase):
    own_showcase.write("mkdocs.yml", own_showcase.read("mkdocs.yml") + "use_directory_urls: false")
    own_showcase.run("build")
    assert "url=pinned-memory.html" in own_showcase.read("site/locked-memory.html")
    assert_links_resolve(own_showcase.root / "site", "/")


def test_a_glossary_with_no_entries_builds(empty):
    empty.run("build")
    assert_links_resolve(empty.root / "site", "/")


@pytest.mark.parametrize(
    ("body", "html"),
    [
        ("~~old~~ *new*", "<s>old</s> <em>new</em>"),
        ("| a |\n|--:|\n| 1 |", '<td style="text-align:right">1</td>'),
        ("| | b |\n|---|---|\n| 1 | 2 |", "<td></td>\n<th>b</th>"),
        ("> [!WARNING]\n> Hot.", '<div class="admonition warning">'),
        ('!!! tip "Mind"\n    This.', '<p class="admonition-title">Mind</p>'),
        ("A[^1]\n\n[^1]: Note.", '<a href="#fn1" id="fnref1">[1]</a>'),
        ("$x^2$", "<msup><mi>x</mi><mn>2</mn></msup>"),
        ("It costs $5 or $6.", "It costs $5 or $6."),
        ("```\nmov {%r1, %r2}; {{ x }}\n```", "mov {%r1, %r2}; {{ x }}"),
        ("```python\nreturn\n```", '<span class="k">return</span>'),
        ("<b>bold</b>", "&lt;b&gt;bold&lt;/b&gt;"),
        ('--8<-- "mkdocs.yml"', "--8&lt;-- &quot;mkdocs.yml&quot;"),
        ("[Home](index.md) [Up](thing.md#top)\n\n## Top", '<a href="../thing/#top"'),
        ("## Sources\n\nMine.", '<h2 id="gl-sources">Sources'),
    ],
)
def test_the_dialect_as_rendered(empty, body, html):
    write_entry(empty, "thing", "Thing", body)
    empty.run("build")
    assert html in empty.page("thing")


def test_a_first_paragraph_that_is_the_definition_shows_once(empty):
    write_entry(empty, "other", "Other")
    write_entry(empty, "thing", "Thing", "Like\n[that](other.md).\n\nMore.", "", "Like that.")
    empty.run("build")
    page = read_page(empty, "thing")
    assert page.words.count("Like that.") == 1
    assert term_links(page.first(".gl-definition")) == [("that", "../other/")]


def test_a_template_can_be_overridden_and_keeps_the_banner_and_the_panels(measured):
    measured.write("templates/entry.html", '<h2 id="mine">{{ entry.term }}</h2>{{ entry.body }}')
    measured.write("templates/assets/numbers.css", "b { color: red }")
    measured.run("build", "--preview")
    page = read_page(measured, "pause", "site-preview")
    assert page.words.startswith("Unreviewed preview.")
    assert page.first("#mine").words == "Pause"
    assert "Captured" in panel(page, PRINTED_PAUSE)
    assert 'href="#mine"' in measured.page("pause", "site-preview")
    assert measured.read("site-preview/assets/glossary/numbers.css") == "b { color: red }"


@pytest.mark.parametrize(
    ("template", "complaint"),
    [
        ("\n{% if %}", r"templates/byline.html:2: the template failed"),
        ("{{ entry.nothing }}", r"templates/\w+.html: .*nothing"),
        ("{{ entry.__class__.__init__.__globals__ }}", "unsafe"),
    ],
)
def test_a_broken_template_is_named(measured, template, complaint):
    measured.write("templates/byline.html", "x" + template)
    assert re.search(complaint, measured.run("build", code=1).err)


def test_materials_own_overrides_and_nav_apply_to_each_page(empty):
    for slug in ("one", "two"):
        write_entry(empty, slug, slug.title())
    footer = "{% block footer %}<p>Foot of {{ page.title }}</p>{% endblock %}"
    empty.write("overrides/main.html", '{% extends "base.html" %}' + footer)
    empty.edit("mkdocs.yml", "name: material", "name: material\n  custom_dir: overrides")
    empty.write("mkdocs.yml", empty.read("mkdocs.yml") + "nav: [index.md, First: one.md]")
    empty.run("build")
    assert "Foot of Two" in empty.page("two")
    assert "Foot of First" in empty.page("one")
    assert "First" in parse(empty.page("two")).first(".md-nav--primary").words


def test_a_file_among_the_entries_cannot_replace_a_script_of_the_site(empty):
    empty.write("entries/assets/glossary/search.js", "alert(1)")
    assert "would replace one of the site's own files" in empty.run("build", code=1).err
