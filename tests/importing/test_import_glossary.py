"""Taking entries from another glossary of this kind."""

from functools import partial

import pytest

from data_sheets import SHEETS, TABLE
from support import PAUSE, Glossary

ENTRY = "entries/pause.md"
LINKS = """A [`rest`](rest.md#use), a [nap][n], [Rest] and [more](index.md). `[code](rest.md)`

{{ table("[Resting](rest.md)": pause) }}

[n]: nap.md
[rest]: rest.md
"""


@pytest.fixture
def theirs(measured):
    """`pause` is published, links to two other terms, and uses one of two shared files."""
    measured.write("measurements/_lib/used.py", "ONE = 1")
    measured.write("measurements/_lib/unused.py", "TWO = 2")
    measured.edit("measurements/timing/benchmark.py", "import os", "import os\nimport _lib.used")
    measured.entry("rest", "## Use")
    measured.entry("nap", "After a [pause](pause.md).")
    measured.edit(ENTRY, "We waited once.", LINKS)
    measured.edit(ENTRY, "in which nothing happens.", "of [rest](rest.md).\nrelated: [Rest, nap]")
    measured.run("verify")
    measured.publish()
    return measured


@pytest.fixture
def ours(theirs, tmp_path):
    course = Glossary(tmp_path / "course", theirs.keys)
    course.write("mkdocs.yml", "site_name: Course\nplugins: [glossary]")
    course.write("docs/index.md", "Expect [](glossary:pause#pause).")
    course.write("entries/index.md", "Our terms.")
    return course


def take(ours, *slugs, flags=(), code=0):
    only = [word for slug in slugs for word in ("--only", slug)]
    return ours.run("import", "../glossary", *only, *flags, code=code).text


def test_an_entry_comes_with_what_it_uses_and_can_be_published_again(theirs, ours):
    assert "Imported 1 entry" in take(ours, "pause")
    ours.run("check", "--strict")
    wanted = theirs.snapshot("measurements")
    del wanted["measurements/_lib/unused.py"]
    assert ours.snapshot("measurements") == {k: v for k, v in wanted.items() if ".pyc" not in k}
    assert (ours.status()["state"], ours.snapshot("signoffs")) == ("needs author", {})
    text = ours.read(ENTRY)
    assert "A `rest`, a nap, Rest and more. `[code](rest.md)`" in text
    assert 'table("Resting": pause)' in text
    assert "came from: Ann Tester" in text
    ours.run("build")
    assert ours.files_with_time(PAUSE) == []
    ours.add_person("eve")
    ours.add_person("sam", "--reviewer")
    ours.sign("eve", "author")
    ours.sign("sam", "reviewer")
    ours.run("build")
    assert "site/index.html" in ours.files_with_time(PAUSE)


def test_borrowed_specifications_come_along_unless_they_are_here(theirs, ours):
    theirs.write(SHEETS, TABLE)
    for slug in ("one", "two"):
        theirs.entry(slug, '{{ spec.fp8["New 2"] }}', "specifications_from: sheets")
    assert "Imported 3 entries" in take(ours, "one", "pause")
    ours.edit(SHEETS, "What makers publish.", "In our own words.")
    assert "Imported 1 entry" in take(ours, "two")
    ours.run("build")
    assert len([path for path in ours.files_with("400 TFLOP/s") if "/two/" in path]) == 1


def test_a_link_to_a_term_that_stays_behind_leads_to_its_site(theirs, ours):
    theirs.edit("mkdocs.yml", "docs_dir:", "site_url: https://example.org/t\ndocs_dir:")
    take(ours, "pause", "nap")
    ours.run("check", "--strict")
    text = ours.read(ENTRY)
    for kept in ("(https://example.org/t/rest/#use)", "[n]: nap.md", '"Resting"', "related: [nap]"):
        assert kept in text.replace('["nap"]', "[nap]")
    assert "of [rest](https://example.org/t/rest/)." in text
    assert ours.read("entries/nap.md") == theirs.read("entries/nap.md")


