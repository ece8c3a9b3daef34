"""Waits for the device in a way that Ctrl-C can end, and finishes its work at exit.

Python runs signal handlers only between the main thread's own steps. So the main thread leaves
CUDA's blocking call to a helper thread, and waits on a lock, which signals do interrupt. The
kernel goes on, as on a GPU, and an interactive session keeps its tensors.
"""

import atexit
import ctypes
import functools
import os
import queue
import sys
import threading
from collections.abc import Callable

import torch
from vxcc.libvortex import cudaErrorNotReady

from .runtime import DEVICES, check, cuda, current_index, current_raw_stream

_QUERIES = {
    "cudaStreamSynchronize": cuda.cudaStreamQuery,
    "cudaEventSynchronize": cuda.cudaEventQuery,
}
_INTERRUPT_SECONDS = 0.05
_unfinished: set["_Call"] = set()


class _Call:
    """A blocking call on the helper thread, for one device."""

    def __init__(self, function: Callable[[], int], index: int) -> None:
        self.function = function
        self.index = index
        self.error = 0
        _unfinished.add(self)
        self.running = threading.Lock()
        self.running.acquire()
        _helper(os.getpid()).put(self)

    def wait(self, seconds: float = -1) -> bool:
        return self.running.acquire(timeout=seconds)


def _serve(calls: "queue.SimpleQueue[_Call]") -> None:
    while True:
        call = calls.get()
        call.error = cuda.cudaSetDevice(call.index) or call.function()
        _unfinished.discard(call)
        call.running.release()


@functools.cache
def _helper(process: int) -> "queue.SimpleQueue[_Call]":
    """Starts the helper, once in each process: a fork does not copy threads."""
    calls: queue.SimpleQueue[_Call] = queue.SimpleQueue()
    threading.Thread(target=_serve, args=[calls], name="vortex-wait", daemon=True).start()
    return calls


def _block(function: Callable[[], int]) -> int:
    if threading.current_thread() is not threading.main_thread() or sys.is_finalizing():
        return function()
    try:
        call = _Call(function, current_index())
    except RuntimeError:  # No thread may start while the interpreter exits.
        return function()
    call.wait()
    return call.error


def wait(function: str, handle: int) -> None:
    """Calls one of CUDA's three Synchronize functions, and raises any fault that it reports."""
    query = _QUERIES.get(function)
    arguments = [handle] if query else []
    error = query(*arguments) if query else cudaErrorNotReady
    if error == cudaErrorNotReady:
        error = _block(functools.partial(getattr(cuda, function), *arguments))
    check(error)


def wait_for_current_stream() -> None:
    wait("cudaStreamSynchronize", current_raw_stream())


def _used_devices() -> list[int]:
    def is_used(index: int) -> bool:
        is_active = ctypes.c_int()
        cuda.cuDevicePrimaryCtxGetState(index, ctypes.c_uint(), is_active)
        return bool(is_active)

    return list(filter(is_used, range(len(DEVICES))))


def _abandon_work() -> None:
    """Stops kernels until none is left, since freeing pinned memory would wait for them."""
    devices = {index: ctypes.c_void_p() for index in _used_devices()}
    for index, device in devices.items():
        cuda.vx_device_open(index, device)
    for index in devices:
        call = _Call(cuda.cudaDeviceSynchronize, index)
        while not call.wait(_INTERRUPT_SECONDS):
            for device in devices.values():
                cuda.vx_device_interrupt(device)


def _finish_at_exit(process: int) -> None:
    """Lets queued kernels print their output and their faults, unless the user has had enough."""
    if os.getpid() != process:
        return
    # An unfinished call is a wait that was interrupted, in a program that caught the exception.
    if _unfinished or isinstance(getattr(sys, "last_value", None), KeyboardInterrupt):
        _abandon_work()
        return
    try:
        for index in _used_devices():
            _Call(cuda.cudaDeviceSynchronize, index).wait()
    except KeyboardInterrupt:
        _abandon_work()


@functools.cache
def prepare(process: int) -> None:
    """Called when a process first uses the device."""
    _helper(process)
    atexit.register(_finish_at_exit, process)


_library = torch.library.Library("torch_vortex", "IMPL")
_library.impl("wait", wait, "CompositeExplicitAutograd")
