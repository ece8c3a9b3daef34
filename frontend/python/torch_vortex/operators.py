"""Calls the operator library through its C interface, vxops.h.

The library describes each operator's parameters, so nothing here knows any one operator.
"""

import ctypes
import enum
import functools
import itertools
import os
import struct
from collections.abc import Iterator
from ctypes import POINTER, c_char_p, c_int32, c_size_t, c_void_p
from typing import Any, NamedTuple

import torch
from torch import Tensor
from vxcc import libvortex, toolchain

from . import runtime
from .dispatch import Unsupported

MAX_RANK = 8
MAX_ELEMENTS = 2**31 - 1


class _Status(enum.IntEnum):
    SUCCESS, INVALID_ARGUMENT, UNSUPPORTED, NOT_FOUND, OUT_OF_MEMORY, DEVICE_ERROR = range(6)


class Kind(enum.IntEnum):
    INPUT, OUTPUT, UPDATED, OPERAND, INTEGER, REAL, BOOLEAN, LIST, CHOICE = range(9)


class _Type(enum.IntEnum):
    ABSENT, TENSOR, INTEGER, REAL, COMPLEX, LIST, TEXT = range(7)


# vxops_argument. Packing is several times faster than filling a ctypes.Structure.
_ARGUMENT = struct.Struct(f"iiPq{MAX_RANK}q{MAX_RANK}qqddP")
_ZEROS = (0,) * MAX_RANK
_ABSENT = bytes(_ARGUMENT.size)


class _CParameter(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("kind", c_int32),
        ("is_required", c_int32),
        ("choices", c_void_p),
        ("default_value", ctypes.c_byte * _ARGUMENT.size),
    ]


class _COperator(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("summary", c_char_p),
        ("parameters", POINTER(_CParameter)),
        ("parameter_count", c_size_t),
    ]


_library = libvortex.load_client(toolchain.library("libvxops.so"))
_library.vxops_at.argtypes = [c_size_t]
_library.vxops_at.restype = _library.vxops_find.restype = POINTER(_COperator)
_library.vxops_infer.argtypes = [c_char_p, c_void_p, c_size_t]
_library.vxops_run.argtypes = [c_char_p, c_void_p, c_size_t, c_void_p, c_void_p, c_size_t]
_library.vxops_last_error.restype = _library.vxops_dtype_name.restype = c_char_p

_DTYPE_NAMES = itertools.takewhile(bool, map(_library.vxops_dtype_name, itertools.count(1)))
_DTYPES = {number: getattr(torch, name.decode()) for number, name in enumerate(_DTYPE_NAMES, 1)}
#: The dtypes that the library knows, with their numbers.
DTYPE_NUMBERS = {dtype: number for number, dtype in _DTYPES.items()}


class InvalidArgument(Unsupported):
    """The library finds the call wrong, rather than just beyond its kernels."""


class Parameter(NamedTuple):
    name: str
    kind: Kind
    is_required: bool


class Output(NamedTuple):
    shape: tuple[int, ...]
    dtype: torch.dtype


def _check(status: int) -> None:
    if status == _Status.SUCCESS:
        return
    message = _library.vxops_last_error().decode(errors="replace")
    if status == _Status.UNSUPPORTED:
        raise Unsupported(message)
    if status == _Status.INVALID_ARGUMENT:
        raise InvalidArgument(message)
    if status == _Status.OUT_OF_MEMORY:
        raise torch.OutOfMemoryError(message)
    # After a fault or a fork every call fails, and this one does so with the usual exception.
    torch.accelerator.get_memory_info()
    raise RuntimeError(message)


@functools.cache
def _c_string(text: str) -> ctypes.Array[ctypes.c_char]:
    """Cached, so that the bytes outlive the call."""
    return ctypes.create_string_buffer(text.encode())


