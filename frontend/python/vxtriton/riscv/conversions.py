"""C for converting one element to another type. c/floats.h has the functions for narrow floats."""

from .elements import F32, Element


def as_signed(element: Element, text: str) -> str:
    # As a signed number, a set bit is -1.
    return f"(-(int){text})" if element.bits == 1 else text


def as_unsigned(element: Element, text: str) -> str:
    return f"(({element.unsigned_type}){text})"


def widened(element: Element, text: str) -> str:
    """An element as something that C can compute with."""
    return f"vx_from_{element.name}({text})" if element.is_narrow_float else text


def narrowed(element: Element, text: str) -> str:
    """The result of a computation as an element."""
    if element.is_narrow_float:
        return f"vx_to_{element.name}({text})"
    return f"({text}) & 1" if element.bits == 1 else text


def float_to_float(source: Element, target: Element, text: str, toward_zero: bool = False) -> str:
    value = widened(source, text)
    if not target.is_narrow_float:
        truncates = toward_zero and source.bits > target.bits
        return f"vx_to_f32_toward_zero({value})" if truncates else f"({target.c_type}){value}"
    if source.bits == 64:
        value = f"vx_to_f32_odd({value})"
    return f"vx_to_{target.name}_toward_zero({value})" if toward_zero else narrowed(target, value)


def integer_to_float(source: Element, target: Element, text: str) -> str:
    if not target.is_narrow_float:
        return f"({target.c_type}){text}"
    return narrowed(target, f"(float){text}" if source.bits <= 16 else f"vx_to_f32_odd({text})")


def float_to_integer(source: Element, target: Element, text: str, is_signed: bool) -> str:
    """Integers of under 32 bits do not saturate, but take the low bits of those that do."""
    bits = max(source.bits, target.bits, 32)
    value = f"vx_to_{'i' if is_signed else 'u'}{bits}({widened(source, text)})"
    if bits > max(target.bits, 32):
        return f"vx_saturate{'' if is_signed else '_unsigned'}({value})"
    return value


def reinterpreted(source: Element, target: Element, text: str) -> str:
    """The same bits. Narrow floats are integers already."""
    if source.is_float == target.is_float or source.bits < F32.bits:
        return f"({target.c_type}){text}"
    return f"vx_{source.name}_bits({text})" if source.is_float else f"vx_{target.name}_of({text})"
