"""`glossary verify` and `glossary show`, with host benchmarks in real worker processes."""

import getpass
import json
import platform
import subprocess
import sys

import pytest

from support import PAUSE, PRINTED_PAUSE, RUN

pytestmark = pytest.mark.real_workers

GOOD = "b.check(True)\nb.record('one', 1)"


def test_a_run_holds_raw_samples_from_fresh_processes(empty):
    empty.benchmark(
        "nap",
        """
        b.record("nap", b.time(lambda: time.sleep(0.002), seconds=0.05), tolerance=1)
        b.record("pid", os.getpid(), tolerance=1)
        b.check(True, "it woke")
        """,
    )
    empty.run("verify")
    text = empty.read(empty.only("measurements/nap/results/host/*.json"))
    run = json.loads(text)
    nap = run["metrics"]["nap"]
    assert (run["format"], run["device"], run["passed"]) == (3, "host", ["it woke"])
    assert run["code"].startswith("sha256:")
    assert nap["unit"] == "s"
    assert nap["value"] >= 0.002
    assert all(len(samples) >= 3 for samples in nap["samples"])
    assert len({pid for (pid,) in run["metrics"]["pid"]["samples"]}) == run["processes"] >= 3
    assert str(empty.root) not in text
    for private in (platform.node(), getpass.getuser()):
        assert f'"{private}"' not in text


def test_show_gives_values_and_units_by_benchmark_or_by_entry(measured):
    for name in ("timing", "pause"):
        (run,) = measured.run("show", name, "--format", "json").json["runs"]
        assert run["device"] == "host"
        assert run["metrics"]["pause"].items() >= {"value": float(PAUSE), "unit": "ms"}.items()
    assert PRINTED_PAUSE in measured.run("show", "timing").out
    assert 'Did you mean "timing"?' in measured.run("show", "timng", code=1).err


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("1 / 0", 'benchmark.py:5: the benchmark "timing" failed: ZeroDivisionError'),
        ("def (", 'benchmark.py:5: the benchmark "timing" failed: SyntaxError'),
        ("import ctypes; ctypes.string_at(0)", "crashed (SIGSEGV)"),
        ("print('last words', flush=True); os._exit(0)", "last words"),
        ("raise SystemExit(0)", "SystemExit"),
        ("os.kill(os.getpid(), 9)", "memory ran out"),
        ("bytearray(1 << 50)", "MemoryError"),
        ("b.record('one', 1)", "checked nothing"),
        ("b.check(True); b.check(False, 'it adds up')", 'check "it adds up" did not pass'),
        ("b.check(True)\ntry: b.check(False, 'hidden')\nexcept Exception: pass", '"hidden"'),
        ("b.check(True); b.record('ratio', float('nan'))", '"ratio" is nan'),
        ("b.check(True); b.record('ratio', [1, float('inf')])", '"ratio" is inf'),
        ("b.check(True); b.record('ratio', '3')", '"ratio" is a str'),
        ("b.check(True); b.record('x', 1, unit='GBs')", 'Did you mean "GB/s"?'),
        ("b.check(True); b.record('x', 1); b.record('x', 2)", "recorded twice"),
        ("b.check(True); b.record('x', 1, tolerance=10)", "0.05 is 5%"),
        ("b.check(True); b.record('copy time', 1)", "cannot name a figure"),
        ("b.check(True); b.record(f'x{os.getpid()}', 1)", "only some processes"),
        ("b.check('it is right', False)", "was given a str"),
        ("b.check(x == 1 for x in [2])", "was given a generator"),
        ("b.check(True); b.record('x', [1.7e308] * 2)", "too large"),
        ("b.check(True); b.sweep('x', {0: 1, os.getpid(): 1}, over='N')", "different points"),
        ("benchmark(device='host', records=['x'])", "maps names to labels"),
        ("b.time(print, clock='gpu')", "needs a GPU"),
        ("b.check(True); open(__file__ + '.log', 'w')", "changed while it ran"),
    ],
)
def test_a_failure_is_named_and_harms_nothing(measured, body, cause):
    before = measured.snapshot("measurements/timing/results")
    measured.benchmark("timing", body)
    measured.benchmark("unharmed", GOOD)
    result = measured.run("verify", code=1)
    assert cause in result.err
    assert "Failed: timing." in result.err
    assert "Traceback" not in result.text
    assert measured.snapshot("measurements/timing/results") == before
    assert measured.metrics("unharmed")["one"]["value"] == 1


