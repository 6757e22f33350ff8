"""Copies between the host and the GPU, in both directions, from pinned and pageable memory."""

import os
from functools import partial
from itertools import cycle

import cupy as cp
import numpy as np

from _lib.checks import same, spots
from _lib.copies import copier
from _lib.data import scramble
from _lib.memcpy import memcpy_async
from _lib.sizes import KIB, MIB
from glossary.bench import benchmark

SIZES = [4 * KIB * 4**step for step in range(9)]
LARGEST, HEADLINE, STAGED = SIZES[-1], 16 * MIB, 64 * MIB
MOST_PIECES = 1024
DIRECTIONS = {"h2d": "host to device", "d2h": "device to host"}
# A pageable copy runs at the speed of one CPU core and its share of the memory bus.
TOLERANCES = {"pinned": 0.1, "pageable": 0.25}


def copy_pageable(device, pageable):
    memcpy_async(device, pageable)  # the driver stages it through a pinned buffer


def pin_then_copy(device, pageable, pinned):
    np.copyto(pinned, pageable)  # the same staging, and the DMA waits for all of it
    memcpy_async(device, pinned)


def copy_pinned(device, pinned):
    memcpy_async(device, pinned)  # the data was produced in pinned memory


def rotating(target, source, size):
    """Each call copies the next piece, since one that is repeated stays in the CPU's cache."""
    pieces = (whole.reshape(-1, size)[:MOST_PIECES] for whole in (target, source))
    copies = cycle([copier(*pair) for pair in zip(*pieces, strict=True)])
    return lambda: next(copies)()


def sweep(b, direction, hosts, devices):
    ends = {kind: (devices[kind], host) for kind, host in hosts.items()}
    if direction == "d2h":
        ends = {kind: pair[::-1] for kind, pair in ends.items()}
    for target, _ in ends.values():
        target.fill(0)
    times = {}
    for size in SIZES:
        cases = {kind: rotating(*pair, size) for kind, pair in ends.items()}
        # Wall-clock time for both kinds, since a pageable copy blocks the host.
        times[size] = b.time(cases, clock="wall", seconds=0.03 if size == HEADLINE else 0.004)
    for kind in hosts:
        rates = {size: each[kind].rate(bytes=size) for size, each in times.items()}
        name, label = f"{kind}_{direction}", f"{kind.capitalize()}, {DIRECTIONS[direction]}"
        common = {"limit": "pcie", "tolerance": TOLERANCES[kind]}
        b.sweep(f"{name}_sweep", rates, over="Copy size", over_unit="B", label=label, **common)
        b.record(f"{name}_bandwidth", rates[HEADLINE], label=f"{label}, 16 MiB", **common)


def staging(b, hosts, devices):
    """Each case has buffers of its own, so that none finds another's data in the CPU's cache."""
    pageable, pinned, device = (
        whole.reshape(-1, STAGED) for whole in (hosts["pageable"], hosts["pinned"], devices)
    )
    cases = {
        "driver_staged": ("From pageable memory", copy_pageable, device[0], pageable[0]),
        "self_staged": ("Pin, then copy", pin_then_copy, device[1], pageable[1], pinned[1]),
        "unstaged": ("From pinned memory", copy_pinned, device[2], pinned[2]),
        "cpu_copy": ("memcpy by one CPU core", np.copyto, pinned[3], pageable[3]),
    }
    devices.fill(0)
    works = {name: partial(*call) for name, (_, *call) in cases.items()}
    times = b.time(works, clock="wall", seconds=0.02)
    for name, (label, _, target, source, *_) in cases.items():
        b.check(same(target, source), "each way delivers the data")
        b.record(f"{name}_bandwidth", times[name].rate(bytes=STAGED), label=label, tolerance=0.25)


@benchmark(device="gpu")
def measure(b):
    if b.pinned_cap < LARGEST:
        b.skip("it needs 256 MiB of pinned memory")
    hosts = {"pinned": b.pinned(LARGEST), "pageable": np.empty(LARGEST, np.uint8)}
    sent = {kind: spots(scramble(host, seed)) for seed, (kind, host) in enumerate(hosts.items())}
    devices = {kind: cp.empty(LARGEST, cp.uint8) for kind in hosts}
    for direction in DIRECTIONS:
        sweep(b, direction, hosts, devices)
    for kind, host in hosts.items():
        b.check((spots(host) == sent[kind]).all(), f"{kind} data survives the round trip")
    staging(b, hosts, devices["pinned"])
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    b.record("host_memory", memory, unit="B", label="Host memory")
