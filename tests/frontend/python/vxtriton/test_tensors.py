"""Shapes, memory, reductions, scans and products on rv64gcv, against NumPy."""

import numpy as np
import pytest
import triton
import triton.language as tl
from numpy.testing import assert_allclose, assert_array_equal


@triton.jit
def load_dense(x, shape):
    return tl.reshape(tl.load(x + tl.arange(0, tl.zeros(shape, tl.int8).numel)), shape)


@triton.jit
def store_all(out, results):
    """Stores the tensors one after another."""
    for which in tl.static_range(len(results)):
        flat = tl.ravel(results[which])
        tl.store(out + tl.arange(0, flat.numel), flat)
        out += flat.numel


def joined(*arrays):
    return np.concatenate([np.ravel(array) for array in arrays])


@triton.jit
def rearrange(xs, out):
    x = load_dense(xs, (2, 4, 16))
    square = tl.reshape(x, (16, 8))
    even, odd = tl.split(tl.reshape(x, (64, 2)))
    moved = (tl.permute(x, (2, 0, 1)), tl.reshape(square.T, (4, 32)).T, tl.flip(square, 1))
    paired = (tl.join(odd, even * 2), tl.interleave(square, -square), tl.cat(even, odd, True))
    outer = tl.arange(4, 8)[:, None, None] * 100 + tl.arange(0, 2)[None, :, None] + odd[None, None]
    store_all(out, moved + paired + (outer, tl.sort(even * 37 % 64)))


def test_changes_of_shape(rvv):
    x = np.arange(128, dtype="i4").reshape(2, 4, 16)
    square, (even, odd) = x.reshape(16, 8), x.reshape(64, 2).T
    moved = x.transpose(2, 0, 1), square.T.reshape(4, 32).T, square[:, ::-1]
    paired = np.stack([odd, even * 2], -1), np.stack([square, -square], -1), even, odd
    outer = np.arange(4, 8)[:, None, None] * 100 + np.arange(2)[:, None] + odd
    expected = joined(*moved, *paired, outer, np.sort(even * 37 % 64))
    out = np.zeros(len(expected), "i4")
    rvv(rearrange, 1, x, out)
    assert_array_equal(out, expected)


