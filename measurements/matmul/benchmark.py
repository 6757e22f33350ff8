"""Square GEMMs through cuBLASLt in each dtype: the rate in a burst and sustained, and the error."""

import time

import cupy as cp
from dtypes import DTYPES, rounded

from _lib.cublaslt import gemm
from _lib.device import attribute, capability
from _lib.matrices import product_error, uniform
from glossary.bench import benchmark

SIDE, SMALLER = 8192, (512, 1024, 2048, 4096)
SWEPT, SUSTAINED = ("fp32", "tf32", "fp16"), ("fp64", "fp16", "bf16", "fp8")
REST = 0.1  # seconds before a burst, so that it meets no clock that the last one lowered
SECONDS = 2  # the clock dips about once a second, and the figures are of the second half
RATE = {"scope": "card", "tolerance": 0.15}


class Gemm:
    """One product of random matrices."""

    def __init__(self, b, name, side=SIDE):
        self.name, self.dtype = name, DTYPES[name]
        if capability() < self.dtype.since:
            b.skip("{} needs compute capability {}.{}".format(name.upper(), *self.dtype.since))
        # A GPU with few FP64 units would take seconds over one GEMM of the full side.
        if name == "fp64" and attribute("SingleToDoublePrecisionPerfRatio") > 4:
            side //= 4
        self.exact, self.out = uniform(2, side, side), cp.zeros((side, side), self.dtype.output)
        self.inputs = rounded(self.exact, name)
        self.run = gemm(self.dtype.types, *self.inputs, self.out)

    def rate(self, seconds):
        return seconds.rate(**{"ops" if self.name == "int8" else "flops": 2 * len(self.out) ** 3})

    def checked_error(self, b):
        error, (low, high) = (
            product_error(*self.exact, self.out, self.dtype.decode),
            self.dtype.errors,
        )
        b.check(low <= error < high, "each product's error is that of the dtype asked for")
        return error


def declare_burst(name):
    """The cases are not interleaved here: each would run at the clock that the last one left."""
    what = f"{name.upper()} GEMM"
    records = {f"{name}_rate": what}
    if name in SWEPT:
        records[f"{name}_sweep"] = what
    if name == "fp64":
        records["fp64_side"] = "Matrix side in FP64"
    else:
        records[f"{name}_error"] = f"{what}: error in parts per million"

    @benchmark(device="gpu", records=records)
    def burst(b):
        rates = {}
        for side in (*SMALLER, SIDE) if name in SWEPT else (SIDE,):
            product = Gemm(b, name, side)
            time.sleep(REST if side == SIDE else 0)
            rates[side] = product.rate(b.time(product.run, samples=5))
            error = product.checked_error(b)
        b.record(f"{name}_rate", rates[SIDE], limit=name, **RATE)
        if name in SWEPT:
            b.sweep(f"{name}_sweep", rates, over="Matrix side", **RATE)
        if name == "fp64":
            b.record("fp64_side", len(product.out), scope="card")
        else:
            b.record(f"{name}_error", float(f"{error * 1e6:.2g}"), scope="card", tolerance=0.5)


def declare_sustained(name):
    what = f"{name.upper()} GEMM, sustained"
    labels = {"rate": what, "clock": f"{what}: SM clock", "power": f"{what}: power"}

    @benchmark(device="gpu", records={f"{name}_sustained_{k}": v for k, v in labels.items()})
    def sustained(b):
        product = Gemm(b, name)
        load = b.sustain(product.run, seconds=SECONDS)
        product.checked_error(b)
        # How far the clock falls differs from one chip and one server's cooling to the next.
        b.record(f"{name}_sustained_rate", product.rate(load.time), limit=name, tolerance=0.15)
        b.record(f"{name}_sustained_clock", load.clock, tolerance=0.2)
        b.record(f"{name}_sustained_power", load.power, tolerance=0.2)


for each in DTYPES:
    declare_burst(each)
for each in SUSTAINED:
    declare_sustained(each)


@benchmark(device="gpu", counters=True, records={"tensor_active": "Tensor pipe active"})
def counted(b):
    names = [name for name in SWEPT if capability() >= DTYPES[name].since]
    products = {name.upper(): Gemm(b, name) for name in names}
    metric = "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_elapsed"
    active = b.count({name: product.run for name, product in products.items()}, metric)
    b.sweep("tensor_active", active, scope="card")
