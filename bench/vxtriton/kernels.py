"""The benchmark's kernels, written as they would be for a GPU."""

import triton
import triton.language as tl


@triton.jit
def add(x: tl.tensor, y: tl.tensor, out: tl.tensor, n: int, BLOCK: tl.constexpr) -> None:
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = offsets < n
    total = tl.load(x + offsets, mask=inside) + tl.load(y + offsets, mask=inside)
    tl.store(out + offsets, total, mask=inside)


@triton.jit
def softmax(x: tl.tensor, out: tl.tensor, rows: int, columns: int, BLOCK: tl.constexpr) -> None:
    start = tl.program_id(0) * columns
    offsets = tl.arange(0, BLOCK)
    inside = offsets < columns
    row = tl.load(x + start + offsets, mask=inside, other=-float("inf"))
    weights = tl.exp(row - tl.max(row, axis=0))
    tl.store(out + start + offsets, weights / tl.sum(weights, axis=0), mask=inside)


@triton.jit
def matmul(
    a: tl.tensor,
    b: tl.tensor,
    c: tl.tensor,
    M: int,
    N: int,
    K: int,
    TILE: tl.constexpr,
    DEPTH: tl.constexpr,
) -> None:
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    steps = tl.arange(0, DEPTH)
    a_tile = a + rows * K + steps[None, :]
    b_tile = b + steps[:, None] * N + columns
    total = tl.zeros((TILE, TILE), tl.float32)
    for k in range(0, K, DEPTH):
        left = tl.load(a_tile, mask=(rows < M) & (steps[None, :] < K - k), other=0.0)
        right = tl.load(b_tile, mask=(steps[:, None] < K - k) & (columns < N), other=0.0)
        total += tl.dot(left, right)
        a_tile += DEPTH
        b_tile += DEPTH * N
    tl.store(c + rows * N + columns, total, mask=(rows < M) & (columns < N))
