"""The sliding windows of convolution and pooling, over the trailing dimensions of a tensor."""

import dataclasses
import itertools
from collections.abc import Sequence

import torch
from torch import Tensor


def per_dimension(values: Sequence[int], rank: int) -> list[int]:
    """PyTorch lets one number stand for all dimensions."""
    return list(values) * rank if len(values) == 1 else list(values)


@dataclasses.dataclass
class Windows:
    image: Sequence[int]  # The sizes that the windows slide over, before padding.
    counts: Sequence[int]  # How many windows there are along each dimension.
    size: Sequence[int]
    stride: Sequence[int]
    padding: Sequence[int]
    dilation: Sequence[int]

    def _padded(self, model: Tensor, leading: Sequence[int], value: float) -> tuple[Tensor, Tensor]:
        """A filled tensor that every window fits in, and the view of it that is the image."""
        sizes = [
            max(image + padding, (count - 1) * stride + (size - 1) * dilation + 1)
            for image, count, size, stride, padding, dilation in zip(*dataclasses.astuple(self))
        ]
        whole = model.new_full([*leading, *sizes], value)
        inside = [slice(start, start + size) for start, size in zip(self.padding, self.image)]
        return whole, whole[(..., *inside)]

    def _view(self, padded: Tensor) -> Tensor:
        rank = len(self.size)
        steps = padded.stride()[-rank:]
        within = [step * dilation for step, dilation in zip(steps, self.dilation)]
        between = [step * stride for step, stride in zip(steps, self.stride)]
        return padded.as_strided(
            [*padded.shape[:-rank], *self.size, *self.counts],
            [*padded.stride()[:-rank], *within, *between],
        )

    def cut(self, x: Tensor, padding_value: float = 0) -> Tensor:
        """From [..., *image] to [..., *size, *counts]."""
        whole, inside = self._padded(x, x.shape[: -len(self.size)], padding_value)
        inside.copy_(x)
        return self._view(whole)

    def add_up(self, windows: Tensor) -> Tensor:
        """From [..., *size, *counts] to [..., *image]: the gradient of `cut`."""
        rank = len(self.size)
        whole, inside = self._padded(windows, windows.shape[: -2 * rank], 0)
        places = self._view(whole)
        # Windows overlap, but their elements at one position never do.
        for position in itertools.product(*map(range, self.size)):
            at = (..., *position, *[slice(None)] * rank)
            places[at].add_(windows[at])
        return inside.clone(memory_format=torch.contiguous_format)