def test_a_later_import_links_to_the_terms_that_are_here_and_repeating_it_changes_nothing(ours):
    take(ours, "rest")
    take(ours, "pause", flags=["--site-url", "https://example.org"])
    assert "[`rest`](rest.md#use)" in ours.read(ENTRY)
    assert "[n]: https://example.org/nap/" in ours.read(ENTRY)
    before = ours.snapshot()
    assert "1 unchanged" in take(ours, "pause", flags=["--site-url", "https://example.org"])
    assert "Would import 1 entry" in take(ours, "nap", flags=["--dry-run"])
    assert ours.snapshot() == before


def test_the_run_that_was_signed_there_is_the_accepted_one_here(theirs, ours, monkeypatch):
    monkeypatch.setenv("PAUSE", "733")
    theirs.run("verify")
    take(ours)
    assert ours.metrics()["pause"]["value"] == float(PAUSE)
    assert len(ours.runs()) == len(theirs.runs())


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (ENTRY, "---\nterm: Mine\ndefinition: Mine.\n---"),
        ("entries/stop.md", "---\nterm: Stop\ndefinition: Mine.\naliases: [Pause]\n---"),
        ("entries/assets/pause.svg", "<svg/>"),
        ("measurements/_lib/used.py", "ONE = 2"),
        ("measurements/timing/extra.py", "X = 1"),
    ],
)
def test_a_clash_is_refused_before_anything_is_written(ours, path, text):
    ours.write(path, text)
    before = ours.snapshot()
    assert path in take(ours, "nap", "pause", code=1)
    assert ours.snapshot() == before


def test_a_file_outside_measurements_is_not_copied(theirs, ours):
    theirs.write("private/data.txt", "secret")
    theirs.edit("measurements/timing/benchmark.py", "(device=", '(inputs=["private"], device=')
    theirs.run("verify")
    assert "private/data.txt: " in take(ours, "pause", code=1)
    ours.write("private/data.txt", "secret")
    take(ours, "pause")
    ours.run("check", "--strict")


def test_an_input_that_no_run_has_used_yet_is_needed_too(theirs, ours):
    theirs.write("private/data.txt", "secret")
    theirs.benchmark("fresh", "b.check(True)", 'inputs=["private"], device="host"')
    theirs.entry("later", keys="benchmarks: [fresh]")
    assert "private/data.txt: " in take(ours, "later", code=1)


@pytest.fixture
def rerun_with_a_private_file(theirs, monkeypatch):
    """Measures `timing` again, and only that run opens `private.txt`."""
    private = theirs.root / "private.txt"
    private.write_text("secret")
    opens = "import os\nopen(os.environ.get('ALSO', os.devnull)).close()\n"
    theirs.edit("measurements/timing/benchmark.py", "import os\n", opens)
    theirs.run("verify")
    theirs.publish()
    monkeypatch.setenv("ALSO", str(private))
    return partial(theirs.run, "verify")


def test_a_private_file_that_only_a_rerun_uses_leaves_it_stale(rerun_with_a_private_file, ours):
    rerun_with_a_private_file()
    said = take(ours, "pause")
    assert "reruns of timing are stale here, and so join no range: they use private.txt" in said
    assert not (ours.root / "private.txt").exists()
    assert ours.metrics()["pause"]["value"] == float(PAUSE)
    ours.run("check", "--strict")


def test_a_rerun_that_drifted_needs_its_private_file(rerun_with_a_private_file, ours, monkeypatch):
    monkeypatch.setenv("PAUSE", "5")
    rerun_with_a_private_file(code=1)
    assert "private.txt: " in take(ours, "pause", code=1)


def test_what_cannot_be_imported_is_named(theirs, ours):
    assert 'Did you mean "pause"?' in take(ours, "paus", code=1)
    theirs.entry("nap", "{{ nothing }}")
    assert "../glossary/entries/nap.md:" in take(ours, "nap", code=1)
    assert "this is none" in ours.run("import", "docs", "--only", "nap", code=1).err
