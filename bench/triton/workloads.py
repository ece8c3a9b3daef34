"""One side of the comparison: runs each workload, checks its result, and prints the times."""

import functools
import json
import resource
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import torch
import torch_vortex  # noqa: F401
import triton
import triton.language as tl

DEVICE = "cpu" if triton.knobs.runtime.interpret else "vortex"
FEWEST_RUNS = 3
SECONDS_EACH = 1.0


@triton.jit
def add(x: tl.tensor, y: tl.tensor, total: tl.tensor, count: int, BLOCK: tl.constexpr) -> None:
    index = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = index < count
    tl.store(total + index, tl.load(x + index, inside) + tl.load(y + index, inside), inside)


@triton.jit
def softmax(x: tl.tensor, y: tl.tensor, columns: int, BLOCK: tl.constexpr) -> None:
    column = tl.arange(0, BLOCK)
    index = tl.program_id(0) * columns + column
    row = tl.load(x + index, column < columns, other=-float("inf"))
    weights = tl.exp(row - tl.max(row, 0))
    tl.store(y + index, weights / tl.sum(weights, 0), column < columns)


@triton.jit
def multiply(
    a: tl.tensor, b: tl.tensor, c: tl.tensor, SIZE: tl.constexpr, TILE: tl.constexpr
) -> None:
    row = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    column = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, SIZE, 32):
        step = start + tl.arange(0, 32)
        left = tl.load(a + row * SIZE + step[None, :])
        total = tl.dot(left, tl.load(b + step[:, None] * SIZE + column), total)
    tl.store(c + row * SIZE + column, total)


class Workload(NamedTuple):
    launch: Callable[[], object]
    result: torch.Tensor
    expected: torch.Tensor


def addition(count: int) -> Workload:
    x, y, total = torch.randn(count), torch.randn(count), torch.empty(count, device=DEVICE)
    kernel = add[(triton.cdiv(count, 1024),)]
    launch = functools.partial(kernel, x.to(DEVICE), y.to(DEVICE), total, count, 1024)
    return Workload(launch, total, x + y)


def row_softmax(rows: int, columns: int) -> Workload:
    x, y = torch.randn(rows, columns), torch.empty(rows, columns, device=DEVICE)
    block = triton.next_power_of_2(columns)
    launch = functools.partial(softmax[(rows,)], x.to(DEVICE), y, columns, block)
    return Workload(launch, y, x.softmax(1))


def product(size: int, dtype: torch.dtype, tile: int = 64) -> Workload:
    a, b = torch.randn(2, size, size).to(dtype)
    c = torch.empty(size, size, device=DEVICE)
    kernel = multiply[(size // tile, size // tile)]
    launch = functools.partial(kernel, a.to(DEVICE), b.to(DEVICE), c, size, tile)
    return Workload(launch, c, a.float() @ b.float())


def sgemm(size: int) -> Workload:
    """PyTorch's product on Vortex is the kernel of cublasSgemm."""
    a, b = torch.randn(2, size, size)
    c = torch.empty(size, size, device=DEVICE)
    return Workload(functools.partial(torch.mm, a.to(DEVICE), b.to(DEVICE), out=c), c, a @ b)


def processor_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def milliseconds(workload: Workload, clock: Callable[[], float]) -> float:
    start = clock()
    workload.launch()
    if DEVICE == "vortex":
        torch.vortex.synchronize()
    return (clock() - start) * 1000


def measure(workload: Workload, clock: Callable[[], float]) -> dict[str, float]:
    first = milliseconds(workload, clock)
    milliseconds(workload, clock)  # A short kernel may be translated only now.
    times: list[float] = []
    while len(times) < FEWEST_RUNS or sum(times) < SECONDS_EACH * 1000:
        times.append(milliseconds(workload, clock))
    torch.testing.assert_close(workload.result.cpu(), workload.expected, atol=1e-4, rtol=1e-4)
    return {"first": first, "warm": sorted(times)[len(times) // 2]}


def kernels() -> dict[str, Workload]:
    return {
        "Addition of 10 floats": addition(10),
        "Addition of 1,000,000 floats": addition(1_000_000),
        "Softmax of 512 x 781": row_softmax(512, 781),
        "Product of 256 x 256 x 256, fp32": product(256, torch.float32),
        "Product of 256 x 256 x 256, fp16": product(256, torch.float16),
    }


def products() -> dict[str, Workload]:
    dtypes = {"fp16": torch.float16, "fp32": torch.float32}
    return {"SGEMM": sgemm(512)} | {
        f"`tl.dot` on {name}, tiles of {tile} x {tile} x 32": product(512, dtype, tile)
        for name, dtype in dtypes.items()
        for tile in (64, 128)
    }


def main() -> None:
    clock = processor_seconds if sys.argv[1] == "cpu" else time.perf_counter
    workloads = products() if sys.argv[2] == "products" else kernels()
    print(json.dumps({name: measure(workload, clock) for name, workload in workloads.items()}))


if __name__ == "__main__":
    main()
