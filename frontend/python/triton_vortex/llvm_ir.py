"""Adapts the text of Triton's LLVM IR to vxcc."""

import re

_FUSABLE = re.compile(r"^(  %\S+ = (?:fadd|fsub|fmul)) ", re.MULTILINE)


def adapt(ir: str, *, may_fuse: bool) -> str:
    # Triton allows fusing by an option of its code generator; vxcc wants it on each instruction.
    return _FUSABLE.sub(r"\1 contract ", ir) if may_fuse else ir
