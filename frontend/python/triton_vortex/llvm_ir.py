"""Adapts the text of Triton's LLVM IR to vxcc."""

import re

from vxcc import versions

from . import float_literals

_FIRST_ON_LLVM_23 = (3, 8)
_FUSABLE = re.compile(r"^(  %\S+ = (?:fadd|fsub|fmul)) ", re.MULTILINE)
_TF32_PRODUCT = re.compile(
    r'(asm (?:sideeffect )?"mma\.sync\.aligned\.m16n8k8\.row\.col\.f32)\.tf32\.tf32'
)


def _allow_fusing(ir: str) -> str:
    """Triton allows it by an option of its code generator; vxcc wants it on each instruction."""
    return _FUSABLE.sub(r"\1 contract ", ir)


def _multiply_in_full_precision(ir: str) -> str:
    """Without tensor cores, cutting the operands to tf32 would lose digits for nothing."""
    return _TF32_PRODUCT.sub(r"\1.f32.f32", ir)


def adapt(ir: str, *, may_fuse: bool) -> str:
    if versions.require("triton") >= _FIRST_ON_LLVM_23:
        ir = float_literals.downgrade(ir)
    ir = _multiply_in_full_precision(ir)
    return _allow_fusing(ir) if may_fuse else ir
