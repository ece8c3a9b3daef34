"""Tiled matrix products."""

import pytest
import torch
import torch_vortex  # noqa: F401
import triton
import triton.language as tl

TILE = 32
RAGGED = (70, 45, 99)


@triton.jit
def multiply(A, B, C, m, n, k, b_strides, TILE: tl.constexpr, PRECISION: tl.constexpr):
    row = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    column = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros((TILE, TILE), C.dtype.element_ty)
    for start in range(0, k, TILE):
        step = start + tl.arange(0, TILE)
        a = tl.load(A + row * k + step[None, :], (row < m) & (step[None, :] < k), other=0.0)
        places = step[:, None] * b_strides[0] + column * b_strides[1]
        b = tl.load(B + places, (step[:, None] < k) & (column < n), other=0.0)
        total = tl.dot(a, b, total, input_precision=PRECISION, out_dtype=total.dtype)
    tl.store(C + row * n + column, total, (row < m) & (column < n))


def product(a, b, dtype=torch.float32, precision=None, **options):
    (m, k), n = a.shape, b.shape[1]
    a, b = a.to("vortex"), b.to("vortex")
    c = torch.empty(m, n, dtype=dtype, device="vortex")
    grid = (triton.cdiv(m, TILE), triton.cdiv(n, TILE))
    multiply[grid](a, b, c, m, n, k, b.stride(), TILE, precision, **options)
    return c.cpu()


def check(shape, dtype, **settings):
    m, n, k = shape
    a, b = torch.randn(m, k).to(dtype), torch.randn(k, n).to(dtype)
    torch.testing.assert_close(product(a, b, **settings), a.float() @ b.float(), atol=1e-4, rtol=0)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16])
@pytest.mark.parametrize("shape", [(1, 1, 1), RAGGED, (48, 80, 112)])
def test_shapes(shape, dtype):
    check(shape, dtype)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float8_e4m3fn, torch.float8_e5m2])
def test_other_floats(dtype):
    check(RAGGED, dtype)


@pytest.mark.parametrize("precision", ["ieee", "tf32", "tf32x3"])
def test_every_precision_is_full(precision):
    check(RAGGED, torch.float32, precision=precision)


def test_stages_take_shared_memory_as_on_a_gpu():
    with pytest.raises(triton.OutOfResources, match="shared memory"):
        check((32, 32, 32), torch.float32, num_stages=24)


def test_transposed_operand():
    a, b = torch.randn(40, 64).half(), torch.randn(48, 64).half().T
    torch.testing.assert_close(product(a, b), a.float() @ b.float())


def test_doubles():
    a, b = torch.randn(40, 50).double(), torch.randn(50, 33).double()
    torch.testing.assert_close(product(a, b, torch.float64), a @ b, atol=1e-12, rtol=0)


def test_integers():
    a, b = (torch.randint(-128, 128, shape, dtype=torch.int8) for shape in [(40, 70), (70, 33)])
    assert torch.equal(product(a, b, torch.int32), a.int() @ b.int())
