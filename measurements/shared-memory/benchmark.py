"""Shared memory's latency and bandwidth, its banks, and a transpose that goes through it."""

from math import isqrt

import cupy as cp
import numpy as np

from _lib.data import random_words
from _lib.device import attribute
from _lib.launching import kernel, launcher
from _lib.sizes import power_of_two
from _lib.working_sets import beyond_l2
from glossary.bench import benchmark

ROUNDS, STRIDES, STRIDE = 2048, (0, 1, 2, 3, 4, 8, 16, 17, 32, 33), "Stride in words"
TRANSPOSES = {
    "direct": "Transpose with no shared memory",
    "tiled": "Transpose through a 32 × 32 tile",
    "padded": "Transpose through a 32 × 33 tile",
}


def strided_reads():
    """For each stride, the threads' sums and the launch."""
    blocks, strided = 8 * attribute("MultiProcessorCount"), kernel(__file__, "strided")
    outs = {stride: cp.zeros(blocks * 256, cp.uint32) for stride in STRIDES}
    return outs, {n: launcher(strided, blocks, 256, outs[n], n, ROUNDS) for n in STRIDES}


def transposes(side):
    """The matrix, and for each kernel its result and its launch."""
    source, grid = random_words(side * side).reshape(side, side), (side // 32, side // 32)
    targets = {name: cp.zeros_like(source) for name in TRANSPOSES}
    launches = {
        name: launcher(kernel(__file__, name), grid, (32, 8), source, target, side)
        for name, target in targets.items()
    }
    return source, targets, launches


@benchmark(device="gpu")
def banks(b):
    (outs, launches), rates = strided_reads(), {}
    for stride, seconds in b.time(launches, seconds=0.03).items():
        right = np.arange(32) * stride * ROUNDS
        b.check((outs[stride][-32:].get() == right).all(), "each lane read its word")
        rates[stride] = seconds.rate(bytes=outs[stride].nbytes * ROUNDS)
    b.record("broadcast_bandwidth", rates.pop(0), label="Shared memory, broadcast", scope="card")
    b.record("shared_bandwidth", rates[1], label="Shared memory reads, all SMs", scope="card")
    b.sweep("stride_bandwidth", rates, over=STRIDE, label="Shared memory reads", scope="card")
    capacity = attribute("MaxSharedMemoryPerMultiprocessor")
    b.record("shared_size", capacity, unit="B", label="Shared memory in one SM", scope="card")


@benchmark(device="gpu")
def latency(b):
    out, steps = cp.empty(2, cp.int64), 5000
    walk = launcher(kernel(__file__, "chase"), 1, 1, out, steps)

    def trial():
        walk()
        at, cycles = out.get()
        b.check(at == steps * 33 % 1024, "the walk ended where the chain says")
        return cycles / steps

    cycles = b.sample(trial, unit="cycles")
    b.record("shared_latency", cycles, label="One shared memory load", scope="card")


@benchmark(device="gpu")
def transpose(b):
    # Not from a cold L2: that would leave the last writes in the cache, and off the clock.
    source, targets, launches = transposes(power_of_two(isqrt(beyond_l2(4) // 4)))
    for name, seconds in b.time(launches, seconds=0.03).items():
        found, right = targets[name][::-257, ::-129].get(), source[::-129, ::-257].get().T
        b.check(np.array_equal(found, right), "the result is the transpose")
        rate = seconds.rate(bytes=2 * source.nbytes)
        b.record(f"{name}_transpose", rate, label=TRANSPOSES[name], scope="card", limit="memory")
    b.record("transpose_side", len(source), label="Side of the transposed matrix", scope="card")


@benchmark(
    device="gpu",
    counters=True,
    records={
        "stride_conflicts": "Bank conflicts for each load",
        "tiled_conflicts": "Bank conflicts for each load, 32 × 32 tile",
        "padded_conflicts": "Bank conflicts for each load, 32 × 33 tile",
    },
)
def counted(b):
    launches = strided_reads()[1] | transposes(2048)[2]
    del launches["direct"]
    metric = "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum"
    conflicts, loads = b.count(launches, metric, "smsp__inst_executed_op_shared_ld.sum")
    # Whole conflicts: the counter also takes in a few stray ones, which vary from run to run.
    each = {key: round(conflicts[key].median / loads[key].median) for key in launches}
    for name in ("tiled", "padded"):
        b.record(f"{name}_conflicts", each.pop(name), scope="card")
    b.sweep("stride_conflicts", each, over=STRIDE, scope="card")
