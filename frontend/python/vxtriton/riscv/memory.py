"""Loads, stores and atomics.

A load fills a tile at once, so a later store cannot change what it saw. Atomics are real ones,
because the parts of a grid may run on several threads.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .code import Code
from .conversions import narrowed, widened
from .elements import Element
from .indices import ZERO
from .loops import Nest, Position, each_element, each_row
from .strides import row_inside, row_stride
from .tensors import Tensor
from .translator import Handler, Translator
from .ttir import Operation

# Writes one access, given the C for the element in memory, and for its condition if it has one.
_Access = Callable[[Position, str, str], None]

# By Triton's numbers for them.
_MEMORY_ORDERS = {1: "RELAXED", 2: "ACQUIRE", 3: "RELEASE", 4: "ACQ_REL"}
_ATOMIC_FUNCTIONS = {
    1: "fetch_and",
    2: "fetch_or",
    3: "fetch_xor",
    4: "fetch_add",
    6: "fetch_max",
    7: "fetch_min",
    8: "fetch_max",
    9: "fetch_min",
    10: "exchange_n",
}
_FLOAT_ADD = 5
_SIGNED_ATOMICS = (6, 7)


class _Version(NamedTuple):
    """One loop over a row, and when it may be taken. With no step, each address is computed."""

    conditions: list[str]
    step: str | None
    is_masked: bool = True


def _versions(nest: Nest, pointers: Tensor, mask: Tensor | None) -> list[_Version]:
    """The loops that a row needs, from the fastest to the one that always works."""
    stride = row_stride(nest, pointers)
    if stride is None or stride.step == "0":
        return [_Version([], None)]
    if stride.step.isdigit():
        versions = [_Version(stride.conditions, stride.step)]
    else:
        versions = [_Version([*stride.conditions, f"{stride.step} == 1"], "1")]
    if versions[0].conditions:
        versions.append(_Version([], None if stride.conditions else stride.step))
    if mask and (inside := row_inside(nest, mask)):
        versions.insert(0, _Version(versions[0].conditions + inside, versions[0].step, False))
    return versions


def _each_address(code: Code, operands: list[Tensor], mask: Tensor | None, access: _Access) -> None:
    """Writes the loops over the pointers `operands[0]`."""
    pointers = operands[0]
    with each_row(code, operands) as nest:
        versions = _versions(nest, pointers, mask)
        start = nest.read(pointers, nest.index((ZERO,) * len(nest.row))) if versions[0].step else ""

        def write_row(version: _Version) -> None:
            with nest.each_in_row() as position:
                if version.step is None:
                    element = f"*{position.read(pointers)}"
                else:
                    scale = "" if version.step == "1" else f" * {version.step}"
                    element = f"{start}[{position.column}{scale}]"
                access(position, element, position.read(mask) if mask and version.is_masked else "")

        *special, general = versions
        if not special:
            write_row(general)
            return
        with code.group():
            for number, version in enumerate(special):
                keyword = "else if" if number else "if"
                with code.scope(f"{keyword} ({' && '.join(version.conditions)})"):
                    write_row(version)
            with code.scope("else"):
                write_row(general)


def _load(translator: Translator, operation: Operation, operands: list[Tensor]) -> Sequence[Tensor]:
    pointers, mask, other = operands[0], _optional(operands, 1), _optional(operands, 2)
    (result,) = translator.new_storage(operation.results)

    def access(position: Position, element: str, condition: str) -> None:
        if condition:
            element = f"{condition} ? {element} : {position.read(other) if other else 0}"
        position.write(result, element)

    if operation.flag("isVolatile"):
        with each_element(translator.code, operands, vector=False) as position:
            element = f"*({result.element.c_type} volatile *){position.read(pointers)}"
            access(position, element, position.read(mask) if mask else "")
    else:
        _each_address(translator.code, operands, mask, access)
    return [result]


def _store(translator: Translator, _: Operation, operands: list[Tensor]) -> Sequence[Tensor]:
    def access(position: Position, element: str, condition: str) -> None:
        guard = f"if ({condition}) " if condition else ""
        translator.code.line(f"{guard}{element} = {position.read(operands[1])};")

    _each_address(translator.code, operands, _optional(operands, 2), access)
    return []


def _optional(operands: list[Tensor], position: int) -> Tensor | None:
    return operands[position] if position < len(operands) else None


def _to_bits(element: Element, text: str) -> str:
    return f"vx_{element.name}_bits({text})" if element.is_float and element.bits >= 32 else text


def _from_bits(element: Element, text: str) -> str:
    return f"vx_{element.name}_of({text})" if element.is_float and element.bits >= 32 else text


def _update(code: Code, operation: Operation, pointer: str, value: str) -> str:
    """Writes one read-modify-write, and returns the C for the old value."""
    element, kind = operation.type.element, operation.integer("atomic_rmw_op")
    order = f"__ATOMIC_{_MEMORY_ORDERS[operation.integer('sem')]}"
    word = element.c_type if kind in _SIGNED_ATOMICS else element.unsigned_type
    address = f"({word} *){pointer}"
    if kind != _FLOAT_ADD:
        function = f"__atomic_{_ATOMIC_FUNCTIONS[kind]}"
        return _from_bits(element, f"{function}({address}, {_to_bits(element, value)}, {order})")

    old = code.name("old")
    total = f"{widened(element, _from_bits(element, old))} + {widened(element, value)}"
    new = _to_bits(element, narrowed(element, total))
    code.line(f"{word} {old} = __atomic_load_n({address}, __ATOMIC_RELAXED);")
    code.line(f"while (!VX_COMPARE_EXCHANGE({address}, &{old}, {new}, {order})) {{}}")
    return _from_bits(element, old)


def _atomic_update(
    translator: Translator, operation: Operation, operands: list[Tensor]
) -> Sequence[Tensor]:
    code = translator.code
    (result,) = translator.new_storage(operation.results)
    with each_element(code, operands, vector=False) as position:
        pointer, value, mask, *_ = [*map(position.read, operands), "true"]
        position.write(result, "0")
        with code.scope(f"if ({mask})"):
            position.write(result, _update(code, operation, pointer, value))
    return [result]


def _compare_and_swap(
    translator: Translator, operation: Operation, operands: list[Tensor]
) -> Sequence[Tensor]:
    code, element = translator.code, operation.type.element
    order = f"__ATOMIC_{_MEMORY_ORDERS[operation.integer('sem')]}"
    (result,) = translator.new_storage(operation.results)
    with each_element(code, operands, vector=False) as position:
        pointer, expected, value = map(position.read, operands)
        old, address = code.name("old"), f"({element.unsigned_type} *){pointer}"
        code.line(f"{element.unsigned_type} {old} = {_to_bits(element, expected)};")
        code.line(f"VX_COMPARE_EXCHANGE({address}, &{old}, {_to_bits(element, value)}, {order});")
        position.write(result, _from_bits(element, old))
    return [result]


HANDLERS: dict[str, Handler] = {
    "tt.load": _load,
    "tt.store": _store,
    "tt.atomic_rmw": _atomic_update,
    "tt.atomic_cas": _compare_and_swap,
}
