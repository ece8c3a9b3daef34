"""Decides whether Vortex is Triton's device."""

import importlib
import os
from collections.abc import Callable

from vxcc import startup

_NAME = "vortex"
_STOCK_DRIVERS = (("nvidia", "CudaDriver"), ("amd", "HIPDriver"))


def _requested() -> str:
    return _NAME if startup.is_requested() else os.environ.get("TRITON_DEFAULT_BACKEND", "")


def is_chosen() -> bool:
    """It is if it was asked for, or if nothing was and there is no other device."""
    if _requested():
        return _requested() == _NAME
    from triton.backends import backends

    return not any(other.driver.is_active() for name, other in backends.items() if name != _NAME)


def _unless_vortex_requested(is_active: Callable[[], bool]) -> Callable[[], bool]:
    return lambda: _requested() != _NAME and is_active()


def honour_request_beside_a_gpu() -> None:
    """Triton 3.6 does not read TRITON_DEFAULT_BACKEND, and fails when two drivers are active."""
    is_old = importlib.import_module("triton").__version__.startswith("3.6.")
    if not is_old and not startup.is_requested():
        return
    for backend, class_name in _STOCK_DRIVERS:
        try:
            module = importlib.import_module(f"triton.backends.{backend}.driver")
        except ImportError:
            continue  # Some builds leave a backend out.
        driver = getattr(module, class_name)
        driver.is_active = staticmethod(_unless_vortex_requested(driver.is_active))


def displace_nvidia() -> None:
    """Exactly one compiler may claim the target "cuda"."""
    if startup.is_requested():
        compiler = importlib.import_module("triton.backends.nvidia.compiler").CUDABackend
        compiler.supports_target = staticmethod(lambda target: False)
