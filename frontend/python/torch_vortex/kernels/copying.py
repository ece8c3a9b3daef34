"""Copies between the host and the device, and within the device.

A copy between the two sides converts on the host and moves plain bytes, so it runs no kernel
unless the device's side has gaps.
"""

from typing import Any

import torch
from torch import Tensor

from .. import layout, runtime
from ..dispatch import kernel
from ..waiting import wait_for_current_stream


def _have_same_bytes(a: Tensor, b: Tensor) -> bool:
    """Whether one memcpy copies one tensor to the other."""
    return (
        a.dtype == b.dtype
        and (a.is_conj(), a.is_neg()) == (b.is_conj(), b.is_neg())
        and layout.have_same_layout(a, b)
        and layout.is_dense(a)
    )


def _host_twin(tensor: Tensor) -> Tensor:
    """An uninitialised CPU tensor whose bytes, gaps included, mean what the tensor's do."""
    twin = torch.empty_strided(tensor.shape, tensor.stride(), dtype=tensor.dtype)
    torch._C._set_conj(twin, tensor.is_conj())
    torch._C._set_neg(twin, tensor.is_neg())
    return twin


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


def _download(destination: Tensor, source: Tensor, non_blocking: bool) -> None:
    if _have_same_bytes(destination, source):
        _transfer(destination, source, non_blocking and destination.is_pinned())
        return
    twin = _host_twin(source)
    _transfer(twin, source)
    destination.copy_(twin)


def _upload(destination: Tensor, source: Tensor, non_blocking: bool) -> None:
    if _have_same_bytes(destination, source):
        _transfer(destination, source, non_blocking and source.is_pinned())
        return
    twin = _host_twin(destination)
    if not layout.is_dense(destination):
        _transfer(twin, destination)
    _transfer(destination, twin.copy_(source))


def _copy_on_device(destination: Tensor, source: Tensor) -> None:
    source = layout.safe_to_read(source, destination)
    if not _have_same_bytes(destination, source):
        _upload(destination, source.cpu(), False)
    elif destination.data_ptr() != source.data_ptr():
        runtime.copy_bytes(destination.data_ptr(), source.data_ptr(), source.nbytes)


@kernel("copy_")
def copy(destination: Tensor, source: Any, non_blocking: bool = False) -> Tensor:
    if not isinstance(source, Tensor):
        source = torch.tensor(source, dtype=destination.dtype)
    if source._is_zerotensor():
        return destination.zero_()
    if source.shape != destination.shape:
        source.expand(destination.shape)  # Raises unless it broadcasts.
    layout.check_writable(destination)
    if destination.numel() == 0:
        return destination

    if source.device == destination.device:
        _copy_on_device(destination, source)
    elif source.device == runtime.DEVICE:
        _download(destination, source, non_blocking) if destination.is_cpu else destination.copy_(
            source.cpu()
        )
    else:
        _upload(destination, source.cpu(), non_blocking)
    return destination


@kernel("_local_scalar_dense")
def item(tensor: Tensor) -> Any:
    return tensor.cpu().item()
