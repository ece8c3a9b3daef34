"""Copies between the host and the device and within the device, and fills.

A copy between the two sides converts on the host and moves plain bytes, so it runs no kernel
unless the device's side has gaps.
"""

import warnings
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from .. import fallback, graphs, layout, operators, runtime
from ..dispatch import kernel, require
from ..waiting import wait_for_current_stream
from . import float8
from .calling import Operand

# Any dtype moves as the one of these that has its size.
_CARRIERS = {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64, 16: torch.complex128}
# Reading gaps along with the elements is faster than a kernel, up to this many times the bytes.
_WORTHWHILE_SPAN = 64


def _have_same_meaning(a: Tensor, b: Tensor) -> bool:
    return bool((a.dtype, a.is_conj(), a.is_neg()) == (b.dtype, b.is_conj(), b.is_neg()))


def _have_same_bytes(a: Tensor, b: Tensor) -> bool:
    """Whether one memcpy copies one tensor to the other."""
    return _have_same_meaning(a, b) and layout.have_same_layout(a, b) and layout.is_dense(a)


def _as_stored(tensor: Tensor) -> Tensor:
    """A view without the flags that conjugate or negate the elements as they are read."""
    tensor = tensor.conj() if tensor.is_conj() else tensor
    return tensor._neg_view() if tensor.is_neg() else tensor


def _as_bits(tensor: Tensor) -> Tensor:
    return _as_stored(tensor).view(_CARRIERS[tensor.itemsize])


def _with_flags_of(model: Tensor, fresh: Tensor) -> Tensor:
    torch._C._set_conj(fresh, model.is_conj())
    torch._C._set_neg(fresh, model.is_neg())
    return fresh


def _pieces(*tensors: Tensor) -> Iterator[tuple[Tensor, ...]]:
    """Cuts tensors of one shape to the library's limits, since a copy cannot fall back."""
    first = tensors[0]
    if first.dim() > operators.MAX_RANK:
        parts = [tensor.unbind(first.shape.index(min(first.shape))) for tensor in tensors]
    elif first.numel() > operators.MAX_ELEMENTS:
        parts = [tensor.chunk(2, first.shape.index(max(first.shape))) for tensor in tensors]
    else:
        yield tensors
        return
    for piece in zip(*parts):
        yield from _pieces(*piece)


def _run_copy(destination: Tensor, source: Tensor) -> None:
    for to, origin in _pieces(destination, source.expand_as(destination)):
        operators.find("copy").run(source=origin, destination=to)


def _transfer(destination: Tensor, source: Tensor, may_defer: bool = False) -> None:
    """Moves the bytes of the tensors' span between the host and the device."""
    size = layout.span(source) * source.itemsize
    if may_defer:
        runtime.copy_bytes(destination.data_ptr(), source.data_ptr(), size)
        return
    # The copy itself could wait for the stream, but Ctrl-C would not end that.
    wait_for_current_stream()
    runtime.copy_bytes(destination.data_ptr(), source.data_ptr(), size)
    runtime.check(runtime.cuda.cudaStreamSynchronize(runtime.current_raw_stream()))


def _host_twin(tensor: Tensor) -> Tensor:
    """A CPU copy that has the same strides, and the same bytes in its gaps."""
    twin = torch.empty_strided(tensor.shape, tensor.stride(), dtype=tensor.dtype, device="cpu")
    _transfer(twin, tensor)
    return _with_flags_of(tensor, twin)


def _download(destination: Tensor, source: Tensor, non_blocking: bool) -> None:
    if destination.is_cpu and _have_same_bytes(destination, source):
        _transfer(destination, source, non_blocking and destination.is_pinned())
        return
    if layout.span(source) > _WORTHWHILE_SPAN * source.numel():
        source = source.clone()
    destination.copy_(_host_twin(source))


def _upload(destination: Tensor, source: Tensor, non_blocking: bool) -> None:
    if _have_same_bytes(destination, source):
        _transfer(destination, source, non_blocking and source.is_pinned())
        return
    # A source that broadcasts is repeated on the device.
    is_whole = source.numel() == destination.numel()
    staged = torch.empty_like(
        destination if is_whole else source, dtype=destination.dtype, device="cpu"
    )
    _with_flags_of(destination, staged).copy_(source)
    if _have_same_bytes(destination, staged):
        _transfer(destination, staged)
        return
    try:
        _run_copy(_as_bits(destination), _as_bits(staged).to(runtime.current()))
    except operators.InvalidArgument:
        # The library writes to no tensor whose elements may overlap, such as one from `unfold`.
        _transfer(destination, _host_twin(destination).copy_(staged))


