"""Lets torch.compile turn graphs of `vortex` tensors into Triton kernels.

Dynamo and Inductor take seconds to import, and most programs need neither. So each learns of Vortex
when something else imports it.
"""

import functools
import importlib

from vxcc.import_hook import call_once_imported

from .. import triton_backend
from ..runtime import IS_CUDA

_PARTS = (
    {"torch._inductor.compile_fx": "as_cuda"}
    if IS_CUDA
    else {"torch._dynamo": "interface", "torch._inductor.compile_fx": "codegen"}
)


def _register(part: str) -> None:
    if triton_backend.is_active():
        importlib.import_module(f"{__name__}.{part}").register()


def install() -> None:
    for module, part in _PARTS.items():
        call_once_imported(module, functools.partial(_register, part))
