"""The sliding windows of convolution and pooling, over [batch, channels, *image]."""

import dataclasses
from collections.abc import Sequence

from torch import Tensor

from .. import operators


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

    def run(self, name: str, /, **arguments: object) -> None:
        """Runs one of the library's operators that take sliding windows."""
        operators.find(name).run(
            stride=self.stride, padding=self.padding, dilation=self.dilation, **arguments
        )

    def _is_image_itself(self) -> bool:
        are_points = all(n == 1 for n in (*self.size, *self.stride)) and not any(self.padding)
        return are_points and list(self.counts) == list(self.image)

    def cut(self, images: Tensor) -> Tensor:
        """To [batch, channels, *size, *counts], with zeros for padding. It may be a view."""
        shape = [*images.shape[:2], *self.size, *self.counts]
        if self._is_image_itself():
            return images.view(shape)
        windows = images.new_empty(shape)
        self.run("unfold", images=images, windows=windows)
        return windows

    def add_up(self, windows: Tensor) -> Tensor:
        """The gradient of `cut`. It may be a view too."""
        shape = [*windows.shape[:2], *self.image]
        if self._is_image_itself():
            return windows.view(shape)
        images = windows.new_empty(shape)
        self.run("fold", windows=windows, images=images)
        return images