def _convert_on_device(destination: Tensor, source: Tensor) -> None:
    if source.is_complex() and not destination.is_complex() and destination.dtype != torch.bool:
        warnings.warn("Casting complex values to real discards the imaginary part", stacklevel=4)
    stored = _as_stored(destination)
    _run_copy(stored, _as_stored(source))
    if source.is_neg() != destination.is_neg() and stored.dtype != torch.bool:
        stored.neg_()
    if source.is_conj() != destination.is_conj():
        stored.conj_physical_()


def _copy_on_device(destination: Tensor, source: Tensor) -> None:
    source = layout.safe_to_read(source, destination)
    if _have_same_bytes(destination, source):
        if destination.data_ptr() != source.data_ptr():
            runtime.copy_bytes(destination.data_ptr(), source.data_ptr(), source.nbytes)
    elif _have_same_meaning(destination, source):
        _run_copy(_as_bits(destination), _as_bits(source))
    elif {destination.dtype, source.dtype} <= operators.DTYPE_NUMBERS.keys():
        _convert_on_device(destination, source)
    elif source.dtype in float8.DTYPES:
        destination.copy_(float8.decode(source))
    elif destination.dtype in float8.DTYPES:
        destination.copy_(float8.encode(source, destination.dtype))
    else:
        fallback.report("aten::copy_", f"no kernel converts {source.dtype} to {destination.dtype}")
        _upload(destination, _host_twin(source), False)


@kernel("copy_")
def copy(destination: Tensor, source: Operand, non_blocking: bool = False) -> Tensor:
    if not isinstance(source, Tensor):
        return destination.fill_(source)
    if source._is_zerotensor():
        return destination.zero_()
    if source.shape != destination.shape:
        source.expand(destination.shape)  # Raises unless it broadcasts.
    layout.check_writable(destination)
    if destination.numel() == 0:
        return destination

    if source.device == destination.device:
        _copy_on_device(destination, source)
    elif source.device == runtime.current():
        _download(destination, source, non_blocking)
    elif source.is_cpu and graphs.is_capturing() and not source.is_pinned():
        _copy_on_device(destination, graphs.keep_constant(source))
    else:
        _upload(destination, source.cpu(), non_blocking)
    return destination


@kernel("_local_scalar_dense")
def item(tensor: Tensor) -> Any:
    return tensor.cpu().item()


@kernel("fill_.Scalar", "fill_.Tensor")
def fill(tensor: Tensor, value: Operand) -> Tensor:
    require(
        tensor.device == runtime.current() and (not isinstance(value, Tensor) or value.dim() == 0)
    )
    # Unlike other writes, a fill may go to an expanded tensor.
    sizes = [
        min(size, 1) if stride == 0 else size for size, stride in zip(tensor.shape, tensor.stride())
    ]
    target = tensor.as_strided(sizes, tensor.stride())
    if isinstance(value, Tensor) and not value.is_cpu:
        target.copy_(value.clone() if layout.may_overlap(value, target) else value)
    else:
        # The CPU converts the value, and refuses one that overflows unless it fills one element.
        sample = torch.empty(1 if tensor.numel() == 1 else 2, dtype=tensor.dtype, device="cpu")
        _fill_with(target, sample.fill_(value)[:1])
    return tensor


def _fill_with(tensor: Tensor, element: Tensor) -> None:
    first, *others = element.view(torch.uint8).tolist()
    if layout.is_dense(tensor) and all(byte == first for byte in others):
        runtime.set_bytes(tensor.data_ptr(), first, tensor.nbytes)
        return
    for (piece,) in _pieces(_as_bits(tensor)):
        operators.find("fill").run(value=_as_bits(element).item(), out=piece)


@kernel("zero_")
def zero(tensor: Tensor) -> Tensor:
    if not layout.is_dense(tensor):
        return fill(tensor, 0)
    runtime.set_bytes(tensor.data_ptr(), 0, tensor.nbytes)
    return tensor