@triton.jit
def addressing(x, out, n, one, three):
    i = tl.program_id(0) * 16 + tl.arange(0, 16)
    out += tl.program_id(0) * 16 * 12
    even = (i * one, i * three, i * 2, n - 1 - i, i.to(tl.int64) + one, 0 * i + three)
    wrapping = (i % 21, i // 21 * 30 + i % 21, (i - 20) % 9 + 9, (i + 250).to(tl.uint8))
    offsets = even + wrapping + (tl.load(x + i), i * i)
    for which in tl.static_range(12):
        inside = (offsets[which] >= 0) & (offsets[which].to(tl.int64) < n)
        tl.store(out + which * 16 + tl.arange(0, 16), tl.load(x + offsets[which], inside, -1))


def test_addresses_that_are_only_sometimes_consecutive(rvv, rng):
    x, i = rng.permutation(100).astype("i4"), np.arange(64)
    offsets = [i, i * 3, i * 2, 99 - i, i + 1, 0 * i + 3, i % 21, i // 21 * 30 + i % 21]
    offsets = np.array([*offsets, np.fmod(i - 20, 9) + 9, (i + 250) % 256, x[i], i * i])
    out = np.zeros((4, 12, 16), "i4")
    rvv(addressing, 4, x, out, 100, 1, 3)
    expected = np.where(offsets < 100, x[offsets % 100], -1)
    assert_array_equal(out.transpose(1, 0, 2).reshape(12, 64), expected)


@triton.jit
def masks(x, out, low, high):
    i = tl.program_id(0) * 16 + tl.arange(0, 16)
    outside = (i < low) | (i > high)
    holes = (i != low, outside, i % 7 < 6, (i + 100).to(tl.int8) > -100, i * 1103515245 < 2**30)
    cases = holes + ((i >= low) & (i < high), i // 40 == 1, i % 40 < high - 20)
    for which in tl.static_range(len(cases)):
        tl.store(out + which * 64 + i, tl.load(x + i, cases[which], 0) + 1, ~(i == 33))


@pytest.mark.parametrize(("low", "high"), [(5, 9), (5, 57)])
def test_masks_that_are_true_at_both_ends_of_a_row(rvv, low, high):
    i, out = np.arange(64, dtype="i4"), np.zeros((8, 64), "i4")
    rvv(masks, 4, i + 1, out, low, high)
    holes = [i != low, (i < low) | (i > high), i % 7 < 6, (i + 100).astype("i1") > -100]
    ranges = [(i >= low) & (i < high), i // 40 == 1, i % 40 < high - 20]
    cases = np.array([*holes, i * 1103515245 < 2**30, *ranges])
    assert_array_equal(out, (cases * (i + 1) + 1) * (i != 33))


@triton.jit
def shift_in_place(x):
    i = tl.arange(0, 128)
    before = tl.load(x + i)
    tl.store(x + i + 1, before)
    tl.store(x + 129 + i, before + tl.load(x + i))


def test_a_load_keeps_what_it_saw(rvv):
    x = np.arange(257, dtype="i4")
    rvv(shift_in_place, 1, x)
    assert_array_equal(x, joined(0, np.arange(128), 0, np.arange(1, 128) * 2 - 1))


@triton.jit
def padded_blocks(x, blocks, described, M, N):
    row, column = tl.program_id(0) * 8, tl.program_id(1) * 16
    source = tl.make_block_ptr(x, (M, N), (N, 1), (row, 0), (8, 16), (1, 0))
    tile = tl.load(tl.advance(source, (0, column)), boundary_check=(0, 1), padding_option="zero")
    target = tl.make_block_ptr(blocks, (N, M), (M, 1), (column, row), (16, 8), (1, 0))
    tl.store(target, tile.T, boundary_check=(0, 1))

    tile = tl.make_tensor_descriptor(x, (M, N), (N, 1), (8, 16)).load((row, column))
    tl.make_tensor_descriptor(described, (M, N), (N, 1), (8, 16)).store((row, column), tile * 2)


def test_block_pointers_and_descriptors(rvv, rng):
    x = rng.normal(size=(13, 36)).astype("f4")
    blocks, described = np.zeros((36, 13), "f4"), np.zeros_like(x)
    rvv(padded_blocks, "cdiv(M, 8), cdiv(N, 16)", x, blocks, described, 13, 36)
    assert_array_equal(blocks, x.T)
    assert_array_equal(described, x * 2)


@triton.jit
def reductions(xs, out, AXIS: tl.constexpr):
    x = load_dense(xs, (4, 8, 16))
    plain = (tl.sum(x, AXIS), tl.max(x, AXIS), tl.min(x, AXIS, keep_dims=True))
    store_all(out, plain + (tl.argmax(x, AXIS), tl.argmin(x, AXIS), tl.sum(x)[None]))


@pytest.mark.parametrize(("dtype", "axis"), [("i1", 0), ("f4", 1), ("f4", 2), ("f2", 2), ("u8", 1)])
def test_reductions(rvv, rng, dtype, axis):
    x = rng.integers(0, 7, (4, 8, 16)).astype(dtype)
    results = [x.sum(axis), x.max(axis), x.min(axis), x.argmax(axis), x.argmin(axis), x.sum()]
    out = np.zeros(len(joined(*results)))
    rvv(reductions, 1, x, out, AXIS=axis)
    assert_array_equal(out, joined(*results))


@triton.jit
def compose(scale1, shift1, scale2, shift2):
    """One affine map after another: associative, but not commutative."""
    return scale1 * scale2, shift1 * scale2 + shift2


@triton.jit
def recurrences(scales, shifts, out, AXIS: tl.constexpr, ROWS: tl.constexpr):
    maps = load_dense(scales, (ROWS, 16)), load_dense(shifts, (ROWS, 16))
    forwards = tl.associative_scan(maps, AXIS, compose)[1]
    backwards = tl.associative_scan(maps, AXIS, compose, reverse=True)[1]
    store_all(out, (forwards, backwards, tl.reduce(maps, AXIS, compose)[1], maps[1].cumsum(AXIS)))


@pytest.mark.parametrize(("rows", "axis"), [(8, 0), (8, 1), (1, 1), (1, 0)])
def test_combiners_see_elements_in_order(rvv, rng, rows, axis):
    scales, shifts = rng.integers(-3, 4, (2, rows, 16))

    def scan(scales, shifts):
        states = np.moveaxis(shifts, axis, 0).copy()
        for step in range(1, len(states)):
            states[step] += states[step - 1] * scales.take(step, axis)
        return np.moveaxis(states, 0, axis)

    forwards = scan(scales, shifts)
    backwards = np.flip(scan(np.flip(scales, axis), np.flip(shifts, axis)), axis)
    expected = joined(forwards, backwards, forwards.take(-1, axis), shifts.cumsum(axis))
    out = np.zeros_like(expected)
    rvv(recurrences, 1, scales, shifts, out, AXIS=axis, ROWS=rows)
    assert_array_equal(out, expected)


@triton.jit
def collatz_step(x, limit):
    if x > limit:
        return limit
    return x // 2 if x % 2 == 0 else 3 * x + 1


@triton.jit
def lookups(xs, picks, out):
    x, flat = load_dense(xs, (8, 16)), load_dense(xs, (128,))
    gathers = (
        tl.gather(x, load_dense(picks, (2, 16)), 0),
        tl.gather(x, load_dense(picks, (8, 4)), 1),
    )
    counts = tl.histogram(flat, 16), tl.histogram(flat, 32, mask=flat > 4)
    store_all(out, gathers + counts + (tl.map_elementwise(collatz_step, x, x * 0 + 15),))


def test_gathers_histograms_and_maps(rvv, rng):
    x, picks = rng.integers(0, 20, (8, 16), "i4"), rng.integers(0, 8, 32, "i4")
    gathers = [np.take_along_axis(x, picks.reshape(s), a) for a, s in enumerate([(2, 16), (8, 4)])]
    counts = np.bincount(x.ravel())[:16], np.bincount(x[x > 4], minlength=32)
    expected = joined(*gathers, *counts, np.where(x > 15, 15, np.where(x % 2, 3 * x + 1, x // 2)))
    out = np.zeros(len(expected), "i4")
    rvv(lookups, 1, x, picks, out)
    assert_array_equal(out, expected)


@triton.jit
def product(a, b, c, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    addend = load_dense(c, C)
    result = tl.dot(load_dense(a, A), load_dense(b, B), addend, out_dtype=addend.dtype)
    store_all(c, (result - 2 * addend,))


@pytest.mark.parametrize(
    ("inputs", "output", "batch", "m", "n", "k"),
    [
        ("f4", "f4", (), 16, 64, 32),
        ("f4", "f4", (), 1, 1, 1),
        ("f8", "f8", (), 2, 32, 8),
        ("f2", "f4", (4,), 2, 8, 16),
        ("f2", "f2", (), 16, 16, 16),
        ("i1", "i4", (2,), 8, 16, 32),
    ],
)
def test_dot(rvv, rng, inputs, output, batch, m, n, k):
    a, b = (rng.integers(-9, 9, (*batch, *s)).astype(inputs) for s in [(m, k), (k, n)])
    c = rng.integers(-9, 9, (*batch, m, n)).astype(output)
    expected = a.astype("f8") @ b.astype("f8") - c
    rvv(product, 1, a, b, c, A=a.shape, B=b.shape, C=c.shape)
    assert_array_equal(c, expected)


@triton.jit
def atomics(counters, floats, halves, olds, n):
    i = tl.program_id(0) * 8 + tl.arange(0, 8)
    bins, inside = i % 2, i < n
    tl.store(olds + i, tl.atomic_add(counters + bins, i, mask=inside), mask=inside)
    tl.atomic_min(counters + 2 + bins, -i, mask=inside, sem="relaxed")
    tl.atomic_or(counters + 4 + bins, 1 << i, mask=inside, sem="acquire")
    tl.atomic_xchg(counters + 6, tl.atomic_cas(counters + 7, tl.program_id(0), 1), sem="release")
    tl.atomic_add(floats + bins, i * 0.5, mask=inside)
    tl.atomic_max(floats + 2 + bins, i - 19.5, mask=inside)
    tl.atomic_add(halves + bins, (i * 0.25).to(tl.float16), mask=inside)


def test_atomics(rvv):
    counters, olds = np.zeros(8, "i4"), np.zeros(21, "i4")
    floats, halves = np.array([0, 0, -99, -99], "f4"), np.zeros(2, "f2")
    rvv(atomics, 3, counters, floats, halves, olds, 21)
    assert_array_equal(counters, [110, 100, -20, -19, 0x155555, 0xAAAAA, 1, 1])
    assert_array_equal(olds, [sum(range(i % 2, i, 2)) for i in range(21)])
    assert_allclose([*floats, *halves], [55, 50, 0.5, -0.5, 27.5, 25])
