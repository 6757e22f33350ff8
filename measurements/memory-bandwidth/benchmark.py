"""Reading, writing and copying device memory, against the GPU's peak and against its L2 cache."""

from functools import partial

import cupy as cp
import numpy as np

from _lib.checks import same, spots
from _lib.copies import copier
from _lib.data import random_words
from _lib.device import attribute, fitting
from _lib.launching import kernel, launcher
from _lib.sizes import GIB
from _lib.sums import word_sum
from _lib.working_sets import beyond_l2, within_l2
from glossary.bench import benchmark

read, write, copy, increment = map(
    partial(kernel, __file__), ("read", "write", "copy", "increment")
)
STEPS, CHUNKS = 8, 16
STREAMS = {
    "read": ("Read from device memory", 1),
    "write": ("Write to device memory", 1),
    "kernel_copy": ("Device-to-device copy by a kernel", 2),
    "copy": ("Device-to-device copy by cudaMemcpyAsync", 2),
}


def reader(b, source, span, blocks):
    """A launch that reads source.nbytes from the first `span` bytes, and a check of it."""
    sums = cp.zeros(blocks * 256, cp.uint32)

    def check():
        right = word_sum(source[: span // 4]) * (source.nbytes // span) % (1 << 32)
        b.check(word_sum(sums.get()) == right, "every word was read")

    return launcher(read, blocks, 256, source, source.nbytes // 16, span // 16 - 1, sums), check


@benchmark(device="gpu")
def streaming(b):
    size = fitting(4 * GIB, copies=4)
    source, blocks = random_words(size // 4), size // 16 // 256
    written, by_kernel, by_memcpy = (cp.zeros_like(source) for _ in range(3))
    reading, check = reader(b, source, size, 32 * attribute("MultiProcessorCount"))
    cases = {
        "read": reading,
        "write": launcher(write, blocks, 256, written),
        "kernel_copy": launcher(copy, blocks, 256, source, by_kernel),
        "copy": copier(by_memcpy, source),
    }
    for name, seconds in b.time(cases, seconds=0.05).items():
        label, passes = STREAMS[name]
        rate = seconds.rate(bytes=passes * size)
        b.record(
            f"{name}_bandwidth", rate, label=label, scope="card", limit="memory", tolerance=0.05
        )
    check()
    index = np.arange(blocks * 256 - 1, 0, -100_003, dtype=np.uint32)
    found = written[-4::-400_012].get()[: index.size]
    b.check((found == index * np.uint32(2654435761)).all(), "every word was written")
    b.check(same(by_kernel, source) and same(by_memcpy, source), "each copy equals its source")

    clock, bus = attribute("MemoryClockRate") * 1e3, attribute("GlobalMemoryBusWidth")
    b.record("buffer_size", size, unit="B", label="Buffer size")
    record = partial(b.record, scope="card", tolerance=0.05)
    record("memory_clock", clock / 1e6, unit="MHz", label="Memory clock")
    record("bus_width", bus, unit="bit", label="Memory bus")
    record(
        "peak_bandwidth", round(2 * clock * bus / 8e9), unit="GB/s", label="Peak memory bandwidth"
    )
    record("l2_size", attribute("L2CacheSize"), unit="B", label="L2 cache")


@benchmark(device="gpu")
def working_sets(b):
    source = random_words(beyond_l2() // 4)
    spans = [span for step in range(9) if (span := within_l2() // 4 << step) <= source.nbytes]
    # A power of two, so that each thread comes back to its own words and no SM fetches for another.
    blocks = 4 << attribute("MultiProcessorCount").bit_length()
    readers = {span: reader(b, source, span, blocks) for span in spans}
    times = b.time({span: launch for span, (launch, _) in readers.items()}, seconds=0.05)
    for _, check in readers.values():
        check()
    rates = {span: seconds.rate(bytes=source.nbytes) for span, seconds in times.items()}
    b.sweep("read_sweep", rates, over="Working set", over_unit="B", label="Reread", scope="card")
    b.record("l2_bandwidth", rates[within_l2()], label="Read from L2", scope="card")
    b.record("l2_span", within_l2(), unit="B", label="Working set that stays in L2", scope="card")


def step(words):
    increment((words.size // 1024,), (256,), (words,))


def step_by_step(data):
    for _ in range(STEPS):
        step(data)  # each pass evicts what the next one needs


def chunk_by_chunk(data):
    for chunk in data.reshape(CHUNKS, -1):
        for _ in range(STEPS):
            step(chunk)  # only the first pass reads DRAM


@benchmark(device="gpu")
def cache_blocking(b):
    data = random_words(CHUNKS * within_l2() // 4)
    orders = {"whole": partial(step_by_step, data), "chunked": partial(chunk_by_chunk, data)}
    for order in orders.values():
        before = spots(data)
        order()
        b.check((spots(data) == before + np.uint32(STEPS)).all(), "each word took every step")
    times = b.time(orders, seconds=0.05)
    b.record("whole_time", times["whole"], label="Eight passes over a whole array", scope="card")
    b.record("chunked_time", times["chunked"], label="Eight passes, chunk by chunk", scope="card")