def _pack_tensor(name: str, tensor: Tensor) -> bytes:
    rank = tensor.dim()
    if rank > MAX_RANK:
        raise Unsupported(f"'{name}' has {rank} dimensions, and the limit is {MAX_RANK}")
    if tensor.dtype not in DTYPE_NUMBERS:
        raise Unsupported(f"'{name}' is {tensor.dtype}, which no Vortex kernel takes")
    if tensor.device != runtime.current() and not tensor.is_meta:
        raise InvalidArgument(f"'{name}' is on {tensor.device}, not on {runtime.current()}")
    if tensor.is_conj() or tensor.is_neg():
        raise Unsupported(f"'{name}' is a conjugated or negated view")
    padding = _ZEROS[rank:]
    header = (_Type.TENSOR, DTYPE_NUMBERS[tensor.dtype], tensor.data_ptr(), rank)
    return _ARGUMENT.pack(*header, *tensor.shape, *padding, *tensor.stride(), *padding, 0, 0, 0, 0)


def _pack(name: str, value: Any) -> bytes:
    if value is None:
        return _ABSENT
    if isinstance(value, Tensor):
        return _pack_tensor(name, value)
    if isinstance(value, list | tuple):
        if len(value) > MAX_RANK:
            raise Unsupported(f"'{name}' has {len(value)} items, and the limit is {MAX_RANK}")
        items = (*value, *_ZEROS[len(value) :])
        return _ARGUMENT.pack(_Type.LIST, 0, 0, len(value), *items, *_ZEROS, 0, 0, 0, 0)

    if isinstance(value, str):
        kind, fields = _Type.TEXT, (0, 0.0, 0.0, ctypes.addressof(_c_string(value)))
    elif isinstance(value, int) and -(2**63) <= value < 2**63:
        kind, fields = _Type.INTEGER, (value, 0.0, 0.0, 0)
    else:
        kind = _Type.COMPLEX if isinstance(value, complex) else _Type.REAL
        fields = (0, value.real, value.imag, 0)
    return _ARGUMENT.pack(kind, 0, 0, 0, *_ZEROS, *_ZEROS, *fields)


class Operator:
    """One of the library's operators. Arguments go by name, and None means the default."""

    def __init__(self, description: _COperator) -> None:
        self._c_name: bytes = description.name
        self.name = self._c_name.decode()
        self.parameters = [
            Parameter(parameter.name.decode(), Kind(parameter.kind), bool(parameter.is_required))
            for parameter in description.parameters[: description.parameter_count]
        ]
        self._names = [parameter.name for parameter in self.parameters]

    def _pack(self, arguments: dict[str, Any]) -> bytes:
        assert arguments.keys() <= set(self._names), f"{self.name} takes {self._names}"
        return b"".join([_pack(name, arguments.get(name)) for name in self._names])

    def infer(self, /, **arguments: Any) -> dict[str, Output]:
        """Checks the inputs, and describes the outputs."""
        packed = ctypes.create_string_buffer(self._pack(arguments))
        _check(_library.vxops_infer(self._c_name, packed, len(self.parameters)))
        outputs = {}
        for index, parameter in enumerate(self.parameters):
            if parameter.kind == Kind.OUTPUT:
                _, dtype, _, rank, *shape = _ARGUMENT.unpack_from(packed, index * _ARGUMENT.size)
                if dtype:
                    outputs[parameter.name] = Output(tuple(shape[:rank]), _DTYPES[dtype])
        return outputs

    def run(self, /, **arguments: Any) -> None:
        """Queues the operator on the current stream. A call that raises has written nothing."""
        packed = self._pack(arguments)
        stream = runtime.current_raw_stream()
        _check(_library.vxops_run(self._c_name, packed, len(self.parameters), stream, None, 0))


def every_operator() -> Iterator[Operator]:
    for description in itertools.takewhile(bool, map(_library.vxops_at, itertools.count())):
        yield Operator(description.contents)


@functools.cache
def find(name: str) -> Operator:
    return Operator(_library.vxops_find(name.encode()).contents)


def load(path: str) -> None:
    """Adds the operators of a shared library."""
    if _library.vxops_load(os.fsencode(path)) != _Status.SUCCESS:
        raise OSError(_library.vxops_last_error().decode(errors="replace"))
