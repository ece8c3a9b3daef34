"""Launches a compiled kernel.

Triton's own backends compile a launcher in C. This one needs no compiler: it packs the grid, the
stream and all the arguments into a buffer at once, and makes one call to cudaLaunchKernelExC.
"""

import ctypes
import struct
import threading
from collections.abc import Callable, Sequence
from typing import Any

from triton.runtime import _allocation
from vxcc import libvortex
from vxcc.libvortex import COOPERATIVE, LAUNCH_CONFIGURATION

from . import arguments, device

_MAX_GRID = (2**31 - 1, 65535, 65535)

Hook = Callable[[Any], None] | None


def _address_getter(parameter: arguments.Parameter) -> arguments.Getter:
    get_argument = parameter.get

    def get_address(all_arguments: Sequence[Any]) -> int:
        argument = get_argument(all_arguments)
        if argument is None or isinstance(argument, int):
            return argument or 0
        if not hasattr(argument, "data_ptr"):
            raise TypeError("Pointer argument must be either uint64 or have data_ptr method")
        address: int = argument.data_ptr()
        if address and not device.is_reachable(address):
            raise ValueError(
                f"Pointer argument (at {parameter.position}) cannot be accessed from Triton "
                "(cpu tensor?). Move it with .to('vortex')"
            )
        return address

    return get_address


def _value_getter(parameter: arguments.Parameter) -> arguments.Getter:
    scalar = arguments.representation(parameter.type_name)
    if scalar is arguments.POINTER:
        return _address_getter(parameter)
    return arguments.then(parameter.get, scalar.convert) if scalar.convert else parameter.get


class VortexLauncher:
    def __init__(self, source: Any, metadata: Any) -> None:
        self._metadata = metadata
        self._names = [str(name) for name in source.signature]
        self._parameters = arguments.parameters(source.signature.values())
        self._getters = [_value_getter(parameter) for parameter in self._parameters]
        self._needs_scratch = bool(metadata.global_scratch_size or metadata.profile_scratch_size)
        self._block = (metadata.num_warps * metadata.warp_size, 1, 1, metadata.shared)
        self._attributes = (ctypes.addressof(COOPERATIVE), int(metadata.launch_cooperative_grid))

        codes = [arguments.representation(each.type_name).struct_code for each in self._parameters]
        codes += ["P", "P"]
        self._layout = struct.Struct(LAUNCH_CONFIGURATION + "".join(codes))
        self._buffer = ctypes.create_string_buffer(self._layout.size)
        self._buffer_lock = threading.Lock()
        self._addresses = (ctypes.c_void_p * len(codes))()
        for index, code in enumerate(codes):
            offset = struct.calcsize(LAUNCH_CONFIGURATION + "".join(codes[:index]) + f"0{code}")
            self._addresses[index] = ctypes.addressof(self._buffer) + offset
        self._launch = libvortex.load().cudaLaunchKernelExC

    def __call__(
        self,
        x: int,
        y: int,
        z: int,
        stream: int,
        function: int,
        packed_metadata: Any,
        launch_metadata: Any,
        enter_hook: Hook,
        exit_hook: Hook,
        *args: Any,
    ) -> None:
        if len(args) != len(self._names):
            raise TypeError(
                f"'{self._metadata.name}' takes {len(self._names)} arguments "
                f"({', '.join(self._names)}), but {len(args)} were given"
            )
        if enter_hook is not None:
            enter_hook(launch_metadata)
        values = [get(args) for get in self._getters]
        if x and y and z:
            self._submit((x, y, z), stream, function, values)
        if exit_hook is not None:
            exit_hook(launch_metadata)

    def _submit(self, grid: tuple[int, ...], stream: int, function: int, values: list[Any]) -> None:
        if self._needs_scratch:
            scratch = self._allocate_scratch(grid, stream)
            values += [0 if buffer is None else buffer.data_ptr() for buffer in scratch]
        else:
            values += (0, 0)
        with self._buffer_lock:
            try:
                self._layout.pack_into(
                    self._buffer, 0, *grid, *self._block, stream or 0, *self._attributes, *values
                )
            except struct.error:
                self._check_grid(grid)
                self._check_values(values)
                raise
            status = self._launch(self._buffer, function, self._addresses)
        if status != 0:
            try:
                device.check(status, f"launch '{self._metadata.name}'")
            finally:
                self._check_grid(grid)

    def _allocate_scratch(self, grid: tuple[int, ...], stream: int) -> list[Any]:
        metadata = self._metadata
        programs = grid[0] * grid[1] * grid[2]
        needs = (
            (_allocation._allocator, metadata.global_scratch_size, metadata.global_scratch_align),
            (
                _allocation._profile_allocator,
                metadata.profile_scratch_size,
                metadata.profile_scratch_align,
            ),
        )
        return [
            allocator.get()(programs * size, alignment, stream) if size else None
            for allocator, size, alignment in needs
        ]

    def _check_grid(self, grid: tuple[int, ...]) -> None:
        action = f"cannot launch '{self._metadata.name}' on the grid {grid}"
        if not all(hasattr(size, "__index__") for size in grid):
            raise TypeError(f"{action}: its sizes must be integers") from None
        if not all(0 <= size <= limit for size, limit in zip(grid, _MAX_GRID, strict=True)):
            limits = f"its sizes must be from 0 to {_MAX_GRID}"
            raise RuntimeError(f"Triton Error [Vortex]: {action}: {limits}") from None

    def _check_values(self, values: list[Any]) -> None:
        for parameter, value in zip(self._parameters, values, strict=False):
            try:
                struct.pack(arguments.representation(parameter.type_name).struct_code, value)
            except struct.error:
                kind = OverflowError if isinstance(value, int) else TypeError
                raise kind(
                    f"argument '{self._names[parameter.position]}' of '{self._metadata.name}' is "
                    f"{value!r}, which does not fit {parameter.type_name}"
                ) from None
