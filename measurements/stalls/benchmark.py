"""Four kernels with four bottlenecks, and how each looks in Nsight Compute."""

import cupy as cp
import numpy as np

from _lib.checks import spots
from _lib.data import random_words
from _lib.device import attribute
from _lib.launching import kernel, launcher
from glossary.bench import benchmark

THREADS, ROUNDS = 1024, 256
KERNELS = {
    "memory": "Reading memory",
    "fp32": "Multiply-adds",
    "sine": "Sines",
    "barrier": "One warp at a time",
}
STALL, OF_PEAK = "smsp__warp_issue_stalled_{}_per_warp_active.pct", "avg.pct_of_peak_sustained"
METRICS = {
    "long_scoreboard": ("Warps stalled on the long scoreboard", STALL.format("long_scoreboard")),
    "mio_throttle": ("Warps stalled on the MIO queue", STALL.format("mio_throttle")),
    "short_scoreboard": ("Warps stalled on the short scoreboard", STALL.format("short_scoreboard")),
    "math_throttle": ("Warps stalled on a busy pipe", STALL.format("math_pipe_throttle")),
    "at_barrier": ("Warps stalled at a barrier", STALL.format("barrier")),
    "not_selected": ("Warps ready but not selected", STALL.format("not_selected")),
    "fixed_wait": ("Warps waiting out a fixed latency", STALL.format("wait")),
    "issue_active": ("Issue slots used", f"smsp__issue_active.{OF_PEAK}_active"),
    "fma_pipe": ("FMA pipe utilization", f"sm__inst_executed_pipe_fma.{OF_PEAK}_active"),
    "xu_pipe": ("XU pipe utilization", f"sm__inst_executed_pipe_xu.{OF_PEAK}_active"),
    "lsu_pipe": ("LSU pipe utilization", f"sm__inst_executed_pipe_lsu.{OF_PEAK}_active"),
    "occupancy": ("Achieved occupancy", f"sm__warps_active.{OF_PEAK}_active"),
    "sm_throughput": ("Compute throughput", f"sm__throughput.{OF_PEAK}_elapsed"),
    "dram_throughput": ("DRAM throughput", f"dram__throughput.{OF_PEAK}_elapsed"),
}
ELIGIBLE = "smsp__warps_eligible.avg.per_cycle_active"
to_whole = cp.ElementwiseKernel("uint32 word", "float32 x", "x = 1 + word % 3")


def checked_launches(b):
    blocks = 8 * attribute("MultiProcessorCount")
    values = to_whole(random_words(ROUNDS * blocks * THREADS)).reshape(ROUNDS, -1)
    out, rounds = cp.empty_like(values[0]), dict.fromkeys(KERNELS, ROUNDS) | {"fp32": 8 * ROUNDS}
    sines = first = spots(values[0])
    for _ in range(ROUNDS):
        sines = np.sin(sines)
    expected = {
        "memory": spots(values.sum(axis=0)),
        "fp32": first + rounds["fp32"],
        "sine": sines,
        "barrier": first + ROUNDS,
    }
    works = {}
    for name in KERNELS:
        works[name] = launcher(
            kernel(__file__, name), blocks, THREADS, values, out, rounds[name], 1.0
        )
        out.fill(np.nan)
        works[name]()
        b.check(np.allclose(spots(out), expected[name], 0, 1e-3), "each kernel's result is right")
    return works


def percent(share):
    """Two digits, and no fraction of one percent, which would seem to drift from run to run."""
    return round(share) if share < 1 else float(f"{share:.2g}")


@benchmark(device="gpu")
def durations(b):
    for name, seconds in b.time(checked_launches(b), seconds=0.02).items():
        b.record(f"{name}_time", seconds, label=KERNELS[name], scope="card")


@benchmark(
    device="gpu",
    counters=True,
    records={name: label for name, (label, _) in METRICS.items()}
    | {"eligible_warps": "Eligible warps for each scheduler"},
)
def counters(b):
    metrics = (metric for _, metric in METRICS.values())
    eligible, *counts = b.count(checked_launches(b), ELIGIBLE, *metrics)
    points = {KERNELS[each]: round(samples.median, 1) for each, samples in eligible.items()}
    b.sweep("eligible_warps", points, scope="card", tolerance=0.25)
    for name, by_kernel in zip(METRICS, counts, strict=True):
        points = {KERNELS[each]: percent(samples.median) for each, samples in by_kernel.items()}
        b.sweep(name, points, unit="%", scope="card", tolerance=0.25)
