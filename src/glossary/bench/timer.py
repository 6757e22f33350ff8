"""The GPU clock: CUDA events around work that is queued behind a held stream.

Were the stream free, the first event would fire at once and the card would then wait for Python
to launch the work. Held, the card finds both events and the work already queued.
"""

import ctypes
import statistics
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from glossary.bench.buffers import MAPPED
from glossary.bench.declare import BenchmarkError

HOLD_LIMIT_NS = 250_000_000
FLOOR_SAMPLES = 30
_ONE = (1,)


class Timer:
    RESOLUTION = 0.2e-6

    def __init__(self, cupy: Any) -> None:
        self._cupy = cupy
        module = cupy.RawModule(code=Path(__file__).with_suffix(".cu").read_text())
        self._hold, self._empty, self._evict = map(module.get_function, ("hold", "empty", "evict"))
        address = cupy.cuda.runtime.hostAlloc(8, MAPPED)
        self._flags = (ctypes.c_int * 2).from_address(address)
        self._hold_arguments = (cupy.uint64(address), cupy.uint64(HOLD_LIMIT_NS))
        self._start, self._stop = cupy.cuda.Event(), cupy.cuda.Event()
        self._nothing()

    def read(self, prepare: Callable[[], object], work: Callable[[], object]) -> float:
        """Seconds between the events, the timer's floor included."""
        stream = self._cupy.cuda.get_current_stream()
        for _ in range(3):  # once may be this process losing its CPU
            prepare()
            self._cupy.cuda.runtime.deviceSynchronize()
            self._flags[:] = [0, 0]
            self._hold(_ONE, _ONE, self._hold_arguments)
            try:
                self._start.record(stream)
                work()
                self._stop.record(stream)
            finally:
                self._flags[0] = 1
            self._stop.synchronize()
            if not self._flags[1]:
                return float(self._cupy.cuda.get_elapsed_time(self._start, self._stop)) / 1e3
        raise BenchmarkError(
            "the work waits for the GPU (it synchronizes, copies pageable memory, or queues over "
            'a thousand launches), so the GPU clock cannot time it. Use clock="wall".'
        )

    def floor(self, cold: bool) -> float:
        """What an empty kernel reads, now and on this stream."""
        prepare = self.evict_l2 if cold else lambda: None
        return statistics.median(self.read(prepare, self._nothing) for _ in range(FLOOR_SAMPLES))

    def evict_l2(self) -> None:
        data, size = self._filler
        self._evict((1024,), (256,), (data, self._cupy.uint64(size // 16), data))

    def _nothing(self) -> None:
        self._empty(_ONE, _ONE, ())

    @cached_property
    def _filler(self) -> tuple[Any, int]:
        runtime = self._cupy.cuda.runtime
        # Several times the cache, since it does not evict strictly the oldest line.
        size = 4 * self._cupy.cuda.Device().attributes["L2CacheSize"]
        address = runtime.malloc(size)
        runtime.memset(address, 1, size)
        runtime.deviceSynchronize()
        return self._cupy.uint64(address), size
