"""A matrix times a vector: three kernels and cuBLAS in FP16, and then with quantized weights."""

from functools import cache, partial
from pathlib import Path

import cupy as cp
import numpy as np

from _lib.data import random_words
from _lib.device import attribute
from _lib.launching import kernel, launcher
from _lib.sizes import MIB
from glossary.bench import benchmark

COLUMNS, GROUP = 8192, 128
LABELS = {
    "thread_per_row": "a thread for each row",
    "warp_per_row": "a warp for each row",
    "vectorized": "a warp for each row, 16-byte loads",
    "cublas": "cuBLAS",
}
# Box and Muller's method. Uniform weights would have no tails, which flatters quantization.
to_normal = cp.ElementwiseKernel(
    "uint32 word",
    "float16 x",
    "x = sqrtf(-2 * logf(((word >> 16) + 1) * 0x1p-16f)) * cospif((word & 0xffff) * 0x1p-15f)",
)


@cache
def problem():
    """W and x, both normally distributed, and their product in FP32."""
    rows = max(256 * MIB, 8 << attribute("L2CacheSize").bit_length()) // (2 * COLUMNS)
    data = to_normal(random_words((rows + 1) * COLUMNS)).reshape(-1, COLUMNS)
    matrix, vector = data[:-1], data[-1]
    return matrix, vector, (matrix.astype(cp.float32) @ vector.astype(cp.float32)).get()


def error(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


@benchmark(device="gpu")
def fp16(b):
    matrix, vector, expected = problem()
    rows, size, out = len(matrix), matrix.nbytes, cp.empty(len(matrix), cp.float16)
    b.record("size", size, unit="B", label="Matrix size", scope="card")

    def launch(name, threads):
        return launcher(kernel(__file__, name), threads // 128, 128, matrix, vector, out, COLUMNS)

    works = {
        "thread_per_row": launch("thread_per_row", rows),
        "warp_per_row": launch("warp_per_row", 32 * rows),
        "vectorized": launch("vectorized", 32 * rows),
        "cublas": partial(cp.dot, matrix, vector, out),
    }
    for work in works.values():
        out.fill(np.nan)
        work()
        b.check(np.allclose(out.get(), expected, 1e-3, 0.3), "each element agrees with one in FP32")
    for name, seconds in b.time(works, cold=True, seconds=0.03).items():
        figure = {"label": f"FP16 GEMV, {LABELS[name]}", "scope": "card"}
        b.record(f"{name}_time", seconds, **figure)
        b.record(f"{name}_bandwidth", seconds.rate(bytes=size), limit="memory", **figure)


@benchmark(device="gpu")
def quantized(b):
    """Weights rounded to the nearest step, with a scale for each GROUP. The vector stays FP16."""
    matrix, vector, expected = problem()
    source, rows = Path(__file__).with_name("quantized.cu").read_text(), len(matrix)
    for bits in (8, 4):
        module = cp.RawModule(code=source, options=(f"-DBITS={bits}",))
        quantize, gemv = map(module.get_function, ("quantize", "quantized_gemv"))
        packed = cp.empty(matrix.size * bits // 32, cp.uint32)
        scales, out = cp.empty(matrix.size // GROUP, cp.float16), cp.full(rows, np.nan, cp.float16)
        launcher(quantize, scales.size // 256, 256, matrix, packed, scales)()
        work = launcher(gemv, rows // 16, 128, packed, scales, vector, out, COLUMNS)
        seconds, size = b.time(work, cold=True, seconds=0.1), packed.nbytes + scales.nbytes

        groups = matrix[-64:].get().astype(np.float32).reshape(-1, GROUP)
        steps = (abs(groups).max(axis=1, keepdims=True) / (2 ** (bits - 1) - 1)).astype(np.float16)
        truth = (np.rint(groups / steps) * steps).reshape(64, -1) @ vector.get().astype(float)
        b.check(error(out.get()[-64:], truth) < 2e-3, "rows agree with NumPy's own quantization")

        name, figure = f"int{bits}", {"label": f"GEMV with INT{bits} weights", "scope": "card"}
        b.record(f"{name}_time", seconds, **figure)
        b.record(f"{name}_bandwidth", seconds.rate(bytes=size), limit="memory", **figure)
        b.record(f"{name}_size", size, unit="B", label=f"INT{bits} matrix and scales", scope="card")
        percent = float(f"{100 * error(out.get(), expected):.2g}")
        b.check(percent < 300 / 2**bits, "the error over all rows is that of the format")
        label = f"GEMV with INT{bits} weights: error"
        b.record(f"{name}_error", percent, unit="%", label=label, scope="card")
