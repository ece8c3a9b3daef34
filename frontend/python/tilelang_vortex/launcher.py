"""Teaches TileLang's Cython launcher about Vortex. Kernels for other targets are left as they are.

The launcher has no hooks and is chosen by name, so subclasses take the place of its classes.
"""

import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from tilelang.jit import kernel
from tilelang.jit.adapter import libgen
from tilelang.jit.adapter.cython import adapter as cython_adapter
from tvm import tirx
from vxcc import libvortex

from tilelang_vortex import compiler
from tilelang_vortex.target import DEVICE, is_vortex

# TileLang's wrapper writes this for a kernel that has no parameters.
_DANGLING_COMMA = re.compile(r"(cudaLaunchKernelEx\(&config, \w+), \)")


class LibraryGenerator(libgen.LibraryGenerator):
    def compile_lib(self, timeout: float | None = None) -> None:
        if not is_vortex(self.target):
            super().compile_lib(timeout)
            return
        # TileLang's cache takes a copy. This one goes when the kernel does.
        self._folder = tempfile.TemporaryDirectory(prefix="tilelang-vortex-")
        source = compiler.keep_source(_DANGLING_COMMA.sub(r"\1)", self.lib_code))
        library = Path(self._folder.name, "kernel.so")
        compiler.build_library(
            source, library, self.pass_configs or {}, self.compile_flags or [], timeout
        )
        self.srcpath, self.libpath = str(source), str(library)

    def load_lib(self, lib_path: str | None = None) -> Any:
        if not is_vortex(self.target):
            return super().load_lib(lib_path)
        self.libpath = lib_path or self.libpath
        return libvortex.load_client(self.libpath)


class KernelAdapter(cython_adapter.CythonKernelAdapter):
    def _process_buffer_device(self) -> dict[str, tuple[int, torch.device]]:
        devices: dict[str, tuple[int, torch.device]] = super()._process_buffer_device()
        if not is_vortex(self.target):
            return devices
        return {
            name: (index, torch.device(DEVICE) if device.type == "cuda" else device)
            for name, (index, device) in devices.items()
        }

    def _why_outputs_cannot_be_allocated(self) -> str | None:
        for index in self.result_idx:
            for size in self.params[index].shape:
                if not isinstance(size, int | tirx.IntImm | tirx.Var):
                    return (
                        f"cannot allocate parameter {index}, since its size {size} is an "
                        "expression: leave it out of out_idx, and pass the tensor in"
                    )
        return None

    def _convert_torch_func(self) -> Callable[..., Any]:
        launch: Callable[..., Any] = super()._convert_torch_func()
        if not is_vortex(self.target):
            return launch

        refusal = self._why_outputs_cannot_be_allocated()

        def launch_on_current_stream(*arguments: Any, stream: int = -1, **options: Any) -> Any:
            if refusal:
                raise ValueError(refusal)
            if stream == -1:
                stream = torch.vortex.current_raw_stream()
            return launch(*arguments, stream=stream, **options)

        return launch_on_current_stream


def adapt() -> None:
    cython_adapter.LibraryGenerator = LibraryGenerator
    kernel.CythonKernelAdapter = KernelAdapter
