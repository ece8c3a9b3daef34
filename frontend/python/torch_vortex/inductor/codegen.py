"""Tells Inductor to write Triton kernels for Vortex, and how to call and time them."""

from typing import Any, NoReturn

import torch
from torch._inductor import utils
from torch._inductor.codegen import common
from torch._inductor.codegen.triton import TritonScheduling
from torch._inductor.codegen.wrapper import PythonWrapperCodegen
from torch._inductor.runtime import benchmarking
from torch.utils._triton import has_triton

from . import interface
from .benchmark import benchmark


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


def _refuse(*arguments: Any) -> NoReturn:
    raise NotImplementedError(
        f"the Inductor of PyTorch {torch.__version__} cannot write Triton kernels for Vortex. "
        'Install PyTorch 2.14, or pass backend="aot_eager" to torch.compile'
    )


def register() -> None:
    # PyTorch 2.10 adds its own devices to this table only if it finds it empty.
    common.get_device_op_overrides("cpu")
    common.register_device_op_overrides("vortex", _WrapperLines())
    # Older releases know only their own devices. Those must go on working.
    if not has_triton() or not hasattr(benchmarking, "register_benchmarker"):
        common.register_backend_for_device("vortex", _refuse, PythonWrapperCodegen)
        return
    if torch.cuda.is_available():
        # It remembers its first answer, and fails if it finds two kinds of device.
        utils.get_gpu_type()
    utils.GPU_TYPES.append("vortex")
    common.register_backend_for_device("vortex", TritonScheduling, PythonWrapperCodegen)
    benchmarking.register_benchmarker("vortex", benchmark)
