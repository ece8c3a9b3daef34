"""What Triton's runtime asks of a device. Kernels also run without torch, on raw addresses."""

import importlib
import sys
from collections.abc import Callable
from typing import Any

from triton.backends.compiler import GPUTarget
from triton.backends.driver import DriverBase
from vxcc import versions
from vxcc.import_hook import call_once_imported

from . import arguments, benchmarks, device, selection
from .compiler import TARGET


def _torch() -> Any:
    importlib.import_module("torch_vortex")
    return importlib.import_module("torch")


class VortexDriver(DriverBase):
    def __init__(self) -> None:
        versions.require("triton")
        from .launcher import VortexLauncher

        super().__init__()
        self.utils = device
        self.launcher_cls = VortexLauncher

    @classmethod
    def is_active(cls) -> bool:
        return selection.is_chosen()

    def get_current_target(self) -> GPUTarget:
        return TARGET

    def get_device_capability(self, index: int = 0) -> tuple[int, int]:
        return divmod(int(TARGET.arch), 10)

    def get_current_device(self) -> int:
        has_devices = "torch_vortex" in sys.modules
        return sys.modules["torch"].vortex.current_device() if has_devices else 0

    def set_current_device(self, index: int) -> None:
        if index == self.get_current_device():
            return
        count = _torch().vortex.device_count()
        if not 0 <= index < count:
            raise ValueError(
                f"there is no Vortex device {index}: VORTEX_DEVICES gives only {count}"
            )
        _torch().vortex.set_device(index)

    def get_current_stream(self, index: int | None = 0) -> int:
        has_streams = "torch_vortex" in sys.modules
        return sys.modules["torch"].vortex.current_raw_stream() if has_streams else 0

    def get_active_torch_device(self) -> Any:
        return _torch().device(TARGET.backend, self.get_current_device())

    def get_device_interface(self) -> Any:
        return _torch().vortex

    def map_python_to_cpp_type(self, ty: str) -> str:
        return arguments.representation(ty).c_type

    def get_benchmarker(self) -> Callable[..., Any]:
        from triton.testing import do_bench

        benchmarker: Callable[..., Any] = do_bench
        return benchmarker

    def get_empty_cache_for_benchmark(self) -> None:
        """Clearing caches has no effect on simx, and would take rtlsim minutes."""

    def clear_cache(self, cache: None) -> None:
        pass


selection.honour_request_beside_a_gpu()
selection.displace_nvidia()
call_once_imported("triton.testing", benchmarks.adapt)
