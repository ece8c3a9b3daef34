"""Points TileLang's profiler and device queries at Vortex, where it is the only device.

They know a fixed list of devices, and take what they need from it by name when they are imported.
"""

import importlib
from collections.abc import Callable
from typing import Any

import torch
from tilelang.jit.adapter import BaseKernelAdapter
from vxcc import libvortex, timing

from tilelang_vortex.target import DEVICE


def _do_bench(
    fn: Callable[[], Any],
    *,
    rep: float,
    quantiles: list[float] | None,
    return_mode: str,
    **settings: Any,
) -> Any:
    """Events stand for CUPTI and graphs too. No cache is flushed, which would take rtlsim minutes."""
    times = torch.tensor(timing.sample(fn, torch.vortex, rep, lambda: None), device="cpu")
    if quantiles is None:
        return getattr(torch, return_mode)(times).item()
    values = times.quantile(times.new_tensor(quantiles)).tolist()
    return values[0] if len(values) == 1 else values


def adapt() -> None:
    replacements: dict[str, dict[str, object]] = {
        "tilelang.carver.arch.driver.cuda_driver": {
            "get_cuda_device_properties": torch.vortex.get_device_properties,
            "_load_cudart": libvortex.load_undeclared,
        },
        "tilelang.utils.device": {"get_current_device": lambda: DEVICE},
        "tilelang.profiler.bench": {"_do_bench_impl": _do_bench},
    }
    for module, names in replacements.items():
        vars(importlib.import_module(module)).update(names)

    # This is where a kernel with no tensor among its inputs puts its outputs.
    BaseKernelAdapter.get_current_device_functor = staticmethod(
        lambda: lambda: torch.device(DEVICE)
    )
