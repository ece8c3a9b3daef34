"""The kernels of a neural network, in the style of Triton's tutorials, at ragged sizes."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
import triton
import triton.language as tl
from numpy.testing import assert_allclose
from vxcc import toolchain

BENCH = Path(__file__).parents[4] / "bench/vxtriton/run"


def softmax(x):
    weights = np.exp(x - x.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def test_vectors_halve_the_instructions_of_add_softmax_and_matmul():
    """The benchmark also checks each result, at both lengths of vector."""
    table = subprocess.run([BENCH, "--small"], check=True, stdout=subprocess.PIPE, text=True).stdout
    rows = [line.split("|") for line in table.splitlines()[2:]]
    assert [row[1].split(",")[0].strip() for row in rows] == ["add", "softmax", "matmul"]
    assert all(0 < float(row[column]) < 0.5 for row in rows for column in (5, 7)), table


@triton.jit
def grouped_matmul(
    a, b, c, M, N, K, a_row, a_column, b_row, b_column, ACTIVATION: tl.constexpr = ""
):
    tiles_across = tl.cdiv(N, 32)
    rows = tl.program_id(0) // tiles_across * 16 + tl.arange(0, 16)
    columns = tl.program_id(0) % tiles_across * 32 + tl.arange(0, 32)
    steps = tl.arange(0, 16)
    a += (rows % M)[:, None] * a_row + steps[None, :] * a_column
    b += steps[:, None] * b_row + (columns % N)[None, :] * b_column
    total = tl.zeros((16, 32), tl.float32)
    for k in range(tl.cdiv(K, 16)):
        left = tl.load(a, mask=steps[None, :] < K - k * 16, other=0.0)
        right = tl.load(b, mask=steps[:, None] < K - k * 16, other=0.0)
        total = tl.dot(left, right, total)
        a += 16 * a_column
        b += 16 * b_row
    if ACTIVATION == "relu":
        total = tl.maximum(total, 0)
    inside = (rows[:, None] < M) & (columns[None, :] < N)
    tl.store(c + rows[:, None] * N + columns[None, :], total, mask=inside)


@pytest.mark.parametrize(("dtype", "transposed"), [("f4", False), ("f2", True)])
def test_matmul(rvv, rng, dtype, transposed):
    m, n, k = 37, 45, 50
    a, b, c = (rng.normal(size=shape).astype(dtype) for shape in [(m, k), (k, n), (m, n)])
    stored, strides = (b.T.copy(), (1, k)) if transposed else (b, (n, 1))
    grid = "cdiv(M, 16) * cdiv(N, 32)"
    rvv(grouped_matmul, grid, a, stored, c, m, n, k, k, 1, *strides, ACTIVATION="relu")
    expected = np.maximum(a.astype("f8") @ b.astype("f8"), 0)
    assert_allclose(c, expected, atol=1e-5, rtol=4 * np.finfo(dtype).eps)


@triton.jit
def layer_norm(x, weight, y, columns, epsilon, BLOCK: tl.constexpr):
    x += tl.program_id(0) * columns
    y += tl.program_id(0) * columns
    sums, squares = tl.zeros([BLOCK], tl.float32), tl.zeros([BLOCK], tl.float32)
    for start in range(0, columns, BLOCK):
        at = start + tl.arange(0, BLOCK)
        values = tl.load(x + at, at < columns, 0.0).to(tl.float32)
        sums, squares = sums + values, squares + values * values
    mean = tl.sum(sums) / columns
    scale = tl.rsqrt(tl.sum(squares) / columns - mean * mean + epsilon)
    for start in range(0, columns, BLOCK):
        at = start + tl.arange(0, BLOCK)
        normal = (tl.load(x + at, at < columns).to(tl.float32) - mean) * scale
        tl.store(y + at, normal * tl.load(weight + at, at < columns), at < columns)


def layer_norm_case(rng):
    x, weight = rng.normal(1, 2, (3, 300)).astype("f2"), rng.normal(size=300).astype("f4")
    wide = x.astype("f8")
    normal = (wide - wide.mean(1, keepdims=True)) / np.sqrt(wide.var(1, keepdims=True) + 0.01)
    y = np.zeros(x.shape, "f4")
    return (x, weight, y, 300, 0.01), y, normal * weight


def test_layer_norm(rvv, rng):
    arguments, y, expected = layer_norm_case(rng)
    rvv(layer_norm, 3, *arguments, BLOCK=128)
    assert_allclose(y, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("options", "machine", "extensions"),
    [
        (["-t", "rv64gc"], 0, ""),
        (["-t", "rv64gcv"], 1024, ""),
        (["-t", "rv64gcv", "--stack-limit=0"], 128, ""),
        (["-t", "rv64gcv", "--clang-flag=-march=rv64gcv_zfh_zvfh"], 256, ",Zfh=true"),
    ],
)
def test_layer_norm_on_other_processors(workshop, rng, options, machine, extensions):
    arguments, y, expected = layer_norm_case(rng)
    workshop.build(layer_norm, 3, arguments, {"BLOCK": 128}, options)
    assert workshop.execute(machine, extensions).returncode == 0
    assert_allclose(np.fromfile("a2.out", "f4").reshape(y.shape), expected, atol=1e-5)


@triton.jit
def attention(q, k, v, out, length, scale, D: tl.constexpr, BLOCK: tl.constexpr):
    head = tl.program_id(1) * length * D
    rows, depth = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK), tl.arange(0, D)
    own = head + rows[:, None] * D + depth[None, :]
    queries = tl.load(q + own, rows[:, None] < length, 0.0)
    largest, total = tl.full([BLOCK], -float("inf"), tl.float32), tl.zeros([BLOCK], tl.float32)
    result = tl.zeros([BLOCK, D], tl.float32)
    for start in range(0, (tl.program_id(0) + 1) * BLOCK, BLOCK):
        others = start + tl.arange(0, BLOCK)
        theirs, inside = head + others[:, None] * D + depth[None, :], others[:, None] < length
        scores = tl.dot(queries, tl.load(k + theirs, inside, 0.0).T) * scale * 1.44269504
        scores = tl.where(rows[:, None] >= others[None, :], scores, -float("inf"))
        new_largest = tl.maximum(largest, tl.max(scores, 1))
        weights, decay = tl.exp2(scores - new_largest[:, None]), tl.exp2(largest - new_largest)
        largest, total = new_largest, total * decay + tl.sum(weights, 1)
        values = tl.load(v + theirs, inside, 0.0)
        result = tl.dot(weights.to(values.dtype), values, result * decay[:, None])
    tl.store(out + own, result / total[:, None], rows[:, None] < length)


def attention_case(rng, dtype):
    q, k, v, out = rng.normal(size=(4, 2, 41, 32)).astype(dtype)
    scores = q.astype("f8") @ k.astype("f8").transpose(0, 2, 1) * 0.2
    expected = softmax(np.where(np.tri(41), scores, -np.inf)) @ v
    return (q, k, v, out, 41, 0.2), out, expected


@pytest.mark.parametrize(("dtype", "tolerance"), [("f4", 1e-5), ("f2", 2e-3)])
def test_causal_attention(rvv, rng, dtype, tolerance):
    arguments, out, expected = attention_case(rng, dtype)
    rvv(attention, "cdiv(length, BLOCK), 2", *arguments, D=32, BLOCK=16)
    assert_allclose(out, expected, atol=tolerance)
    undefined = [toolchain.root() / "toolchain/build/bin/llvm-nm", "--undefined-only", "kernel.o"]
    assert subprocess.check_output(undefined) == b""


def test_causal_attention_on_vortex(workshop, rng):
    arguments, out, expected = attention_case(rng, "f2")
    grid, constants = "cdiv(length, BLOCK), 2", {"D": 32, "BLOCK": 16}
    workshop.launch(attention, grid, arguments, constants, ["-t", "vortex"], ["simx"])
    assert_allclose(out, expected, atol=2e-3)


def test_layer_norm_on_both_of_vortexs_backends(workshop, rng):
    arguments, y, expected = layer_norm_case(rng)
    options = ["-t", "vortex", "--num-warps", "2"]
    workshop.launch(layer_norm, 3, arguments, {"BLOCK": 128}, options, ["simx", "rtlsim"])
    assert_allclose(y, expected, atol=1e-5)
