"""One thread follows a chain of pointers in random order, over ever more memory."""

import cupy as cp
import numpy as np

from _lib.device import attribute
from _lib.launching import address, kernel, launcher
from _lib.sizes import KIB, MIB, power_of_two
from glossary.bench import benchmark

LINE, STEPS = 128, 4096
SMALL = [16 * KIB << step for step in range(6)]
AXIS = {"over": "Working set", "over_unit": "B", "scope": "card"}
chase = kernel(__file__, "chase")


class Chain:
    """One pointer in each line of `size` bytes, and where a walk along them has got to."""

    def __init__(self, size):
        self.memory, self.lines, self.walked = cp.zeros(size // 8, cp.uint64), size // LINE, 0
        order = np.random.default_rng(0).permutation(self.lines)
        self.stops = (order * LINE + address(self.memory)).astype(np.uint64)
        onward = np.empty_like(self.stops)
        onward[order] = np.roll(self.stops, -1)
        self.memory[:: LINE // 8] = cp.asarray(onward)
        self.state = cp.asarray(np.array([self.stops[0], 0, 0], np.uint64))

    def walk(self, untimed, timed=0, shared=0):
        launcher(chase, 1, 1, self.state, untimed, timed, shared_mem=shared)()
        self.walked += untimed + timed


def latency(b, size, shared=0):
    """Samples of one load's cycles and nanoseconds, beside `shared` bytes of shared memory."""
    chain = Chain(size)
    chain.walk(min(chain.lines, attribute("L2CacheSize") // LINE))  # until L2 is in a steady state

    def trial():
        # L1 starts empty in every launch.
        chain.walk(min(chain.lines, STEPS), STEPS, shared)
        at, cycles, nanoseconds = chain.state.get()
        b.check(
            at == chain.stops[chain.walked % chain.lines], "the walk ended where the chain says"
        )
        return {"cycles": cycles / STEPS, "ns": nanoseconds / STEPS}

    return b.sample(trial, unit="", samples=5)


def levels():
    """For each level, its name and a working set that it serves."""
    l2 = attribute("L2CacheSize")
    return {
        "l1": ("L1 hit", SMALL[0]),
        "l2": ("L2 hit", min(4 * MIB, power_of_two(l2 / 4))),
        "crowded_l2": ("Load from three quarters of L2", l2 * 3 // 4),
        "dram": ("Load from DRAM", 8 * power_of_two(l2)),
    }


@benchmark(device="gpu")
def hierarchy(b):
    around_l2 = [attribute("L2CacheSize") * eighths // 8 for eighths in (3, 4, 5, 8, 12)]
    sizes = sorted({*SMALL, *around_l2, *(size for _, size in levels().values())})
    found = {size: latency(b, size) for size in sizes}
    curve = {size: each["cycles"].values for size, each in found.items()}
    b.sweep("latency_sweep", curve, unit="cycles", label="One dependent load", **AXIS)
    for name, (label, size) in levels().items():
        for suffix, unit in (("latency", "cycles"), ("latency_time", "ns")):
            values = found[size][unit].values
            b.record(
                f"{name}_{suffix}", values, unit=unit, label=f"{label}, in {unit}", scope="card"
            )


@benchmark(device="gpu")
def beside_shared_memory(b):
    """The kernel never touches its shared memory. Asking for it is what shrinks L1."""
    most = attribute("MaxSharedMemoryPerBlockOptin")
    for name, label, shared in (
        ("all_l1", "No shared memory", 0),
        ("least_l1", "All the shared memory", most),
    ):
        chase.max_dynamic_shared_size_bytes = shared
        curve = {size: latency(b, size, shared)["cycles"].values for size in SMALL}
        b.sweep(f"{name}_sweep", curve, unit="cycles", label=label, **AXIS)


@benchmark(
    device="gpu",
    counters=True,
    records={
        "l2_hit_rate": "Loads of the L2 case that read nothing from DRAM",
        "crowded_l2_traffic": "DRAM bytes for each load from three quarters of L2",
        "dram_traffic": "DRAM bytes for each load from DRAM",
    },
)
def counted(b):
    chains = {name: Chain(levels()[name][1]) for name in ("l2", "crowded_l2", "dram")}
    steps = {name: min(chain.lines, chains["crowded_l2"].lines) for name, chain in chains.items()}
    laps = {name: launcher(chase, 1, 1, chains[name].state, steps[name], 0) for name in chains}
    read = b.count(laps, "dram__bytes_read.sum")
    each = {name: read[name].median / steps[name] for name in laps}
    # The hits, since a count of next to no misses has no stable digit.
    hits = 1 - each.pop("l2") / each["dram"]
    b.record("l2_hit_rate", round(100 * hits), unit="%", scope="card")
    for name, traffic in each.items():
        b.record(f"{name}_traffic", round(traffic), unit="B", scope="card")
