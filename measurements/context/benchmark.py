"""What a further CUDA context costs in time and in device memory, and where the memory goes."""

import ctypes

from cupy.cuda import runtime

from _lib.clock import stopwatch
from glossary.bench import benchmark

STACK_SIZE = 0  # CU_LIMIT_STACK_SIZE


def free_memory(driver):
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    driver.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total))
    return free.value


def stack_cost(b, driver):
    """A thread's default stack, and what as much again takes from the GPU in this context."""
    stack, free = ctypes.c_size_t(), free_memory(driver)
    driver.cuCtxGetLimit(ctypes.byref(stack), STACK_SIZE)
    status = driver.cuCtxSetLimit(STACK_SIZE, ctypes.c_size_t(2 * stack.value))
    b.check(status == 0 and stack.value > 0, "the driver doubled the stack")
    return stack.value, free - free_memory(driver)


@benchmark(device="gpu")
def measure(b):
    """One reading in each process, with no warm-up: a program creates its context once."""
    driver = ctypes.CDLL("libcuda.so.1")  # CuPy only ever uses the primary context
    context, current = ctypes.c_void_p(), ctypes.c_void_p()
    free = free_memory(driver)
    status, seconds = stopwatch(driver.cuCtxCreate_v2, ctypes.byref(context), 0, 0)
    b.check(status == 0, "the driver made the context")
    taken = free - free_memory(driver)
    stack, growth = stack_cost(b, driver)
    driver.cuCtxPopCurrent_v2(ctypes.byref(current))
    b.check(current.value == context.value, "the new context was the current one")
    b.check(driver.cuCtxDestroy_v2(context) == 0, "the driver destroyed the context")

    b.record("context_time", seconds, unit="s", label="Creating a context", tolerance=0.5)
    b.record("context_memory", taken, unit="B", label="Device memory of an empty context")
    b.record("stack_size", stack, unit="B", label="Default stack per thread", scope="card")
    label = "Extra memory when the stack is doubled"
    b.record("stack_memory", growth, unit="B", label=label, scope="card")
    call = b.time(runtime.deviceSynchronize, clock="wall", wait=False)
    b.record("warm_call", call, label="cudaDeviceSynchronize on an idle GPU", tolerance=0.5)
