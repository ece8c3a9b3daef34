"""Points TileLang's profiler, autotuner and device queries at Vortex, where it is the only device.

They know a fixed list of devices, and take what they need from it by name when they are imported.
"""

import importlib

import torch
from tilelang.jit.adapter import BaseKernelAdapter
from vxcc import libvortex

from tilelang_vortex.target import NAME


def _synchronize(device: object = None) -> None:
    torch.vortex.synchronize()


def _keep_caches(buffer: torch.Tensor) -> None:
    """Reading 256 MB before each run has no effect on simx, and takes rtlsim minutes."""


def adapt() -> None:
    timing = {
        "Event": torch.vortex.Event,
        "_cuda_synchronize": _synchronize,
        "_flush_cache": _keep_caches,
    }
    replacements: dict[str, dict[str, object]] = {
        "tilelang.carver.arch.driver.cuda_driver": {
            "get_cuda_device_properties": torch.vortex.get_device_properties,
            "_load_cudart": libvortex.load_undeclared,
        },
        "tilelang.utils.device": {"get_current_device": lambda: NAME},
        "tilelang.profiler.bench": {**timing, "device": NAME},
        "tilelang.profiler.torch_bench": timing,
    }
    for module, names in replacements.items():
        vars(importlib.import_module(module)).update(names)

    # This is where a kernel with no tensor among its inputs puts its outputs.
    BaseKernelAdapter.get_current_device_functor = staticmethod(lambda: lambda: torch.device(NAME))
