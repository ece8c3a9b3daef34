"""Questions about where a tensor's elements lie in memory."""

from collections.abc import Sequence

import torch
from torch import Tensor

_UNSUPPORTED = "unsupported operation: "
_REMEDY = " Please clone() the tensor before performing the operation."


def span(tensor: Tensor) -> int:
    """The number of elements from a tensor's first to its last, gaps included."""
    if tensor.numel() == 0:
        return 0
    return 1 + sum((size - 1) * stride for size, stride in zip(tensor.shape, tensor.stride()))


def _steps(tensor: Tensor) -> list[tuple[int, int]]:
    """The stride and size of each dimension that has more than one element."""
    return [(stride, size) for stride, size in zip(tensor.stride(), tensor.shape) if size > 1]


def is_dense(tensor: Tensor) -> bool:
    """Whether some order of its dimensions makes it contiguous."""
    if tensor.is_contiguous():
        return True
    expected = 1
    for stride, size in sorted(_steps(tensor)):
        if stride != expected:
            return False
        expected *= size
    return True


def _goes_outside(axis: int, other: int, shape: Sequence[int], views: list[Tensor]) -> bool | None:
    """Whether `axis` is the slower of the two, by the first view that can tell."""
    for view in views:
        own, others = view.stride(axis), view.stride(other)
        if own and others and (own != others or shape[axis] > shape[other]):
            return bool(own >= others)
    return None


def result_strides(shape: Sequence[int], operands: Sequence[Tensor]) -> list[int]:
    """Dense strides for an element-wise result, in the order of the operands' own."""
    fastest_first = list(reversed(range(len(shape))))
    if not all(x.is_contiguous() for x in operands):
        views = [x.expand(shape) for x in operands]
        # An insertion sort, since broadcasting leaves some pairs of axes without an order.
        for start in range(1, len(shape)):
            place = start
            for earlier in reversed(range(start)):
                pair = fastest_first[earlier], fastest_first[place]
                must_swap = _goes_outside(*pair, shape, views)
                if must_swap:
                    fastest_first[place], fastest_first[earlier] = pair
                    place = earlier
                elif must_swap is not None:
                    break

    strides, step = [0] * len(shape), 1
    for axis in fastest_first:
        strides[axis] = step
        step *= max(shape[axis], 1)
    return strides


def have_same_layout(a: Tensor, b: Tensor) -> bool:
    return bool(a.shape == b.shape and (a.stride() == b.stride() or _steps(a) == _steps(b)))


def is_same_view(a: Tensor, b: Tensor) -> bool:
    return a.data_ptr() == b.data_ptr() and a.itemsize == b.itemsize and have_same_layout(a, b)


def may_overlap(a: Tensor, b: Tensor) -> bool:
    if not torch._C._is_alias_of(a, b):
        return False
    a_end = a.data_ptr() + span(a) * a.itemsize
    b_end = b.data_ptr() + span(b) * b.itemsize
    return bool(max(a.data_ptr(), b.data_ptr()) < min(a_end, b_end))


def check_writable(destination: Tensor) -> None:
    if not destination.is_contiguous() and any(stride == 0 for stride, _ in _steps(destination)):
        raise RuntimeError(
            f"{_UNSUPPORTED}more than one element of the written-to tensor refers to a single "
            f"memory location.{_REMEDY}"
        )


def _extent(tensor: Tensor) -> tuple[int, int, tuple[int, ...]]:
    return tensor.data_ptr(), tensor.nbytes, tensor.stride()


def safe_to_read(source: Tensor, destination: Tensor) -> Tensor:
    """The source of an element-wise write, or a copy if the write could change it too early.

    PyTorch refuses the overlaps that it can prove, and so does this.
    """
    if source is destination or not may_overlap(source, destination):
        return source
    if is_same_view(source, destination):
        return source
    if is_dense(source) and is_dense(destination) and _extent(source) != _extent(destination):
        raise RuntimeError(
            f"{_UNSUPPORTED}some elements of the input tensor and the written-to tensor refer to a "
            f"single memory location.{_REMEDY}"
        )
    return source.clone()
