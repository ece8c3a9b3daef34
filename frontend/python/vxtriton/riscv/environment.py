"""What a program knows of its surroundings and tells them: its place in the grid, and messages."""

from collections.abc import Sequence

from ..c_text import string_literal
from .conversions import as_unsigned, reinterpreted, widened
from .elements import I32, I64, Element
from .indices import number
from .loops import Position, each_element
from .tensors import Scalar, Tensor
from .translator import Handler, Translator
from .ttir import Operation, Type


def _program_id(_: Translator, operation: Operation, __: list[Tensor]) -> Sequence[Tensor]:
    return [Scalar(I32, f"program.id[{operation.integer('axis')}]")]


def _program_count(_: Translator, operation: Operation, __: list[Tensor]) -> Sequence[Tensor]:
    return [Scalar(I32, f"program.count[{operation.integer('axis')}]")]


def _whereabouts(position: Position, shape: Type) -> tuple[str, list[str]]:
    """The format and arguments that name the program and the element, as on a GPU."""
    axes = [shape.axis_bits(axis) for axis in range(len(shape.shape))]
    indices = [f"(int)({number(position.index[bits.start : bits.stop])})" for bits in axes]
    fields = ", ".join(f"%{len(str(size))}d" for size in shape.shape)
    ids = [f"program.id[{axis}]" for axis in range(3)]
    return f"pid (%d, %d, %d) idx ({fields})", ids + indices


def _printed(element: Element, text: str, is_signed: bool, in_hex: bool) -> tuple[str, str]:
    if element.pointee:
        return "%p", f"(void *){text}"
    if in_hex:
        bits = as_unsigned(element, reinterpreted(element, I64, text))
        return f"0x%0{element.bytes * 2}llx", f"(unsigned long long){bits}"
    if element.is_float:
        return "%f", f"(double){widened(element, text)}"
    if is_signed:
        return "%lld", f"(long long){text}"
    return "%llu", f"(unsigned long long){as_unsigned(element, text)}"


def _print(
    translator: Translator, operation: Operation, operands: list[Tensor]
) -> Sequence[Tensor]:
    code = translator.code
    prefix = operation.string("prefix").replace("%", "%%")

    def call(text: str, arguments: list[str]) -> None:
        code.line(f"printf({', '.join([string_literal(text + chr(10)), *arguments])});")

    if not operands:
        call(f"pid (%d, %d, %d){prefix}", [f"program.id[{axis}]" for axis in range(3)])
    for which, tensor in enumerate(operands):
        label = f"(operand {which}) " if len(operands) > 1 else ""
        is_signed = bool(operation.integers("isSigned")[which])
        with each_element(code, [tensor], vector=False) as position:
            where, arguments = _whereabouts(position, operation.operands[which].type)
            text = position.read(tensor)
            field, value = _printed(tensor.element, text, is_signed, operation.flag("hex"))
            call(f"{where}{prefix}{label}{field}", [*arguments, value])
    return []


def _assert(
    translator: Translator, operation: Operation, operands: list[Tensor]
) -> Sequence[Tensor]:
    code = translator.code
    place = f"{operation.place}: " if operation.place else ""
    with each_element(code, operands, vector=False) as position:
        where, arguments = _whereabouts(position, operation.operands[0].type)
        text = string_literal(f"%s{where}: assertion failed: %s\n")
        message = string_literal(operation.string("message"))
        with code.scope(f"if (!{position.read(operands[0])})"):
            values = ", ".join([string_literal(place), *arguments, message])
            code.line(f"dprintf(2, {text}, {values});")
            code.line("return VXTRITON_ASSERTION_FAILED;")
    return []


def _nothing(_: Translator, __: Operation, ___: list[Tensor]) -> Sequence[Tensor]:
    return []


HANDLERS: dict[str, Handler] = {
    "tt.get_program_id": _program_id,
    "tt.get_num_programs": _program_count,
    "tt.print": _print,
    "tt.assert": _assert,
    # A program is one thread, and a hint may be ignored.
    "gpu.barrier": _nothing,
    "llvm.intr.assume": _nothing,
}
