"""Whether an unchanged card raises no alarm, even on a busy host, and a planted slowdown does.

    python benchmarks/false_alarms.py [NAME...]    # needs a GPU; writes nothing in the repository

Run it straight after `glossary verify`, since host figures are compared only on one machine.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

VERDICT = re.compile(r"^(\w+ .*%)\s+(confirmed|inconclusive|drifted)\s*$", re.MULTILINE)
ENTRY = re.compile(
    r"^(\S+) +NVIDIA.*?  (confirmed|inconclusive|drifted|refuted) *(.*)", re.MULTILINE
)
# The same code does a quarter more work when SLOWDOWN is set, as a slower card would.
PLANTED = """
import os
import cupy as cp
import numpy as np
from glossary.bench import benchmark

@benchmark(device="gpu")
def measure(b):
    size = 256 << 20
    source = cp.full(int(size * float(os.environ["SLOWDOWN"])), 7, cp.uint8)
    target = cp.zeros_like(source)
    seconds = b.time(lambda: target.data.copy_from_device_async(source.data, source.nbytes))
    b.check((target == source).all())
    b.record("copy_time", seconds, scope="card")
    b.record("copy_rate", seconds.rate(bytes=2 * size), scope="card", limit="memory")
    pinned, pageable = b.pinned(source.nbytes), np.ones(source.nbytes, np.uint8)
    for name, host in (("pinned", pinned), ("pageable", pageable)):
        b.record(f"{name}_time", b.time(lambda: target.set(host), clock="wall", seconds=0.2))
"""
NEIGHBOUR = """
source, target = (memoryview(bytearray(b"x") * (128 << 20)) for _ in range(2))
while True:
    target[:] = source
"""


@contextmanager
def busy_host():
    """Every core but two copies memory."""
    count = max(1, len(os.sched_getaffinity(0)) - 2)
    neighbours = [subprocess.Popen([sys.executable, "-c", NEIGHBOUR]) for _ in range(count)]
    try:
        yield
    finally:
        for neighbour in neighbours:
            neighbour.kill()
            neighbour.wait()


def glossary(*arguments, cwd=None, **environment):
    command = [sys.executable, "-m", "glossary", *arguments]
    options = {"capture_output": True, "text": True, "env": os.environ | environment}
    done = subprocess.run(command, cwd=cwd, check=False, **options)
    print(done.stderr, end="")
    return done.stdout


def tally(title, output):
    verdicts = VERDICT.findall(output)
    if not verdicts:  # an empty tally would read as "no alarm"
        sys.exit(f"{title}: no figure was judged. `glossary verify` printed:\n{output}")
    for kind, rows in (("figures", verdicts), ("entries", ENTRY.findall(output))):
        print(f"{title}: {kind} {dict(Counter(row[1] for row in rows))}")
        for row in rows:
            if row[1] != "confirmed":
                print("   ", *" ".join(row).split(), flush=True)
    for line in re.findall(r"^The host itself.*?run\.", output, re.MULTILINE):
        print("   ", line, flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        glossary("init", folder)
        Path(folder, "measurements/lookup/benchmark.py").write_text(PLANTED)
        Path(folder, "entries/hash-table.md").unlink()
        glossary("verify", cwd=folder, SLOWDOWN="1")
        tally("25% slower", glossary("verify", "--dry-run", cwd=folder, SLOWDOWN="1.25"))
        with busy_host():
            tally("busy host", glossary("verify", "--dry-run", cwd=folder, SLOWDOWN="1"))
    for repeat in (1, 2, 3):
        tally(f"repeat {repeat}", glossary("verify", "--dry-run", *sys.argv[1:]))


if __name__ == "__main__":
    main()
