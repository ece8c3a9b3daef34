"""PyTorch's `vortex` device. Importing this package registers it, and `torch.vortex`.

native/      allocation, streams, events and views, in C++; build.py compiles it at first import
device.py    torch.vortex
kernels/     PyTorch's operators, on the operator library that operators.py calls
inductor/    torch.compile, on the Triton backend
fallback.py  every other operator, on the CPU
"""

import importlib.util

from vxcc import versions

versions.require("torch")

import torch

from . import autocast, device, inductor, kernels, patches, triton_backend  # noqa: F401
from .fallback import FallbackError
from .namespace import load_operators
from .runtime import DEVICE_TYPE

__all__ = ["FallbackError", "load_operators"]

torch._register_device_module(DEVICE_TYPE, device)
torch.utils.generate_methods_for_privateuse1_backend(for_storage=True)
triton_backend.reveal()
inductor.install()

if importlib.util.find_spec("tilelang_vortex"):
    importlib.import_module("tilelang_vortex").install()
