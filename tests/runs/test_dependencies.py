"""A glossary under docs/ of a real project measures that project, with nothing declared."""

import shutil

import pytest

from support import Glossary

pytestmark = pytest.mark.real_workers

SECRET = "a_private_algorithm"
LIBRARY = f"def {SECRET}():\n    return 100\n"
RECORD = 'b.check(True)\nb.record("pause", float(value), unit="ms")'
IMPORT = f'import sys; sys.path.insert(0, "../src"); import mylib; value = mylib.{SECRET}()'


@pytest.fixture
def docs(staffed, tmp_path):
    """The glossary, in the folder docs/ of a git repository with src/mylib.py."""
    top = Glossary(tmp_path / "project", staffed.keys)
    glossary = Glossary(shutil.copytree(staffed.root, top.root / "docs"), staffed.keys)
    top.write("src/mylib.py", LIBRARY)
    top.write(".gitignore", "__pycache__/\nbuild/\n")
    top.git("init", "--initial-branch", "main")
    glossary.entry("pause", "It took {{ pause }}.", "benchmarks: [timing]")
    return glossary


def measure(glossary, body, decorator='device="host"', code=0):
    glossary.benchmark("timing", f"{body}\n{RECORD}", decorator)
    return glossary.run("verify", code=code)


def why(glossary):
    (card,) = glossary.status()["cards"]
    return card["state"], card["reasons"][0] if card["reasons"] else None


def test_a_slowdown_in_the_project_reaches_the_top_of_the_report_and_no_source_the_site(docs):
    measure(docs, IMPORT)
    docs.publish()
    docs.commit()
    docs.run("build")
    assert "100 ms" in docs.page()
    assert docs.files_with(SECRET) == ["site/benchmarks/timing/index.html"], "only its call"
    assert not docs.files_with("../src/mylib.py")

    docs.write("../src/unrelated.py", "")
    docs.write("../README.md", "Words.")
    assert why(docs) == ("published", None)
    docs.edit("../src/mylib.py", "100", "100 * 3")
    state, reason = why(docs)
    assert (state, "../src/mylib.py" in reason) == ("stale", True)

    assert "pause: 100 ms to 300 ms (+200%)" in docs.run("verify", "--stale").out
    report = docs.run("review", "--base", "main").out
    assert "pause: 100 ms to 300 ms (+200%)" in report.splitlines()[1]
    assert "+    return 100 * 3" in report
    assert "100 ms to 300 ms" in "".join(docs.sign("ann", "author").out.splitlines()[:2])


@pytest.mark.parametrize(
    ("body", "edited"),
    [
        ('value = len(open("../src/mylib.py").read())', "../src/mylib.py"),
        ('value = b.run("sh", "../../../tools/run.sh")', "../tools/run.sh"),
        ('value = os.popen("cd . && sh ../tools/run.sh").read()', "../tools/run.sh"),
        ('import sys; value = b.run(sys.executable, "../../../tools/run.py")', "../src/mylib.py"),
        ('value = b.run(b.compile("../../../src/main.c"))', "../src/include/value.h"),
    ],
    ids=["opened", "started", "in a shell", "imported by a child", "included"],
)
def test_whatever_it_used_makes_it_stale(docs, body, edited):
    docs.write("../tools/run.sh", "echo 100\n")
    child = "import sys\nsys.path.append(sys.path[0] + '/../src')\nimport mylib\nprint(100)"
    docs.write("../tools/run.py", child)
    docs.write("../src/include/value.h", "#define VALUE 100\n")
    main = '#include <stdio.h>\n#include "include/value.h"\nint main() { printf("%d", VALUE); }'
    docs.write("../src/main.c", main)
    measure(docs, body)
    assert why(docs)[0] == "needs author"
    docs.edit(edited, "100", "300")
    state, reason = why(docs)
    assert (state, edited in reason) == ("stale", True)


def test_pytest_benchmark_depends_on_the_code_under_test_and_not_on_its_neighbours(docs):
    test = "import sys; sys.path.append('../../../src'); import mylib\n"
    docs.write(
        "../tests/test_it.py", f"{test}def test_it(benchmark):\n    benchmark(mylib.{SECRET})\n"
    )
    results = 'b.pytest_benchmark("../../../tests/test_it.py", "--benchmark-max-time=0.001")'
    measure(docs, f"{results}\nvalue = 1")
    docs.write("../tests/test_other.py", "")
    docs.write("../notes.txt", "")
    assert why(docs)[0] == "needs author"
    docs.edit("../src/mylib.py", "100", "300")
    assert why(docs)[0] == "stale"


def test_looking_for_the_cuda_toolkit_does_not_list_the_folders_on_sys_path(docs):
    search = "from glossary.bench.gpu import toolkit; toolkit.search_path()"
    measure(docs, f"{IMPORT}\n{search}")
    docs.publish()
    docs.write("../src/unrelated.py", "X = 1")
    assert why(docs) == ("published", None)


