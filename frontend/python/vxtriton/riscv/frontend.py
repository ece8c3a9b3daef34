"""Has Triton turn a kernel into its target-independent IR, with no backend's help."""

from dataclasses import dataclass
from typing import Any

from triton._C.libtriton import ir, passes
from triton.language.extra.cuda import libdevice

from ..errors import UserError
from ..request import Request
from ..source import errors_located

# Block pointers and tensor descriptors become plain tensors of pointers here.
_PASSES = (
    passes.common.add_inliner,
    passes.ttir.add_rewrite_tensor_pointer,
    passes.ttir.add_rewrite_tensor_descriptor_to_pointer,
    passes.common.add_canonicalizer,
    passes.ttir.add_combine,
    passes.ttir.add_reorder_broadcast,
    passes.common.add_cse,
    passes.common.add_symbol_dce,
)


@dataclass(frozen=True)
class _Options:
    """What Triton's language asks of a backend. Every precision of tl.dot means IEEE here."""

    debug: bool
    arch: str
    sanitize_overflow: bool = True
    supported_fp8_dtypes: tuple[str, ...] = ("fp8e4nv", "fp8e5")
    deprecated_fp8_dot_operand_dtypes: tuple[str, ...] = ()
    allowed_dot_input_precisions: tuple[str, ...] = ("ieee", "tf32", "tf32x3", "bf16x3", "bf16x6")
    default_dot_input_precision: str = "ieee"
    max_num_imprecise_acc_default: int = 0

    @property
    def num_warps(self) -> int:
        raise ValueError("asking for the number of warps or threads is not supported on RISC-V")


def make_module(request: Request) -> Any:
    context = ir.context()
    ir.load_dialects(context)
    options = _Options(request.debug, request.target)
    hooks = {"min_dot_size": lambda left, right: (1, 1, 1)}
    # Of NVIDIA's module only the functions' names and types are used.
    modules = {"triton.language.extra.libdevice": libdevice}
    try:
        with errors_located():
            module = request.signature.source().make_ir(None, options, hooks, modules, context)
        manager = ir.pass_manager(context)
        for add_pass in _PASSES:
            add_pass(manager)
        manager.run(module, "vxtriton")
    except RuntimeError as error:
        raise UserError(f"Triton cannot compile the kernel: {error}") from None
    return module


def generic_text(module: Any) -> str:
    """The module in MLIR's generic form. It is no longer valid afterwards.

    Triton has no call for this, but MLIR prints an invalid module that way, and an attribute with
    no dialect's prefix makes it invalid.
    """
    module.set_attr("generic", ir.builder(module.context).get_int32_attr(1))
    return str(module.str())
