"""The glossary's headline figures beside those of PyTorch and plain CUDA C++, on this machine.

python benchmarks/cross_check.py    # needs a GPU, PyTorch and nvcc; run `glossary verify` first
"""

import json
import re
import statistics
import subprocess
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import torch

MEASUREMENTS = Path(__file__).resolve().parents[1] / "measurements"
MIB = 1 << 20


def wall_seconds(work):
    samples = []
    for _ in range(200):
        torch.cuda.synchronize()
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples)


def card_seconds(work):
    """Calls of a millisecond or more, back to back, so that the card never waits for the host."""
    events = [torch.cuda.Event(enable_timing=True) for _ in range(14)]
    for event in events:
        work()
        event.record()
    torch.cuda.synchronize()
    return statistics.median(a.elapsed_time(b) for a, b in pairwise(events[3:])) / 1e3


def upload(pinned):
    host = torch.randint(255, (16 * MIB,), dtype=torch.uint8, pin_memory=pinned)
    card = torch.empty_like(host, device="cuda")
    return host.nbytes / wall_seconds(lambda: card.copy_(host, non_blocking=True))


def copy():
    source = torch.rand(1024 * MIB, device="cuda")
    target = torch.empty_like(source)
    return 2 * source.nbytes / card_seconds(lambda: target.copy_(source))


def product(dtype, tf32=False):
    torch.backends.cuda.matmul.allow_tf32 = tf32
    left, right = (torch.rand(2, 8192, 8192, device="cuda") * 2 - 1).to(dtype)
    out = torch.empty_like(left)
    time.sleep(1)  # the last product may have left the card at its power limit
    return 2 * 8192**3 / card_seconds(lambda: torch.matmul(left, right, out=out))


def latencies():
    """Cycles for a load from L1, from L2 and from DRAM."""
    sizes = {"l1_latency": 16 << 10, "l2_latency": 4 * MIB, "dram_latency": 512 * MIB}
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "walk"), Path(__file__).with_suffix(".cu")
        subprocess.run(["nvcc", "-O2", "-arch=native", "-o", program, source], check=True)
        for name, size in sizes.items():
            yield name, float(subprocess.check_output([program, str(size)]))


CASES = [
    ("host-transfer", "pinned_h2d_bandwidth", "GB/s", lambda: upload(pinned=True)),
    ("host-transfer", "pageable_h2d_bandwidth", "GB/s", lambda: upload(pinned=False)),
    ("memory-bandwidth", "copy_bandwidth", "GB/s", copy),
    ("matmul", "fp16_rate", "TFLOP/s", lambda: product(torch.float16)),
    ("matmul", "tf32_rate", "TFLOP/s", lambda: product(torch.float32, tf32=True)),
    ("matmul", "fp32_rate", "TFLOP/s", lambda: product(torch.float32)),
]
SCALES = {"GB/s": 1e9, "TFLOP/s": 1e12, "cycles": 1}


def report(benchmark, name, unit, peer, theirs):
    device = re.sub(r"\W+", "-", torch.cuda.get_device_name().lower())
    run = json.loads((MEASUREMENTS / benchmark / "results" / f"{device}.json").read_text())
    ours, scale = run["metrics"][name]["value"], SCALES[unit]
    both = f"{ours / scale:.1f} | {theirs / scale:.1f} | {ours / theirs - 1:+.1%}"
    print(f"| `{name}`, {unit} | {peer} | {both} |")


def main():
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    print("| figure | peer | ours | theirs | difference |")
    for benchmark, name, unit, measure in CASES:
        report(benchmark, name, unit, "PyTorch", measure())
    for name, cycles in latencies():
        report("memory-latency", name, "cycles", "CUDA C++", cycles)


if __name__ == "__main__":
    main()