@pytest.mark.parametrize("corpus", ["measurements/_lib/corpus", "../data"])
def test_a_new_file_in_a_folder_that_it_listed_makes_it_stale(docs, corpus):
    docs.write(f"{corpus}/a.txt", "1")
    measure(docs, f"from pathlib import Path\nvalue = len([*Path({corpus!r}).glob('*')])")
    docs.publish()
    docs.write(f"{corpus}/__pycache__/a.pyc", "")
    (docs.root / corpus / "empty").mkdir()
    assert why(docs) == ("published", None)
    docs.run("build")
    docs.write(f"{corpus}/b.txt", "2")
    state, reason = why(docs)
    assert (state, f"{corpus}/" in reason) == ("stale", True)


def test_a_build_product_needs_its_sources_named(docs):
    docs.write("../build/table.txt", "100")
    body = 'value = open("../build/table.txt").read()'
    assert "inputs=" in measure(docs, body, code=1).err
    assert not (docs.root / "measurements/timing/results").exists()

    measure(docs, body, 'device="host", inputs=["../src"]')
    docs.publish()
    docs.run("build")
    assert not docs.files_with(SECRET)
    shutil.rmtree(docs.root / "../build")
    assert why(docs) == ("published", None), "a clone has no build product"
    docs.write("../src/more.py", "")
    assert why(docs)[0] == "stale"


def test_an_entry_may_show_a_private_function_and_no_more(docs):
    docs.write("../src/mylib.py", f"{LIBRARY}\n\ndef hidden_part():\n    pass\n")
    listing = f'{{{{ code("../src/mylib.py", "{SECRET}") }}}}'
    docs.entry("pause", f"It took {{{{ pause }}}}.\n\n{listing}", "benchmarks: [timing]")
    measure(docs, IMPORT)
    docs.publish()
    docs.run("build")
    assert SECRET in docs.page()
    assert not docs.files_with("hidden_part")


def test_a_link_does_not_make_a_private_file_public(docs):
    docs.benchmark("timing", "")
    (docs.root / "measurements/timing/mylib.py").symlink_to("../../../src/mylib.py")
    measure(docs, "import mylib; value = 1")
    docs.run("build", "--preview")
    assert not docs.files_with(SECRET, "site-preview")


@pytest.mark.parametrize(
    ("path", "cause"),
    [("../..", "not a path inside"), ("..", "holds the runs"), ("../build", "git")],
)
def test_inputs_that_cannot_work_are_refused(docs, path, cause):
    docs.write("../build/table.txt", "100")
    docs.benchmark("timing", "pass", f'device="host", inputs=["{path}"]')
    assert cause in docs.run("check", code=1).out


def test_a_bundle_carries_a_run_that_depends_on_the_project(docs, tmp_path):
    docs.benchmark("timing", f"{IMPORT}\n{RECORD}")
    docs.run("verify", "--bundle", tmp_path / "runs.json")
    docs.edit("../src/mylib.py", "100", "300")
    assert "../src/mylib.py differs" in docs.run("add-runs", tmp_path / "runs.json", code=1).err
    docs.edit("../src/mylib.py", "300", "100")
    docs.run("add-runs", tmp_path / "runs.json")
    assert why(docs)[0] == "needs author"


CHILD = "import subprocess, sys; value = subprocess.check_output({})"


@pytest.mark.parametrize(
    "call",
    [
        '[sys.executable, "-m", "tool"], env={**os.environ, "PYTHONPATH": "../src"}',
        '[sys.executable, "../src/tool.py"], env={"LANG": "C"}',
        '["sh", "../tools/run.sh", sys.executable]',
        '["make", "-s"], cwd="../tools"',
    ],
    ids=["its own PYTHONPATH", "a bare environment", "a script's PYTHONPATH", "a Makefile"],
)
def test_a_child_cannot_hide_what_it_uses(docs, call):
    docs.write("../src/tool.py", "import mylib\nprint(100)\n")
    docs.write("../tools/run.sh", 'PYTHONPATH="$(dirname "$0")/../src" "$1" -m tool\n')
    docs.write("../tools/Makefile", "all:\n\twc -c < ../src/mylib.py\n")
    measure(docs, CHILD.format(call))
    assert why(docs)[0] == "needs author"
    docs.edit("../src/mylib.py", "100", "300")
    assert why(docs)[0] == "stale"


def test_a_child_s_search_for_a_module_is_no_listing(docs):
    docs.write("../src/tool.py", "import mylib\nprint(100)\n")
    measure(docs, CHILD.format('[sys.executable, "../src/tool.py"]'))
    docs.write("../src/unrelated.py", "")
    assert why(docs)[0] == "needs author"


def test_a_python_that_cannot_be_watched_needs_inputs(docs):
    body = CHILD.format('[sys.executable, "-I", "-c", "print(100)"]')
    assert "cannot be seen" in measure(docs, body, code=1).text
    measure(docs, body, 'device="host", inputs=["../src"]')
