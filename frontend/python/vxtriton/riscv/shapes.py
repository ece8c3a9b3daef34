"""Operations that make a tensor out of nothing, or out of another's elements. None writes code."""

import re
import struct
from collections.abc import Sequence

from .conversions import narrowed
from .elements import Element
from .elementwise import SELECT
from .indices import ONE, ZERO
from .tensors import Map, Range, Scalar, Tensor, View, fix_bits, splat
from .translator import Handler, Translator, unsupported
from .ttir import Operation


def _literal(element: Element, text: str) -> str:
    if not element.is_float:
        if element.bits == 64:
            # The least value has no literal of its own.
            return "INT64_MIN" if int(text) == -(1 << 63) else f"INT64_C({text})"
        return f"((int32_t){text})" if text.startswith("-") else text
    if text.startswith("0x"):
        return text if element.is_narrow_float else f"vx_{element.name}_of({text})"
    if element.bits == 64:
        return f"({float(text)!r})"
    (single,) = struct.unpack("f", struct.pack("f", float(text)))
    return f"({narrowed(element, f'{single:#.9g}f')})"


def _constant(_: Translator, operation: Operation, __: list[Tensor]) -> Sequence[Tensor]:
    value = re.fullmatch(r"(?:dense<)?([\w.+-]+)>?(:.*)?", operation.attributes["value"])
    if not value:
        raise unsupported("a constant tensor with unequal elements", operation)
    element = operation.type.element
    return [splat(Scalar(element, _literal(element, value[1])), operation.type.width)]


def _undefined(_: Translator, operation: Operation, __: list[Tensor]) -> Sequence[Tensor]:
    element = operation.type.element
    return [splat(Scalar(element, f"(({element.c_type})0)"), operation.type.width)]


def _range(_: Translator, operation: Operation, __: list[Tensor]) -> Sequence[Tensor]:
    return [Range(operation.type.width, operation.integer("start"))]


def _same_elements(_: Translator, __: Operation, operands: list[Tensor]) -> Sequence[Tensor]:
    return operands


def _broadcast(_: Translator, operation: Operation, operands: list[Tensor]) -> Sequence[Tensor]:
    source, result = operation.operands[0].type, operation.type
    kept = [axis for axis, size in enumerate(source.shape) if size > 1]
    origins = [bit for axis in reversed(kept) for bit in result.axis_bits(axis)]
    return [View(operands[0], result.width, origins) if result.width else operands[0]]


def _transpose(_: Translator, operation: Operation, operands: list[Tensor]) -> Sequence[Tensor]:
    order, result = operation.integers("order"), operation.type
    axes = [order.index(source_axis) for source_axis in reversed(range(len(order)))]
    origins = [bit for axis in axes for bit in result.axis_bits(axis)]
    return [View(operands[0], result.width, origins)]


def _choose_by_bit(bit: int, first: Tensor, second: Tensor) -> Tensor:
    """The tensor with one more bit in its index, which chooses between two."""
    width = first.width + 1
    others = [position for position in range(width) if position != bit]
    choices = [View(second, width, others), View(first, width, others)]
    return Map(first.element, SELECT, [View(Range(1), width, [bit]), *choices])


def _join(_: Translator, __: Operation, operands: list[Tensor]) -> Sequence[Tensor]:
    return [_choose_by_bit(0, *operands)]


def _concatenate(_: Translator, __: Operation, operands: list[Tensor]) -> Sequence[Tensor]:
    return [_choose_by_bit(operands[0].width, *operands)]


def _split(_: Translator, __: Operation, operands: list[Tensor]) -> Sequence[Tensor]:
    return [fix_bits(operands[0], 0, (bit,)) for bit in (ZERO, ONE)]


HANDLERS: dict[str, Handler] = {
    "arith.constant": _constant,
    "ub.poison": _undefined,
    "tt.make_range": _range,
    "tt.reshape": _same_elements,
    "tt.expand_dims": _same_elements,
    "tt.unsplat": _same_elements,
    "tt.splat": _broadcast,
    "tt.broadcast": _broadcast,
    "tt.trans": _transpose,
    "tt.join": _join,
    "tt.cat": _concatenate,
    "tt.split": _split,
}
