"""Launches Triton kernels, of which those with a BUG comment are at fault."""

import torch
import torch_vortex  # noqa: F401
import triton
import triton.language as tl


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


x = torch.zeros(5).to("vortex")
# Far fewer elements than threads, so most loads are repeats whose values go unused.
add_one[(1,)](x, 5, BLOCK=8)
print(x.cpu().tolist())
forget_mask[(1,)](x, BLOCK=8)
forget_atomic[(4,)](x)
forget_clear[(1,)](torch.empty(1, device="vortex"))
torch.vortex.synchronize()
