"""PyTorch's `vortex` device. Importing this package registers it, and `torch.vortex`.

native/      allocation, streams, events and views, in C++; build.py compiles it at first import
device.py    torch.vortex
kernels/     PyTorch's operators, on the operator library that operators.py calls
inductor/    torch.compile, on the Triton backend
as_cuda.py   torch.cuda, under VORTEX_AS_CUDA=1
fallback.py  every other operator, on the CPU
"""

import importlib.util

from vxcc import startup, versions

versions.require("torch")

import torch

from . import (  # noqa: F401
    as_cuda,
    autocast,
    device,
    distributed,
    inductor,
    kernels,
    patches,
    profiler,
    triton_backend,
)
from .fallback import FallbackError
from .namespace import load_operators
from .runtime import IS_CUDA

__all__ = ["FallbackError", "load_operators"]

if IS_CUDA:
    as_cuda.install()
else:
    torch._register_device_module("vortex", device)
    torch.utils.generate_methods_for_privateuse1_backend(for_storage=True)
    autocast.install()
distributed.install()
profiler.install()
triton_backend.reveal()
inductor.install()

if IS_CUDA:
    # This is for where Python has not read vxcc.pth, as when the packages are only on PYTHONPATH.
    startup.install()
elif importlib.util.find_spec("tilelang_vortex"):
    importlib.import_module("tilelang_vortex").install()
