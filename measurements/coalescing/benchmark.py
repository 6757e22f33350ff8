"""Neighbouring threads read words that lie further and further apart, or start out of line."""

from math import isqrt

import cupy as cp
import numpy as np

from _lib.checks import same, spots
from _lib.data import random_words
from _lib.device import attribute
from _lib.launching import kernel, launcher
from _lib.matrices import uniform
from _lib.sizes import power_of_two
from _lib.sums import sum_words, word_sum
from _lib.working_sets import beyond_l2
from glossary.bench import benchmark

STRIDES = (1, 2, 4, 8, 16, 32)
RATE = {"scope": "card", "limit": "memory"}
STRIDE = "Stride in words"
SHIFTS = {"aligned": "Aligned copy", "shifted": "Copy from one word out of alignment"}
LAYOUTS = {"lanes_down_a_column": "Lanes down a column", "lanes_along_a_row": "Lanes along a row"}


def loops(data):
    """For each stride, and for a shifted start: the wanted words, their sums and the launch."""
    blocks = attribute("MultiProcessorCount") * attribute("MaxThreadsPerMultiProcessor") // 256
    wanted = {stride: data[:-1:stride] for stride in STRIDES} | {"shifted": data[1:]}
    sums = {key: cp.zeros(blocks * 256, cp.uint32) for key in wanted}
    launches = {
        key: launcher(sum_words, blocks, 256, words, words.size, words.strides[0] // 4, sums[key])
        for key, words in wanted.items()
    }
    return wanted, sums, launches


def copies(data):
    """For both starts: the source, the target, and a launch with one word for each thread."""
    sources, copy = {"aligned": data[:-1], "shifted": data[1:]}, kernel(__file__, "copy_words")
    targets = {key: cp.zeros(data.size - 1, cp.uint32) for key in sources}
    launches = {k: launcher(copy, data.size // 256, 256, sources[k], targets[k]) for k in sources}
    return sources, targets, launches


@benchmark(device="gpu")
def strides(b):
    wanted, sums, launches = loops(random_words(beyond_l2() // 4 + 1))
    rates = {}
    for key, seconds in b.time(launches, cold=True, seconds=0.05).items():
        b.check(word_sum(sums[key].get()) == word_sum(wanted[key]), "every wanted word was read")
        rates[key] = seconds.rate(bytes=wanted[key].nbytes)
    label = "Grid-stride read from one word out of alignment"
    b.record("shifted_loop_bandwidth", rates.pop("shifted"), label=label, **RATE)
    b.sweep("stride_sweep", rates, over=STRIDE, label="Strided read, useful bytes", **RATE)


@benchmark(device="gpu")
def alignment(b):
    sources, targets, launches = copies(random_words(beyond_l2(3) // 4 + 1))
    for name, seconds in b.time(launches, seconds=0.05).items():
        b.check(same(targets[name], sources[name]), "the copy equals its source")
        rate = seconds.rate(bytes=2 * targets[name].nbytes)
        b.record(f"{name}_bandwidth", rate, label=SHIFTS[name], **RATE)


@benchmark(device="gpu")
def rows_and_columns(b):
    side = power_of_two(isqrt(beyond_l2(3) // 4))
    source, grid = uniform(side, side), (side // 32, side // 8)
    targets = {name: cp.zeros_like(source) for name in LAYOUTS}
    launches = {
        name: launcher(kernel(__file__, name), grid, (32, 8), source, target, side)
        for name, target in targets.items()
    }
    for name, seconds in b.time(launches, seconds=0.03).items():
        b.check(np.array_equal(spots(targets[name]), 2 * spots(source)), "each value was doubled")
        b.record(name, seconds.rate(bytes=2 * source.nbytes), label=LAYOUTS[name], **RATE)


@benchmark(
    device="gpu",
    counters=True,
    records={
        "stride_sectors": "Sectors per request",
        "stride_traffic": "DRAM bytes read for each 4-byte word",
        "shifted_sectors": "Sectors per request, one word out of alignment",
        "shifted_traffic": "DRAM bytes for each word, misaligned copy",
        "shifted_loop_traffic": "DRAM bytes for each word, misaligned grid-stride read",
    },
)
def counted(b):
    data = random_words(beyond_l2(3) // 4 + 1)
    wanted, _, launches = loops(data)
    wanted["copy"], launches["copy"] = data[1:], copies(data)[2]["shifted"]
    per_request = "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld.ratio"
    ratios, read = b.count(launches, per_request, "dram__bytes_read.sum", cold=True)
    sectors = {key: round(each.median, 1) for key, each in ratios.items()}
    traffic = {key: round(each.median / wanted[key].size, 1) for key, each in read.items()}
    b.record("shifted_sectors", sectors["copy"], scope="card")
    b.record("shifted_traffic", traffic["copy"], unit="B", scope="card")
    b.record("shifted_loop_traffic", traffic["shifted"], unit="B", scope="card", tolerance=0.2)
    b.sweep("stride_sectors", {n: sectors[n] for n in STRIDES}, over=STRIDE, scope="card")
    b.sweep("stride_traffic", {n: traffic[n] for n in STRIDES}, over=STRIDE, unit="B", scope="card")
