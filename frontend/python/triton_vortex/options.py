"""A kernel's compile options: those of Triton's NVIDIA backend, and the hints of its AMD one."""

import dataclasses
from typing import Any

from triton.backends.nvidia.compiler import CUDAOptions
from vxcc import startup

_AMD_HINTS = ("waves_per_eu", "matrix_instr_nonkdim", "kpack")

DEFAULTS = {"supported_fp8_dtypes": ("fp8e4b15", "fp8e4nv", "fp8e5")}

FIXED = {
    "backend_name": "cuda" if startup.is_requested() else "vortex",
    "enable_reflect_ftz": False,
    # With a version given, Triton does not run ptxas to ask for one.
    "ptx_version": 86,
}


@dataclasses.dataclass(frozen=True)
class VortexOptions(CUDAOptions):
    # Many programs take any device that is not NVIDIA's for AMD's. Its hints change no result.
    waves_per_eu: int = 0
    matrix_instr_nonkdim: int = 0
    kpack: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        # That always adds NVIDIA's libdevice, whose functions vxcc has itself.
        others = tuple((name, path) for name, path in self.extern_libs if name != "libdevice")
        object.__setattr__(self, "extern_libs", others)

    @classmethod
    def extending(cls, options: CUDAOptions, given: dict[str, Any]) -> "VortexOptions":
        return cls(**vars(options), **{name: given[name] for name in _AMD_HINTS if name in given})
