"""Fused attention, with a running softmax over tiles of keys."""

import pytest
import torch
import torch_vortex  # noqa: F401
import triton
import triton.language as tl

TILE = 32


@triton.jit
def attend(
    Q, K, V, Out, length, scale, WIDTH: tl.constexpr, TILE: tl.constexpr, CAUSAL: tl.constexpr
):
    head = tl.program_id(1) * length * WIDTH + tl.arange(0, WIDTH)[None, :]
    query = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    q = tl.load(Q + head + query * WIDTH, query < length, other=0.0)
    highest = tl.full((TILE, 1), -float("inf"), tl.float32)
    total = tl.zeros((TILE, 1), tl.float32)
    mixed = tl.zeros((TILE, WIDTH), tl.float32)

    for start in range(0, (tl.program_id(0) + 1) * TILE if CAUSAL else length, TILE):
        key = start + tl.arange(0, TILE)
        k = tl.load(K + head + key[:, None] * WIDTH, key[:, None] < length, other=0.0)
        v = tl.load(V + head + key[:, None] * WIDTH, key[:, None] < length, other=0.0)
        is_seen = key[None, :] <= query if CAUSAL else key[None, :] < length
        scores = tl.where(is_seen, tl.dot(q, k.T) * scale, -float("inf"))
        new_highest = tl.maximum(highest, tl.max(scores, 1, keep_dims=True))
        decay = tl.exp(highest - new_highest)
        weights = tl.exp(scores - new_highest)
        total = total * decay + tl.sum(weights, 1, keep_dims=True)
        mixed = tl.dot(weights.to(v.dtype), v, mixed * decay)
        highest = new_highest
    tl.store(Out + head + query * WIDTH, mixed / total, query < length)


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.float16, 2e-3)])
@pytest.mark.parametrize(("length", "width", "is_causal"), [(77, 32, True), (45, 64, False)])
def test_attention(length, width, is_causal, dtype, tolerance):
    heads = 3
    inputs = [torch.randn(heads, length, width).to(dtype) for _ in "qkv"]
    result = torch.empty(heads, length, width, dtype=dtype, device="vortex")
    attend[(triton.cdiv(length, TILE), heads)](
        *(x.to("vortex") for x in inputs), result, length, width**-0.5, width, TILE, is_causal
    )
    expected = torch.nn.functional.scaled_dot_product_attention(
        *(x.float() for x in inputs), is_causal=is_causal
    )
    torch.testing.assert_close(result.cpu().float(), expected, atol=tolerance, rtol=0)
