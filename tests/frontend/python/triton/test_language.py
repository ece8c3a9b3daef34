"""The parts of the language that lean on PTX, warps or the layout of arguments."""

import pytest
import torch
import torch_vortex  # noqa: F401
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor


@triton.jit
def apply(FUNCTION: tl.constexpr, source, result, SIZE: tl.constexpr):
    index = tl.program_id(0) * SIZE + tl.arange(0, SIZE)
    tl.store(result + index, FUNCTION(tl.load(source + index)))


def applied(function, x, dtype=None, size=512):
    result = torch.empty_like(x, dtype=dtype, device="vortex")
    apply[(len(x) // size,)](function, x.to("vortex"), result, size)
    return result.cpu()


@triton.jit
def unchanged(x):
    return x


@pytest.mark.parametrize("dtype", [torch.int32, torch.int64, torch.float32])
@pytest.mark.parametrize(
    ("function", "reference"),
    [
        (tl.cumsum, lambda x: x.cumsum(0)),
        (tl.sort, lambda x: x.sort().values),
        (tl.sum, torch.sum),
        (tl.min, torch.min),
    ],
)
def test_across_warps(function, reference, dtype):
    x = torch.randint(-1000, 1000, (256,)).to(dtype)
    assert (applied(function, x, size=256) == reference(x)).all()


@pytest.mark.parametrize("dtype", [torch.float8_e4m3fn, torch.float8_e5m2])
def test_float8_converts_as_in_torch(dtype):
    halves = torch.arange(-(2**15), 2**15).short().view(torch.float16)
    halves = halves.where(halves.abs() <= torch.finfo(dtype).max, 0)
    rounded = halves.to(dtype)
    assert torch.equal(applied(unchanged, halves, dtype).view(torch.int8), rounded.view(torch.int8))
    assert torch.equal(applied(unchanged, rounded, torch.float32), rounded.float())


@triton.jit
def rotate(x):
    text: tl.constexpr = "shf.l.wrap.b32 $0, $1, $1, 8;"
    return tl.inline_asm_elementwise(text, "=r,r", [x], tl.int32, is_pure=True, pack=1)


def test_inline_ptx():
    x = torch.arange(512, dtype=torch.int32) + 0x12000000
    assert torch.equal(applied(rotate, x), (x << 8) | 0x12)


@triton.jit
def combine(OPERATION: tl.constexpr, values, cells):
    index = tl.program_id(0) * 64 + tl.arange(0, 64)
    getattr(tl, OPERATION)(cells + index % 7, tl.load(values + index))


@pytest.mark.parametrize(
    ("operation", "reduction", "dtype"),
    [
        ("atomic_add", "sum", torch.float16),
        ("atomic_add", "sum", torch.bfloat16),
        ("atomic_add", "sum", torch.float64),
        ("atomic_max", "amax", torch.float32),
        ("atomic_min", "amin", torch.int64),
    ],
)
def test_atomics(operation, reduction, dtype):
    values = torch.randint(-3, 4, (640,)).to(dtype)
    cells = torch.zeros(7, dtype=dtype)
    expected = cells.scatter_reduce(0, torch.arange(640) % 7, values, reduction)
    cells = cells.to("vortex")
    combine[(10,)](operation, values.to("vortex"), cells)
    assert torch.equal(cells.cpu(), expected)


@triton.jit
def echo(
    result, flag, byte: tl.int8, half: tl.float16, brain: tl.bfloat16, nested, wide: tl.float64
):
    values = (flag, byte, half, brain, nested[0], nested[1][0], nested[1][1], wide)
    for index in tl.static_range(len(values)):
        tl.store(result + index, values[index])


def test_scalars_and_tuples():
    result = torch.empty(8, dtype=torch.float64, device="vortex")
    echo[(1,)](result, True, -5, 1e6, -1.5, (2**40, (1, 1e300)), 0.1)
    assert result.tolist() == [1, -5, float("inf"), -1.5, 2**40, 1, float("inf"), 0.1]


@triton.jit
def double_tiles(source, result, rows, columns):
    destination = tl.make_tensor_descriptor(result, [rows, columns], [columns, 1], [16, 16])
    corner = [tl.program_id(0) * 16, tl.program_id(1) * 16]
    destination.store(corner, source.load(corner) * 2 + source.shape[0])


def test_tensor_descriptors_from_host_and_device():
    x = torch.randn(21, 36)
    result = torch.empty_like(x, device="vortex")
    double_tiles[(2, 3)](TensorDescriptor.from_tensor(x.to("vortex"), [16, 16]), result, 21, 36)
    assert torch.equal(result.cpu(), x * 2 + 21)
