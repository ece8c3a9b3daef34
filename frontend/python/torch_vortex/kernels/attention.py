"""The fused operators that PyTorch's transformer modules call for inference."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from ..dispatch import kernel

_KEY_PADDING_MASK = 1


@kernel("_nested_tensor_from_mask_left_aligned")
def may_become_nested(x: Tensor, mask: Tensor) -> bool:
    """nn.TransformerEncoder asks this before it makes a nested tensor, which the device lacks."""
    return False


@kernel("_native_multi_head_attention")
def attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    width: int,
    heads: int,
    in_weight: Tensor,
    in_bias: Tensor,
    out_weight: Tensor,
    out_bias: Tensor,
    mask: Tensor | None = None,
    needs_weights: bool = True,
    averages_weights: bool = True,
    mask_type: int | None = None,
) -> tuple[Tensor, Tensor | None]:
    query, key, value = (
        F.linear(x, weight, bias).unflatten(2, (heads, width // heads)).transpose(1, 2)
        for x, weight, bias in zip((query, key, value), in_weight.chunk(3), in_bias.chunk(3))
    )
    scores = (query / math.sqrt(width // heads)) @ key.mT
    if mask is not None:
        mask = mask[:, None, None] if mask_type == _KEY_PADDING_MASK else mask
        scores = (
            scores.masked_fill_(mask, -math.inf) if mask.dtype == torch.bool else scores.add_(mask)
        )
    weights = scores.softmax(-1)
    result = F.linear((weights @ value).transpose(1, 2).flatten(2), out_weight, out_bias)
    if not needs_weights:
        return result, None
    return result, weights.mean(1) if averages_weights else weights


@kernel("_transformer_encoder_layer_fwd")
def encoder_layer(
    x: Tensor,
    width: int,
    heads: int,
    in_weight: Tensor,
    in_bias: Tensor,
    out_weight: Tensor,
    out_bias: Tensor,
    uses_gelu: bool,
    normalises_first: bool,
    epsilon: float,
    norm1_weight: Tensor,
    norm1_bias: Tensor,
    norm2_weight: Tensor,
    norm2_bias: Tensor,
    linear1_weight: Tensor,
    linear1_bias: Tensor,
    linear2_weight: Tensor,
    linear2_bias: Tensor,
    mask: Tensor | None = None,
    mask_type: int | None = None,
) -> Tensor:
    def attend(x: Tensor) -> Tensor:
        projections = (in_weight, in_bias, out_weight, out_bias)
        return attention(x, x, x, width, heads, *projections, mask, False, False, mask_type)[0]

    def feed_forward(x: Tensor) -> Tensor:
        hidden = F.linear(x, linear1_weight, linear1_bias)
        return F.linear(
            F.gelu(hidden) if uses_gelu else hidden.relu_(), linear2_weight, linear2_bias
        )

    blocks = ((attend, norm1_weight, norm1_bias), (feed_forward, norm2_weight, norm2_bias))
    for block, weight, bias in blocks:
        if normalises_first:
            x = x + block(F.layer_norm(x, [width], weight, bias, epsilon))
        else:
            x = F.layer_norm(x + block(x), [width], weight, bias, epsilon)
    return x
