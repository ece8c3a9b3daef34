"""Seeded dropout, whose mask is checked against Philox on the CPU."""

import numpy as np
import pytest
import torch
import torch_vortex  # noqa: F401
import triton
import triton.language as tl


@triton.jit
def dropout(source, result, count, rate, seed, BLOCK: tl.constexpr):
    index = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    x = tl.load(source + index, index < count)
    is_kept = tl.rand(seed, index) > rate
    tl.store(result + index, tl.where(is_kept, x / (1 - rate), 0.0), index < count)


def philox_uniform(seed, count):
    """The first word of Philox 4x32-10 for the counters 0 to count - 1, folded into [0, 1)."""
    word = 2**32
    zeros = np.zeros(count, np.uint64)
    state = [np.arange(count, dtype=np.uint64), zeros, zeros, zeros]
    keys = [seed % word, seed // word]
    for _ in range(10):
        high0, low0 = divmod(state[0] * 0xD2511F53, word)
        high2, low2 = divmod(state[2] * 0xCD9E8D57, word)
        state = [high2 ^ state[1] ^ keys[0], low2, high0 ^ state[3] ^ keys[1], low0]
        keys = [(keys[0] + 0x9E3779B9) % word, (keys[1] + 0xBB67AE85) % word]
    signed = state[0].astype(np.int32)
    return torch.from_numpy(np.where(signed < 0, ~signed, signed) / 2**31)


@pytest.mark.parametrize(("count", "seed"), [(7, 123), (10_001, 123), (4096, 2**40 + 5)])
def test_dropout(count, seed):
    rate = 0.3
    x = torch.randn(count)
    result = torch.empty(count, device="vortex")
    dropout[(triton.cdiv(count, 256),)](x.to("vortex"), result, count, rate, seed, 256)
    expected = x / (1 - rate) * (philox_uniform(seed, count) > rate)
    torch.testing.assert_close(result.cpu(), expected)
