"""Tells Inductor to write Triton kernels for Vortex, and how to call and time them."""

from collections.abc import Callable
from typing import Any

import torch
from torch._inductor import utils
from torch._inductor.codegen import common
from torch._inductor.codegen.triton import TritonScheduling
from torch._inductor.codegen.wrapper import PythonWrapperCodegen
from torch._inductor.runtime.benchmarking import register_benchmarker
from triton.testing import do_bench

from . import interface


class _WrapperLines(common.DeviceOpOverrides):
    def import_get_raw_stream_as(self, name: str) -> str:
        return f"from {interface.__name__} import get_raw_stream as {name}"

    def set_device(self, device_idx: int) -> str:
        return f"torch.vortex.set_device({device_idx})"

    def device_guard(self, device_idx: int) -> str:
        return f"torch.vortex.device({device_idx})"

    def current_stream(self) -> str:
        return "torch.vortex.current_stream()"

    def synchronize(self) -> str:
        return "torch.vortex.synchronize()"


def _benchmark(benchmarker: Any, call: Callable[[], Any], **settings: Any) -> Any:
    """A simulator's times hardly vary, so a few runs will do."""
    return do_bench(call, warmup=1, rep=5, return_mode="min")


def register() -> None:
    if torch.cuda.is_available():
        # It remembers its first answer, and fails if it finds two kinds of device.
        utils.get_gpu_type()
    utils.GPU_TYPES.append("vortex")
    common.register_backend_for_device("vortex", TritonScheduling, PythonWrapperCodegen)
    common.register_device_op_overrides("vortex", _WrapperLines())
    register_benchmarker("vortex", _benchmark)
