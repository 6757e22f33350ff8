"""What the caches do with scattered reads: sectors, the TLB's reach, and a hint to keep data."""

import cupy as cp
import numpy as np

from _lib.data import random_words
from _lib.device import attribute
from _lib.launching import address, in_turn, kernel, launcher
from _lib.sizes import GIB, MIB
from _lib.sums import word_sum
from glossary.bench import benchmark

PAGE, LINE, STEPS = 2 * MIB, 128, 2048


def scattered(pieces, mask):
    pieces = pieces * np.uint32(2654435761) & mask
    return (pieces ^ pieces >> 11) * np.uint32(2246822519) & mask


def most_of_memory(b):
    cp.get_default_memory_pool().free_all_blocks()
    free, total = cp.cuda.Device().mem_info
    size = total * 7 // 8 // GIB * GIB
    if free < size:
        b.skip("it needs seven eighths of the GPU's memory to be free")
    return cp.empty(size, cp.uint8)


def spans(least, most):
    """Powers of two from `least`, a few steps beyond the last of them, and then `most` itself."""
    powers = [1 << power for power in range(least.bit_length() - 1, (most - 1).bit_length())]
    steps = [powers[-1] * eighths // 8 for eighths in (9, 10, 12)]
    return [*powers, *(span for span in steps if span < most), most]


@benchmark(device="gpu")
def sectors(b):
    """Each piece is read once, from an array far larger than L2."""
    words = random_words(max(1024 * MIB, 16 << attribute("L2CacheSize").bit_length()) // 4)
    blocks, times = 32 * attribute("MultiProcessorCount"), {}
    sums, pieces = cp.zeros(blocks * 256, cp.uint32), 1 << 21
    for shift in range(8):
        arguments = (words, words.size, shift, pieces << shift, sums)
        work = launcher(kernel(__file__, "gather"), blocks, 256, *arguments)
        times[4 << shift] = b.time(work, cold=True, seconds=0.03)
        last = np.arange(sums.size - 1, pieces << shift, sums.size, np.uint32)
        places = scattered(last >> shift, (words.size >> shift) - 1) << shift | last % (1 << shift)
        expected = word_sum(words[cp.asarray(places)].get())
        b.check(sums[-1].item() == expected, "the last thread read the words meant for it")
    curve = {"over": "Piece size", "over_unit": "B", "scope": "card"}
    rates = {size: seconds.rate(ops=pieces) for size, seconds in times.items()}
    b.sweep("piece_rate", rates, label="Random pieces read", **curve)
    rates = {size: seconds.rate(bytes=pieces * size) for size, seconds in times.items()}
    b.sweep("piece_bandwidth", rates, label="Random pieces, useful bytes", limit="memory", **curve)


@benchmark(
    device="gpu",
    records={
        "spread_latency": "L2 hit, a line in each page",
        "packed_latency": "L2 hit, the same lines packed",
    },
)
def tlb(b):
    """One line in each 2 MiB page, beside as many lines packed together. All of them fit in L2."""
    space, result = most_of_memory(b), cp.zeros(2, cp.int64)
    random = np.random.default_rng(0)

    def latency(offsets):
        places, count = address(space) + random.permutation(offsets), len(offsets)
        launcher(kernel(__file__, "link"), -(-count // 256), 256, cp.asarray(places), count)()
        work = launcher(kernel(__file__, "walk"), 1, 1, places[0], count, STEPS + 1, result)

        def trial():
            work()
            return result[1].item() / (STEPS + 1)

        cycles = b.sample(trial, unit="cycles", seconds=0.02)
        b.check(result[0].item() == places[(STEPS + 1) % count], "the walk ended where it should")
        return cycles

    spread, packed = {}, {}
    for span in spans(16 * MIB, space.nbytes):
        pages = np.arange(span // PAGE)
        # Anywhere in its page, so that the lines do not all compete for one set of the cache.
        spread[span] = latency(pages * PAGE + random.integers(PAGE // LINE, size=pages.size) * LINE)
        packed[span] = latency(pages * LINE)
    curve = {"over": "Span of the pages", "over_unit": "B", "scope": "card", "tolerance": 0.2}
    b.sweep("spread_latency", spread, **curve)
    b.sweep("packed_latency", packed, **curve)


@benchmark(device="gpu", records={"lookup_bandwidth": "Random rows of 128 bytes, on all SMs"})
def lookups(b):
    table, blocks, count = most_of_memory(b), 32 * attribute("MultiProcessorCount"), 1 << 27
    launcher(kernel(__file__, "number_rows"), blocks, 256, table, np.uint32(table.size // LINE))()
    sums, rates = cp.zeros(blocks * 256, cp.uint32), {}
    last = np.arange(sums.size - 1, count, sums.size, np.uint32)
    draws = scattered(last >> 5, np.uint32(0xFFFFFFFF)).astype(np.uint64)
    for span in spans(GIB, table.nbytes):
        rows = np.uint32(span // LINE)
        work = launcher(kernel(__file__, "look_up"), blocks, 256, table, rows, count, sums)
        rates[span] = b.time(work, cold=True, seconds=0.03).rate(bytes=4 * count)
        expected = word_sum(draws * rows >> np.uint64(32))
        b.check(sums[-1].item() == expected, "the last thread read the rows meant for it")
    curve = {"over": "Table size", "over_unit": "B", "scope": "card", "tolerance": 0.2}
    b.sweep("lookup_bandwidth", rates, limit="memory", **curve)


@benchmark(device="gpu")
def eviction_hint(b):
    """Reads a table again after other data has passed through L2. No part of L2 is set aside."""
    cp.get_default_memory_pool().free_all_blocks()
    l2, blocks = attribute("L2CacheSize"), 8 * attribute("MultiProcessorCount")
    table, stream = random_words(l2 // 16), random_words(l2)
    sums = cp.zeros(blocks * 256, cp.uint32)
    b.record("table_size", table.nbytes, unit="B", label="The table", scope="card")

    def read(name, words):
        return launcher(kernel(__file__, name), blocks, 256, words, words.size // 4, sums)

    read_table = read("read", table)
    for name, label, between in (
        ("undisturbed", "nothing in between", ()),
        ("evicted", "after four times L2 of plain loads", (read("read", stream),)),
        ("hinted", "after four times L2 of streaming loads", (read("read_streaming", stream),)),
    ):
        seconds = b.time(read_table, setup=in_turn(read_table, *between), seconds=0.05)
        b.check(word_sum(sums.get()) == word_sum(table.get()), "every word of the table was read")
        label = f"Reading a table again, {label}"
        b.record(f"{name}_time", seconds, label=label, scope="card", tolerance=0.2)
