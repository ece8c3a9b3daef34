"""A fused softmax, with one program for each row."""

import pytest
import torch
import torch_vortex  # noqa: F401
import triton
import triton.language as tl


@triton.jit
def softmax_rows(source, result, row_stride, columns, BLOCK: tl.constexpr):
    row = tl.program_id(0)
    column = tl.arange(0, BLOCK)
    inside = column < columns
    x = tl.load(source + row * row_stride + column, inside, other=-float("inf")).to(tl.float32)
    weights = tl.exp(x - tl.max(x))
    tl.store(result + row * columns + column, weights / tl.sum(weights), inside)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (37, 781), (64, 128)])
def test_softmax(rows, columns, dtype):
    padded = (10 * torch.randn(rows, columns + 3)).to(dtype)
    result = torch.empty(rows, columns, dtype=dtype, device="vortex")
    block = triton.next_power_of_2(columns)
    softmax_rows[(rows,)](padded.to("vortex"), result, columns + 3, columns, block)
    torch.testing.assert_close(result.cpu(), padded[:, :columns].softmax(1))
