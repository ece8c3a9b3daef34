"""Arithmetic, conversions and mathematical functions on rv64gcv, against NumPy."""

import math
import runpy
from pathlib import Path

import numpy as np
import pytest
import triton
import triton.language as tl
from numpy.testing import assert_allclose, assert_array_equal
from triton.language.extra import libdevice

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@triton.jit
def store_rows(out, results, N: tl.constexpr):
    """Row i of `out` gets results[i], for this program's N columns."""
    columns = tl.program_id(0) * N + tl.arange(0, N)
    for row in tl.static_range(len(results)):
        tl.store(out + row * N * tl.num_programs(0) + columns, results[row])


@triton.jit
def load_block(x, N: tl.constexpr):
    return tl.load(x + tl.program_id(0) * N + tl.arange(0, N))


@triton.jit
def integer_operations(xs, ys, out, BITS: tl.constexpr):
    x, y = load_block(xs, 64), load_block(ys, 64)
    amount = y & (BITS - 1)
    arithmetic = (x + y, x - y, x * y, x // y, x % y, x & y, x | y, x ^ y, ~x, tl.abs(x))
    others = (x << amount, x >> amount, x << y, tl.minimum(x, y), tl.maximum(x, y))
    store_rows(out, arithmetic + others + (x < y, x >= y, x == y), 64)


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"])
def test_integers(rvv, rng, dtype):
    info = np.iinfo(dtype)
    x, y = rng.integers(info.min, info.max, (2, 64), dtype, endpoint=True)
    x[:4], y[:4] = [info.min, info.max, 5, 0], [3, info.max, 5, 1]
    y[y == 0] = 1
    amount, remainder = y & (info.bits - 1), np.fmod(x, y)
    expected = [x + y, x - y, x * y, (x - remainder) // y, remainder, x & y, x | y, x ^ y, ~x]
    expected += [abs(x), x << amount, x >> amount, x << y, np.minimum(x, y), np.maximum(x, y)]
    expected = np.array([*expected, x < y, x >= y, x == y], dtype)
    out = np.zeros_like(expected)
    rvv(integer_operations, 1, x, y, out, BITS=info.bits)
    assert_array_equal(out, expected)


@triton.jit
def boolean_operations(xs, ys, out):
    x, y = load_block(xs, 4), load_block(ys, 4)
    store_rows(out, (x & y, x | y, x ^ y, ~x, x + y, x < y, tl.where(x, 7, 9), x.to(tl.float32)), 4)


def test_booleans(rvv):
    x, y = np.array([[0, 0, 1, 1], [0, 1, 0, 1]], bool)
    out = np.zeros((8, 4), "i4")
    rvv(boolean_operations, 1, x, y, out)
    assert_array_equal(out, [x & y, x | y, x ^ y, ~x, x ^ y, x < y, np.where(x, 7, 9), x])


@triton.jit
def float_operations(xs, ys, out):
    x, y = load_block(xs, 64), load_block(ys, 64)
    keep: tl.constexpr = tl.PropagateNan.ALL
    arithmetic = (x + y, x - y, x * y, x / y, tl.abs(x), x + 0.1, tl.where(x > y, x, -1.5))
    extremes = (tl.minimum(x, y), tl.maximum(x, y), tl.minimum(x, y, keep), tl.maximum(x, y, keep))
    clamped = (tl.clamp(x, -1, 1), tl.clamp(x, -1, 1, keep))
    store_rows(out, arithmetic + extremes + clamped + (x < y, x >= y, x == y, x != y), 64)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_floats(rvv, rng, dtype):
    x, y = rng.normal(0, 3, (2, 64)).astype(dtype)
    x[:6], y[:6] = [np.nan, 1, np.inf, 2, 1e-7, 6e4], [1, np.nan, np.inf, 2, 0.5, 6e4]
    expected = [x + y, x - y, x * y, x / y, abs(x), x + 0.1, np.where(x > y, x, -1.5)]
    expected += [np.fmin(x, y), np.fmax(x, y), np.minimum(x, y), np.maximum(x, y)]
    expected += [np.fmin(np.fmax(x, -1), 1), np.clip(x, -1, 1), x < y, x >= y, x == y, x != y]
    out = np.zeros((len(expected), 64), dtype)
    rvv(float_operations, 1, x, y, out)
    assert_array_equal(out, np.array(expected, dtype))


@triton.jit
def convert(x, out, ROUNDING: tl.constexpr = None):
    result = load_block(x, 256).to(out.dtype.element_ty, fp_downcast_rounding=ROUNDING)
    store_rows(out, (result,), 256)


def values_of(name):
    """The value of each of a format's codes, as the format defines it."""
    bits, fraction_bits, bias = {
        "fp16": (16, 10, 15),
        "bf16": (16, 7, 127),
        "fp8e5": (8, 2, 15),
        "fp8e4nv": (8, 3, 7),
    }[name]
    exponent, fraction = np.divmod(np.arange(1 << bits - 1), 1 << fraction_bits)
    values = ((exponent > 0) + fraction / 2**fraction_bits) * 2.0 ** (exponent.clip(1) - bias)
    if name == "fp8e4nv":
        values[-1] = np.nan
    else:
        values[exponent == exponent[-1]] = np.nan
        values[-(1 << fraction_bits)] = np.inf
    return np.concatenate([values, -values])


NARROW = ["fp16", "bf16", "fp8e5", "fp8e4nv"]


@pytest.mark.parametrize("name", NARROW)
def test_every_narrow_float_widens(rvv, name):
    values = values_of(name)
    codes = np.arange(len(values), dtype="u1" if "8" in name else "u2")
    out = np.zeros(len(codes), "f4")
    rvv(convert, len(codes) // 256, (codes, name), out)
    assert_array_equal(out, values)


@pytest.mark.parametrize(
    ("source", "name", "rounding"),
    [("f4", name, rounding) for name in NARROW for rounding in ("rtne", "rtz")]
    + [("f8", "fp16", "rtne"), ("f8", "bf16", "rtne")],
)
def test_narrowing_at_every_boundary(rvv, source, name, rounding):
    values = values_of(name)
    finite = np.unique(abs(values[np.isfinite(values)]))
    ladder = np.append(finite, 2 * finite[-1] - finite[-2])
    ties = ((ladder[:-1] + ladder[1:]) / 2).astype(source)
    x = np.concatenate([finite.astype(source), ties, *(np.nextafter(ties, e) for e in (0, np.inf))])
    below = np.tile(np.arange(len(finite)), 4)
    steps = [0 * below, below % 2, 0 * below, 0 * below + 1]
    goes_up = np.concatenate([step[: len(finite)] for step in steps]) * (rounding == "rtne")
    overflow = finite[-1] if "8" in name else np.inf
    expected = np.append(finite, overflow)[below + goes_up]

    x = np.concatenate([x, -x, [np.nan, np.inf]], dtype=source)
    expected = np.concatenate([expected, -expected, [np.nan, overflow]])
    x, expected = (np.pad(array, (0, -len(array) % 256)) for array in (x, expected))
    codes = np.zeros(len(x), "u1" if "8" in name else "u2")
    rvv(convert, len(x) // 256, x, (codes, name), ROUNDING=rounding)
    assert_array_equal(values[codes], expected)


@triton.jit
def casts(xs, out):
    x = load_block(xs, 64)
    integers = (x.to(tl.int1), x.to(tl.int8), x.to(tl.uint8), x.to(tl.int16), x.to(tl.uint32))
    store_rows(out, integers + (x.to(tl.int64), x.to(tl.float16), x.to(tl.float32)), 64)


@pytest.mark.parametrize("dtype", ["i1", "u2", "i4", "u8", "f2", "f8"])
def test_casts(rvv, rng, dtype):
    is_float = dtype[0] == "f"
    x = (rng.uniform(0, 127, 64) if is_float else rng.integers(-(2**40), 2**40, 64)).astype(dtype)
    x[0] = 0
    out = np.zeros((8, 64))
    rvv(casts, 1, x, out)
    targets = [bool, "i1", "u1", "i2", "u4", "i8", "f2", "f4"]
    assert_array_equal(out, [x.astype(target).astype("f8") for target in targets])


@triton.jit
def truncations(xs, out):
    x = load_block(xs, 16)
    whole = libdevice.trunc(x).to(tl.int64)
    store_rows(out, (x.to(tl.int32), x.to(tl.uint32), x.to(tl.int64), x.to(tl.uint64), whole), 16)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_floats_truncate_and_saturate(rvv, dtype):
    sizes = np.array([0.999, 1, 7.9, 2.0**31, 2**32 - 256, 2.0**63, np.inf, np.nan], dtype)
    x = np.concatenate([sizes, -sizes])
    out = np.zeros((5, 16), "u8")
    rvv(truncations, 1, x, out)
    whole = [int(value) for value in np.nan_to_num(x).tolist()]
    for row, info in zip(out.tolist(), map(np.iinfo, ["i4", "u4", "i8", "u8", "i8"])):
        assert row == [min(max(value, info.min), info.max) % 2**64 for value in whole]


@triton.jit
def scalars(out, flag, small, big, half, brain, single, double):
    store_rows(out, (flag, small, big, half, brain, single, double), 1)


def test_scalar_arguments(rvv):
    out = np.zeros(7)
    integers = True, np.uint8(200), np.int64(-(2**40))
    rvv(scalars, 1, out, *integers, (0.1, "fp16"), (257.0, "bf16"), 0.1, np.float64(0.1))
    assert_array_equal(out, [*integers, np.float16(0.1), 256, np.float32(0.1), 0.1])


@triton.jit
def functions(xs, out):
    x = load_block(xs, 256)
    built_in = (tl.exp(x), tl.exp2(x), tl.log(x), tl.log2(x), tl.sin(x), tl.cos(x), tl.erf(x))
    exact = (tl.sqrt(x), tl.rsqrt(x), tl.floor(x), tl.ceil(x))
    library = (libdevice.tanh(x), libdevice.expm1(x), libdevice.log1p(x), libdevice.log10(x))
    store_rows(out, built_in + exact + library, 256)


REFERENCES = [
    *(np.exp, np.exp2, np.log, np.log2, np.sin, np.cos, np.vectorize(math.erf)),
    *(np.sqrt, lambda x: 1 / np.sqrt(x), np.floor, np.ceil, np.tanh, np.expm1, np.log1p, np.log10),
]


def test_float_functions_are_within_three_units_in_the_last_place(rvv, rng):
    special = [0, np.inf, np.nan, 1, 1e-45, 88.72283, 88.72284, 103.9, 128, 149.5, 3.4e38]
    # The float that is nearest to a multiple of pi / 2.
    special += [16367173 * 2.0**72, np.pi, np.pi / 2]
    any_float = rng.integers(0, 1 << 32, 4096 - 2 * len(special), "u4").view("f4")
    ordinary = [rng.normal(0, 2, 3072), rng.uniform(-110, 110, 1024)]
    x = np.concatenate([special, np.negative(special), any_float, *ordinary], dtype="f4")
    out = np.zeros((len(REFERENCES), len(x)), "f4")
    rvv(functions, len(x) // 256, x, out)
    for actual, reference in zip(out, REFERENCES):
        exact = reference(x.astype("f8"))
        rounded = exact.astype("f4")
        is_special = ~np.isfinite(rounded) | (exact == 0)
        assert_array_equal(actual[is_special], rounded[is_special])
        assert_array_equal(np.signbit(actual[exact == 0]), np.signbit(exact[exact == 0]))
        errors = (abs(actual - exact) / np.spacing(abs(rounded)))[~is_special]
        assert errors.max() <= 3, f"{reference} at {x[~is_special][errors.argmax()]}"


def test_double_functions(rvv, rng):
    x = rng.uniform(0.1, 9, 256)
    out = np.zeros((len(REFERENCES), 256))
    rvv(functions, 1, x, out, may_stay_scalar=True)
    assert_allclose(out, [reference(x) for reference in REFERENCES], rtol=1e-14)


# Calls on a float x between 0 and 1 and a positive int32 n, and their values.
LIBRARY_CALLS = {
    **{
        f"libdevice.{name}(x)": lambda x, n, name=name: getattr(math, name)(x)
        for name in ("acos", "asin", "asinh", "atan", "atanh", "cosh", "erfc", "lgamma", "tan")
    },
    "x % 0.25": lambda x, n: x % 0.25,
    "tl.sigmoid(x)": lambda x, n: 1 / (1 + math.exp(-x)),
    "libdevice.pow(x, x)": lambda x, n: x**x,
    "libdevice.pow(x, n % 5)": lambda x, n: x ** (n % 5),
    "libdevice.atan2(x, -x)": lambda x, n: math.atan2(x, -x),
    "libdevice.exp10(x)": lambda x, n: 10**x,
    "libdevice.rcbrt(x)": lambda x, n: x ** (-1 / 3),
    "libdevice.rhypot(x, x)": lambda x, n: 1 / math.hypot(x, x),
    "libdevice.normcdf(x)": lambda x, n: (1 + math.erf(x / 2**0.5)) / 2,
    "libdevice.ldexp(x, n % 5)": lambda x, n: x * 2 ** (n % 5),
    "libdevice.ilogb(x)": lambda x, n: math.frexp(x)[1] - 1,
    "libdevice.round(x * 9)": lambda x, n: round(x * 9),
    "libdevice.rint(x * 9)": lambda x, n: round(x * 9),
    "libdevice.llrint(x * 9)": lambda x, n: round(x * 9),
    "libdevice.llround(x * 9)": lambda x, n: round(x * 9),
    "libdevice.isnan(tl.sqrt(x - 0.5))": lambda x, n: x < 0.5,
    "libdevice.isinf(-x / (n % 2))": lambda x, n: n % 2 == 0,
    "libdevice.signbit(x - 0.5)": lambda x, n: x < 0.5,
    "libdevice.saturatef(x.to(tl.float32) * 2)": lambda x, n: min(x * 2, 1),
    "libdevice.fast_expf(x.to(tl.float32))": lambda x, n: math.exp(x),
    "libdevice.popc(n)": lambda x, n: n.bit_count(),
    "libdevice.clz(n)": lambda x, n: 32 - n.bit_length(),
    "libdevice.ffs(n.to(tl.int64))": lambda x, n: (n & -n).bit_length(),
    "libdevice.brev(n) >> 16 & 0xFFFF": lambda x, n: int(f"{n:016b}"[::-1], 2),
    "libdevice.mulhi(n, n * -4096)": lambda x, n: -n * n >> 20,
    "tl.umulhi(n, n * 4096)": lambda x, n: n * n >> 20,
}


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_library_calls(rvv, rng, dtype):
    lines = [
        "import triton, triton.language as tl\nfrom triton.language.extra import libdevice",
        "@triton.jit\ndef calls(xs, ns, out):\n    at = tl.arange(0, 16)",
        "    x, n = tl.load(xs + at), tl.load(ns + at)",
        *(f"    tl.store(out + {16 * row} + at, {call})" for row, call in enumerate(LIBRARY_CALLS)),
    ]
    Path("calls.py").write_text("\n".join(lines))
    kernel = runpy.run_path(str(Path("calls.py").absolute()))["calls"]
    x, n = rng.uniform(0, 1, 16).astype(dtype), np.arange(16, dtype="i4") * 1001
    out = np.zeros((len(LIBRARY_CALLS), 16))
    rvv(kernel, 1, x, n, out, may_stay_scalar=True)
    for actual, (call, reference) in zip(out, LIBRARY_CALLS.items()):
        assert_allclose(actual, [*map(reference, x.tolist(), n.tolist())], 1e-6, err_msg=call)


@triton.jit
def random_numbers(words, uniform, normal, seed):
    offsets = tl.arange(0, 1024)
    store_rows(words, tl.randint4x(seed, offsets), 1024)
    tl.store(uniform + offsets, tl.rand(seed, offsets))
    tl.store(normal + offsets, tl.randn(seed, offsets))


def philox(seed, count):
    counter = [np.arange(count, dtype="u8"), *np.zeros((3, count), "u8")]
    key, low = [seed & 0xFFFFFFFF, seed >> 32], 0xFFFFFFFF
    for _ in range(10):
        a, b = counter[0] * 0xD2511F53, counter[2] * 0xCD9E8D57
        counter = [b >> 32 ^ counter[1] ^ key[0], b & low, a >> 32 ^ counter[3] ^ key[1], a & low]
        key = [key[0] + 0x9E3779B9 & low, key[1] + 0xBB67AE85 & low]
    return np.array(counter, "u4")


def test_random_numbers(rvv):
    words, (uniform, normal) = np.zeros((4, 1024), "u4"), np.zeros((2, 1024), "f4")
    rvv(random_numbers, 1, words, uniform, normal, np.int64(0x123456789))
    assert_array_equal(words, philox(0x123456789, 1024))
    u1, u2 = np.maximum(words[:2].view("i4"), ~words[:2].view("i4")) / 2**31
    assert_allclose(uniform, u1, rtol=1e-6)
    assert_allclose(normal, np.sqrt(-2 * np.log(u1)) * np.cos(2 * np.pi * u2), atol=1e-4)