@pytest.mark.parametrize("head", ["", "import cupy\n"], ids=["imported late", "imported first"])
def test_without_cupy_it_says_how_to_get_it_and_runs_the_rest(empty, head):
    # What Python does when a package is absent.
    hide = "import sys\nsys.modules['cupy'] = None\n"
    source = "from glossary.bench import benchmark\n@benchmark(device='gpu')\n"
    source += "def f(b): import cupy\n"
    empty.write("measurements/card/benchmark.py", hide + head + source)
    empty.benchmark("plain", GOOD)
    result = empty.run("verify", code=1)
    assert "Not run: card. " in result.err
    assert "CuPy is not installed" in result.err
    assert '`pip install "verified-glossary[' in result.err
    assert empty.metrics("plain")["one"]["value"] == 1
    assert not (empty.root / "measurements/card/results").exists()


def test_without_a_gpu_the_host_functions_of_the_same_benchmark_still_run(empty, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    empty.benchmark("mixed", GOOD)
    with (empty.root / "measurements/mixed/benchmark.py").open("a") as file:
        file.write("@benchmark(device='gpu')\ndef card(b): b.record('two', 2)\n")
    empty.entry("both", "{{ one }} and {{ two }}", "benchmarks: [mixed]")
    assert "GPU" in empty.run("verify", code=1).err
    assert list(empty.metrics("mixed")) == ["one"]
    assert empty.status("both")["state"] == "unmeasured"


def test_a_hazard_runs_only_when_allowed(measured):
    with (measured.root / "measurements/timing/benchmark.py").open("a") as file:
        file.write(
            "@benchmark(device='host', needs='managed-memory', records={'risky': 'A risk'})\n"
            "def hazard(b): b.record('risky', 5, unit='ms')\n"
        )
    claim = "claims: [{says: It is slow., holds: risky > 1 s}]"
    measured.entry("risk", "{{ table(pause, risky) }}", f"benchmarks: [timing]\n{claim}")
    assert "add --allow managed-memory" in measured.run("verify").out
    measured.publish("risk")
    measured.run("build")
    page = measured.page("risk")
    for words in (
        PRINTED_PAUSE,
        "A risk",
        "not tested",
        "glossary verify timing --allow managed-memory",
    ):
        assert words in page
    assert "Why some figures are not measured: it is opt-in" in page

    measured.edit("entries/risk.md", "pause, risky", "pause, rissky")
    assert 'the figure "rissky" does not exist' in measured.run("check", code=1).out
    measured.edit("entries/risk.md", "rissky", "risky")

    measured.run("verify", "--allow", "managed-memory", "--accept", code=1)  # the claim fails
    assert measured.metrics()["risky"]["value"] == 5
    assert "it lacks risky" in measured.run("verify", "--accept", code=1).out
    assert "risky" in measured.metrics()


def test_when_every_function_is_skipped_nothing_is_stored_and_nothing_failed(empty):
    empty.benchmark("absent", "b.record('early', 1)\nb.skip('there is no second card')")
    assert "there is no second card" in empty.run("verify").out
    assert not (empty.root / "measurements/absent/results").exists()


def test_shared_code_is_imported_from_its_source_and_hashed(empty):
    empty.write("measurements/_lib/values.py", "X = 1")
    empty.write("measurements/uses/near.py", "Y = 10")
    body = "from _lib.values import X\nfrom near import Y\nb.check(True)\nb.record('x', X + Y)"
    empty.benchmark("uses", body)
    empty.run("verify")
    empty.edit("measurements/_lib/values.py", "1", "2")
    assert "the run is stale" in empty.run("check", "--strict", code=1).out
    empty.run("verify", "--stale")
    assert empty.metrics("uses")["x"]["value"] == 12
    assert not list(empty.root.rglob("__pycache__"))
    assert "nothing to measure" in empty.run("verify", "--stale").out


def test_code_that_is_not_hashed_cannot_be_imported(empty):
    empty.write("measurements/common.py", "X = 1")
    empty.benchmark("uses", "import common")
    result = empty.run("verify", "--dry-run", code=1)
    assert "No module named 'common'" in result.err
    assert result.out.splitlines()[-1] == "Next: glossary verify uses --dry-run"


def test_the_next_command_lists_many_benchmarks_only_if_it_leaves_one_out(empty):
    names = [f"b{number}" for number in range(7)]
    for name in names:
        empty.benchmark(name, GOOD)
    assert empty.run("verify", "--dry-run").out.splitlines()[-1] == "Next: glossary verify"
    some = empty.run("verify", *names[1:], "--dry-run")
    assert some.out.splitlines()[-1] == "Next: glossary verify b1 b2 b3 b4 b5 b6"


def test_the_next_command_is_verbose_if_this_one_was_asked_to_be(empty):
    empty.benchmark("good", GOOD)
    result = empty.run("verify", "--dry-run", "--verbose")
    assert result.out.splitlines()[-1] == "Next: glossary verify good --verbose"


def test_two_functions_of_one_name_both_run_and_any_label_is_stored(empty):
    empty.benchmark("twice", GOOD)
    with (empty.root / "measurements/twice/benchmark.py").open("a") as file:
        file.write(
            "@benchmark(device='host')\ndef measure(b): b.record('x', 2, label='a\\udce9')\n"
        )
    empty.run("verify")
    assert {name: each["label"] for name, each in empty.metrics("twice").items()} == {
        "one": "One",
        "x": "a?",
    }


def test_shards_split_the_work_between_them(empty):
    for name in "abcde":
        empty.benchmark(name, GOOD)
    done = []
    for shard in ("1/2", "2/2"):
        empty.run("verify", "--stale", "--shard", shard)
        done.append(sorted(path.parts[-4] for path in empty.root.rglob("host/*.json")))
    assert done == [list("ace"), list("abcde")]


@pytest.mark.parametrize("flags", ["--shard 0/2", "--shard 3/2", "--allow all", "--timeout 0"])
def test_wrong_usage(empty, flags):
    assert flags.split()[0] in empty.run("verify", *flags.split(), code=2).err


def test_a_broken_entry_stops_no_benchmark(measured):
    measured.write("entries/broken.md", "no front matter")
    result = measured.run("verify", "--verbose", code=1)
    assert "entries/broken.md:1" in result.err
    assert "Stored as" in result.out


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format": 3', '"format": 99', "format 99, newer than format 3"),
        ('"format": 3,', "\n<<<<<<< HEAD\n", "merge conflict"),
        ('"format": 3,', '"format": 3, "format": 3,', "given twice"),
        (f'"value": {PAUSE}', '"value": NaN', "not valid JSON"),
        ('"device": "host"', '"device": "nvidia-h200"', 'not of "host"'),
    ],
)
def test_a_result_that_cannot_be_read_is_refused_and_never_overwritten(measured, old, new, cause):
    path = measured.only(RUN)
    measured.edit(path, old, new)
    before = measured.read(path)
    for command in (["verify", "--verbose", "--accept"], ["show", "timing"], ["build"], ["check"]):
        text = measured.run(*command, code=1).text
        assert path in text
        assert cause in text
    assert measured.read(path) == before


def test_verify_imports_nothing_that_only_the_site_needs(measured):
    unwanted = "mkdocs material jinja2 matplotlib latex2mathml pagefind requests cryptography"
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({unwanted.split()}))\n"
        "sys.argv[1:] = ['verify']\nfrom glossary.cli import main; main()"
    )
    options = {"cwd": measured.root, "capture_output": True, "text": True}
    done = subprocess.run([sys.executable, "-c", script], check=False, **options)
    assert done.returncode == 0, done.stderr
    assert "Stored 1 run" in done.stdout


def test_only_verify_runs_a_benchmarks_code(published, tmp_path):
    trace = tmp_path / "ran"
    with (published.root / "measurements/timing/benchmark.py").open("a") as file:
        file.write(f"open({str(trace)!r}, 'w')\n")
    for command in ("check", "status", "show timing", "build", "build --preview"):
        published.run(*command.split())
    assert not trace.exists()
    published.run("verify")
    assert trace.exists()
