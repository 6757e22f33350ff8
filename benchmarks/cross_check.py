"""The glossary's headline figures beside those of PyTorch and plain CUDA C++, on this machine.

python benchmarks/cross_check.py    # needs a GPU, PyTorch and nvcc; run `glossary verify` first
python benchmarks/cross_check.py bf16_rate fp8_rate    # only these figures
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import cycle, pairwise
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
    pieces = cycle(torch.randint(255, (16, 16 * MIB), dtype=torch.uint8, pin_memory=pinned))
    card = torch.empty(16 * MIB, dtype=torch.uint8, device="cuda")
    return card.nbytes / wall_seconds(lambda: card.copy_(next(pieces), non_blocking=True))


def copy():
    source = torch.rand(1024 * MIB, device="cuda")
    target = torch.empty_like(source)
    return 2 * source.nbytes / card_seconds(lambda: target.copy_(source))


def reduction():
    values = torch.rand(256 * MIB, device="cuda")
    return 8 * values.nbytes / card_seconds(lambda: [values.sum() for _ in range(8)])


def gemv():
    matrix = torch.randn(32768, 8192, dtype=torch.float16, device="cuda")
    vector = torch.randn(8192, dtype=torch.float16, device="cuda")
    return 8 * matrix.nbytes / card_seconds(lambda: [matrix @ vector for _ in range(8)])


def product(dtype, tf32=False):
    torch.backends.cuda.matmul.allow_tf32 = tf32
    left, right = (torch.rand(2, 8192, 8192, device="cuda") * 2 - 1).to(dtype)
    if dtype == torch.float8_e4m3fn:  # Hopper takes FP8 only with the right factor transposed
        one = torch.ones((), device="cuda")
        work = partial(torch._scaled_mm, left, right.T, one, one, out_dtype=torch.bfloat16)
    else:
        work = partial(torch.matmul, left, right.T, out=torch.empty_like(left))
    work()
    time.sleep(1)  # the last product may have left the GPU at its power limit
    return 2 * 8192**3 / card_seconds(work)


def latency(size):
    """Cycles for a load from a working set of `size` bytes."""
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "walk"), Path(__file__).with_suffix(".cu")
        subprocess.run(["nvcc", "-O2", "-arch=native", "-o", program, source], check=True)
        return float(subprocess.check_output([program, str(size)]))


CASES = [
    ("host-transfer", "pinned_h2d_bandwidth", "GB/s", lambda: upload(pinned=True)),
    ("host-transfer", "pageable_h2d_bandwidth", "GB/s", lambda: upload(pinned=False)),
    ("memory-bandwidth", "copy_bandwidth", "GB/s", copy),
    ("reduction", "grid_stride_bandwidth", "GB/s", reduction),
    ("gemv", "vectorized_bandwidth", "GB/s", gemv),
    ("gemv", "cublas_bandwidth", "GB/s", gemv),
    ("matmul", "fp16_rate", "TFLOP/s", lambda: product(torch.float16)),
    ("matmul", "bf16_rate", "TFLOP/s", lambda: product(torch.bfloat16)),
    ("matmul", "fp8_rate", "TFLOP/s", lambda: product(torch.float8_e4m3fn)),
    ("matmul", "fp64_rate", "TFLOP/s", lambda: product(torch.float64)),
    ("matmul", "tf32_rate", "TFLOP/s", lambda: product(torch.float32, tf32=True)),
    ("matmul", "fp32_rate", "TFLOP/s", lambda: product(torch.float32)),
    ("memory-latency", "l1_latency", "cycles", lambda: latency(16 << 10)),
    ("memory-latency", "l2_latency", "cycles", lambda: latency(4 * MIB)),
    ("memory-latency", "dram_latency", "cycles", lambda: latency(512 * MIB)),
]
SCALES = {"GB/s": 1e9, "TFLOP/s": 1e12, "cycles": 1}


def report(benchmark, name, unit, peer, theirs):
    device = re.sub(r"\W+", "-", torch.cuda.get_device_name().lower())
    run = json.loads((MEASUREMENTS / benchmark / "results" / f"{device}.json").read_text())
    ours, scale = run["metrics"][name]["value"], SCALES[unit]
    both = f"{ours / scale:.1f} | {theirs / scale:.1f} | {ours / theirs - 1:+.1%}"
    print(f"| `{name}`, {unit} | {peer} | {both} |")


def main(wanted):
    known = [name for _, name, *_ in CASES]
    if unknown := set(wanted) - set(known):
        sys.exit(f"No peer for {', '.join(sorted(unknown))}. Choose from {', '.join(known)}.")
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    print("| figure | peer | ours | theirs | difference |")
    for benchmark, name, unit, measure in CASES:
        if name in (wanted or known):
            report(benchmark, name, unit, "CUDA C++" if unit == "cycles" else "PyTorch", measure())


if __name__ == "__main__":
    main(sys.argv[1:])
