"""Loops, branches and calls on rv64gcv, where values computed late must still be the right ones."""

import numpy as np
import pytest
import triton
import triton.language as tl
from numpy.testing import assert_array_equal


@triton.jit
def entangled(out, n):
    i = tl.arange(0, 64)
    a, b, square, count = i, i * i, tl.reshape(i, (8, 8)), 1
    late = tl.load(out + i)
    drifting, pointers = i, out + 256 + i
    for step in tl.range(n, 0, -2, num_stages=2, disable_licm=True):
        a, b = b, a + b + late
        square = square.T + square * count
        drifting, count = drifting + step + 1, count + step
        tl.store(pointers, tl.cumsum(drifting))
        pointers += 64
    tl.store(out + i, a)
    tl.store(out + 64 + i, b)
    tl.store(out + 128 + i, tl.ravel(square))
    tl.store(out + 192 + i, drifting + (pointers.to(tl.int64) - out.to(tl.int64)))


@pytest.mark.parametrize("n", [0, 5])
def test_loops_update_their_values_at_once(rvv, n):
    i = np.arange(64)
    a, b, square, count, drifting, rows = i, i * i, i.reshape(8, 8), 1, i, []
    for step in range(n, 0, -2):
        a, b, square = b, a + b + 3, square.T + square * count
        drifting, count = drifting + step + 1, count + step
        rows.append(drifting.cumsum())
    out = np.full((4 + len(rows), 64), 3, "i4")
    rvv(entangled, 1, out, n)
    assert_array_equal(out, [a, b, square.ravel(), drifting + (out.size + i) * 4, *rows])


@triton.jit
def matrix_powers(m, out, n):
    i = tl.arange(0, 4)[:, None] * 4 + tl.arange(0, 4)[None, :]
    matrix = tl.load(m + i)
    total, previous, nested = matrix, matrix * 0, matrix
    for _ in range(n):
        previous, total = total, tl.dot(matrix, matrix, total)
        inner = nested
        for _ in range(2):
            inner = tl.dot(matrix, matrix, nested) + inner * 0.5
        nested = inner
    tl.store(out + i, total)
    tl.store(out + 16 + i, previous)
    tl.store(out + 32 + i, nested)


def test_dot_leaves_an_addend_that_is_still_needed(rvv, rng):
    m, out = rng.integers(-3, 4, (4, 4)).astype("f4"), np.zeros((3, 4, 4), "f4")
    nested = m
    for _ in range(3):
        nested = (m @ m + nested) * 1.5 + nested * 0.25
    rvv(matrix_powers, 1, m, out, 3)
    assert_array_equal(out, [m + 3 * m @ m, m + 2 * m @ m, nested])


@triton.jit(noinline=True)
def halve_or_triple(x):
    if x % 2 == 0:
        return x // 2
    return 3 * x + 1


@triton.jit
def doubled_if(x, flag):
    if flag:
        return x * 2
    return x + 1


@triton.jit
def branches(out, skipped):
    program = tl.program_id(0)
    if program == skipped:
        return
    x, number = tl.arange(0, 8), program + 1
    while number != 1:
        number = halve_or_triple(number)
        if number > 9:
            x = doubled_if(x, number > 15)
        elif number == 2:
            x = tl.flip(x, 0)
    tl.store(out + program * 8 + tl.arange(0, 8), x)


def test_branches_returns_and_calls(rvv):
    expected = np.zeros((6, 8), "i4")
    for program in (0, 1, 2, 4, 5):
        x, number = np.arange(8), program + 1
        while number != 1:
            number = 3 * number + 1 if number % 2 else number // 2
            x = x * 2 if number > 15 else x + 1 if number > 9 else x[::-1] if number == 2 else x
        expected[program] = x
    out = np.zeros_like(expected)
    rvv(branches, 6, out, 3)
    assert_array_equal(out, expected)


@triton.jit
def long_chain(out):
    x = tl.arange(0, 16)
    for step in tl.static_range(400):
        x = x * 3 + step
    tl.store(out + tl.arange(0, 16), x)


def test_a_very_long_expression(rvv):
    out, x = np.zeros(16, "i4"), np.arange(16, dtype="i4")
    for step in range(400):
        x = x * 3 + step
    rvv(long_chain, 1, out)
    assert_array_equal(out, x)
