"""Launches Triton kernels, of which those with a BUG comment are at fault."""

import torch
import torch_vortex  # noqa: F401
import triton
import triton.language as tl
from triton.language.extra import libdevice


@triton.jit
def add_one(x, count, BLOCK: tl.constexpr):
    index = tl.arange(0, BLOCK)
    tl.store(x + index, tl.load(x + index, index < count) + 1, index < count)


@triton.jit
def forget_mask(x, BLOCK: tl.constexpr):
    tl.store(x + tl.arange(0, BLOCK), 1.0)  # BUG: out-of-bounds


@triton.jit
def forget_atomic(total):
    tl.store(total, tl.load(total) + 1)  # BUG: data-race


@triton.jit
def forget_clear(total):
    tl.atomic_add(total, 1.0)  # BUG: uninitialised-read


@triton.jit
def forget_other(x, largest, count, BLOCK: tl.constexpr):
    index = tl.arange(0, BLOCK)
    values = tl.load(x + index, index < count)  # BUG: uninitialised-read
    tl.store(largest, tl.max(values))


@triton.jit
def ignore_masked(x, total, count, BLOCK: tl.constexpr):
    index = tl.arange(0, BLOCK)
    values = libdevice.tan(tl.load(x + index, index < count))
    tl.store(total, tl.sum(tl.where(index < count, values, 0.0)))


@triton.jit
def sum_integers(x, total, count, BLOCK: tl.constexpr):
    index = tl.arange(0, BLOCK)
    tl.store(total, tl.sum(tl.load(x + index, index < count, other=0)))


x = torch.zeros(5).to("vortex")
# Far fewer elements than threads, so most loads are repeats whose values go unused.
add_one[(1,)](x, 5, BLOCK=8)
print(x.cpu().tolist())
forget_mask[(1,)](x, BLOCK=8)
forget_atomic[(4,)](x)
forget_clear[(1,)](torch.empty(1, device="vortex"))
result = torch.empty(1, device="vortex")
forget_other[(1,)](x, result, 5, BLOCK=128)
ignore_masked[(1,)](x, result, 5, BLOCK=128)
sum_integers[(1,)](x.view(torch.int32), result.view(torch.int32), 5, BLOCK=128)
torch.vortex.synchronize()
