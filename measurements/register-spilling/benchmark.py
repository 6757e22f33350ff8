"""One kernel, compiled under ever tighter limits on its registers."""

import cupy as cp
import numpy as np

from _lib.checks import spots
from _lib.data import random_words
from _lib.device import attribute
from _lib.launching import kernel, launcher
from _lib.listings import excerpt
from glossary.bench import benchmark

ROUNDS, VALUES, LIMITS = 128, 64, (32, 40, 48, 56, 64, 80, 128)
# Blocks of 128 threads for each SM. Four fit under any of the limits, so that only spills differ.
GRIDS = {"fixed": (4, "At a fixed occupancy"), "filled": (32, "With as many warps as fit")}
AXIS = {"over": "Register limit", "scope": "card"}


def juggler(limit):
    return kernel(__file__, "juggle", f"--maxrregcount={limit}")


def expected(words):
    values = [words + np.uint32(k) for k in range(VALUES)]
    for _ in range(ROUNDS):
        for k in range(VALUES):
            values[k] = values[k] * np.uint32(1664525) + values[(k + 1) % VALUES]
    result = np.zeros_like(words)
    for value in values:
        result = result * np.uint32(31) + value
    return result


@benchmark(device="gpu")
def measure(b):
    kernels = {limit: juggler(limit) for limit in LIMITS}
    b.check(all(each.num_regs <= n for n, each in kernels.items()), "each limit was kept")
    for name, (blocks_per_sm, label) in GRIDS.items():
        blocks = blocks_per_sm * attribute("MultiProcessorCount")
        source = random_words(blocks * 128)
        outs = {n: cp.zeros_like(source) for n in LIMITS}
        launches = {n: launcher(kernels[n], blocks, 128, source, outs[n], ROUNDS) for n in LIMITS}
        times, right = b.time(launches, seconds=0.03), expected(spots(source))
        b.check(all((spots(out) == right).all() for out in outs.values()), "each result is right")
        rates = {n: each.rate(ops=source.size * ROUNDS * VALUES) for n, each in times.items()}
        # A kernel that has just begun to spill differs by 7% from one H100 to another.
        b.sweep(f"{name}_rate", rates, label=label, tolerance=0.2, **AXIS)
    spilled = {n: each.local_size_bytes for n, each in kernels.items()}
    b.sweep("limit_spill", spilled, unit="B", label="Local memory for each thread", **AXIS)
    wanted = kernels[LIMITS[-1]].num_regs
    b.record("registers_wanted", wanted, label="Registers used with no limit", scope="card")


# Beside the counters, a listing is made once and not in every process.
@benchmark(
    device="gpu",
    counters=True,
    records={"spill_sass": "Part of the kernel, under a limit of 32 registers"},
)
def listed(b):
    b.text("spill_sass", excerpt(b.sass(juggler(32)), "LDL", lines=9, skip=40), language="sass")
