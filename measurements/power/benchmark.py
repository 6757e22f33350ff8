"""The same FP16 GEMM on random data and on zeros: in a burst, and until the power limit bites."""

import time
from functools import cache, partial

import cupy as cp
import numpy as np

from _lib.data import random_words
from glossary.bench import benchmark

SIDE = 8192
SECONDS = 2.5  # the clock dips about once a second, and the figures are of the second half
REST = 1  # seconds before each load, so that both start from the highest clock
FLOPS = 2 * SIDE**3
DATA = {"zeros": "Zeros", "random": "Random data"}
FIGURES = {
    "rate": "sustained FP16 GEMM",
    "power": "power",
    "clock": "SM clock",
    "energy": "energy of one GEMM",
    "rate_curve": "FP16 GEMM",
    "power_curve": "power",
    "clock_curve": "SM clock",
}
SPREAD = slice(None, None, -257)  # the rows and columns that are checked
to_uniform = cp.ElementwiseKernel("int32 word", "float16 x", "x = word * 0x1p-31f")


@cache
def matrices():
    """A, B and C for each kind of data."""
    random = to_uniform(random_words(3 * SIDE**2).view(cp.int32)).reshape(3, SIDE, SIDE)
    zeros = cp.zeros_like(random)
    zeros[2] = random[2]  # so that a GEMM which wrote nothing would be noticed
    return {"random": random, "zeros": zeros}


def check(b, left, right, out):
    expected = left[SPREAD].get().astype(float) @ right[:, SPREAD].get().astype(float)
    b.check(np.allclose(out[SPREAD, SPREAD].get(), expected, 2e-3, 0.1), "GEMMs agree with NumPy's")


@benchmark(device="gpu")
def burst(b):
    """One GEMM after a pause, which is too short for the clock to react."""
    works = {name: partial(cp.dot, *each) for name, each in matrices().items()}
    for name, seconds in b.time(works, setup=lambda: time.sleep(0.01), samples=7).items():
        check(b, *matrices()[name])
        label = f"{DATA[name]}: FP16 GEMM after a pause"
        b.record(f"{name}_burst_rate", seconds.rate(flops=FLOPS), label=label, scope="card")


@benchmark(
    device="gpu",
    records={
        f"{name}_{figure}": f"{data}: {label}"
        for name, data in DATA.items()
        for figure, label in FIGURES.items()
    },
)
def sustained(b):
    """What a chip draws at a given clock differs from chip to chip, and with its cooling."""
    for name in DATA:
        time.sleep(REST)
        load = b.sustain(partial(cp.dot, *matrices()[name]), seconds=SECONDS)
        check(b, *matrices()[name])
        b.record(f"{name}_rate", load.time.rate(flops=FLOPS))
        for figure in ("power", "clock", "energy"):
            b.record(f"{name}_{figure}", getattr(load, figure))
        rates = {at: seconds.rate(flops=FLOPS) for at, seconds in load.time_curve.items()}
        curves = {"rate": rates, "power": load.power_curve, "clock": load.clock_curve}
        for figure, curve in curves.items():
            b.sweep(f"{name}_{figure}_curve", curve, over="Time", over_unit="s", tolerance=0.5)
