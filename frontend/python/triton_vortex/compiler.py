"""The stages from a Triton kernel to a Vortex image. They need neither torch nor a device.

Triton's own pipeline for compute capability 8.0 makes TTIR, TTGIR and LLVM IR. vxcc then takes the
place of PTX, ptxas and libdevice.
"""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from triton import knobs
from triton.backends.compiler import GPUTarget

# Triton wants one backend class in this module, so NVIDIA's is not imported by name.
from triton.backends.nvidia import compiler as nvidia
from vxcc import startup, toolchain, versions

from . import image, llvm_ir, masked_lanes
from .options import DEFAULTS, FIXED, VortexOptions

TARGET = GPUTarget("cuda" if startup.is_requested() else "vortex", 80, 32)

# Compute capability 8.9 differs from 8.0 in converting fp8, which vxcc can do.
_FP8_CAPABILITY = 89

Metadata = dict[str, Any]


@functools.cache
def _source_digest() -> str:
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


class VortexBackend(nvidia.CUDABackend):
    def __init__(self, target: GPUTarget) -> None:
        versions.require("triton")
        super().__init__(target)
        # When it stores only binaries, Triton knows them by their suffix.
        self.binary_ext = "cubin" if knobs.compilation.store_binary_only else "vxbin"

    @staticmethod
    def supports_target(target: GPUTarget) -> bool:
        return bool(target.backend == TARGET.backend)

    def hash(self) -> str:
        form = f"{self.binary_ext}-checked" if masked_lanes.IS_WANTED else self.binary_ext
        return f"{self.target.arch}-{form}-{toolchain.fingerprint()}-{_source_digest()}"

    def parse_options(self, opts: dict[str, Any]) -> VortexOptions:
        return VortexOptions.extending(super().parse_options(DEFAULTS | opts | FIXED), opts)

    def add_stages(
        self, stages: dict[str, Callable[..., Any]], options: VortexOptions, language: Any
    ) -> None:
        super().add_stages(stages, options, language)
        del stages["ptx"], stages["cubin"]
        stages[self.binary_ext] = lambda ir, metadata: image.build(ir, metadata["name"])

    def make_llir(
        self, module: Any, metadata: Metadata, options: VortexOptions, capability: int
    ) -> str:
        metadata["name"] = module.get_entry_func_name()
        if capability == TARGET.arch:
            capability = _FP8_CAPABILITY
        marks_lanes = masked_lanes.IS_WANTED and masked_lanes.can_tell(str(module))
        ir = super().make_llir(module, metadata, options, capability)
        if marks_lanes:
            ir = masked_lanes.mark(ir)
        return llvm_ir.adapt(ir, may_fuse=options.enable_fp_fusion)
