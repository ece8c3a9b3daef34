"""Loads, stores and atomics.

A load fills a tile at once, so a later store cannot change what it saw. Atomics are real ones,
because the parts of a grid may run on several threads.
"""

from collections.abc import Callable, Sequence

from .code import Code
from .conversions import narrowed, widened
from .elements import Element
from .indices import ZERO
from .loops import Position, each_element, each_row
from .strides import row_stride
from .tensors import Tensor
from .translator import Handler, Translator
from .ttir import Operation

# Writes one access, given the position and the C for the element in memory.
_Access = Callable[[Position, str], None]

# By Triton's numbers for them.
_MEMORY_ORDERS = {1: "RELAXED", 2: "ACQUIRE", 3: "RELEASE", 4: "ACQ_REL"}
_ATOMIC_FUNCTIONS = {
    **{1: "fetch_and", 2: "fetch_or", 3: "fetch_xor", 4: "fetch_add"},
    **{6: "fetch_max", 7: "fetch_min", 8: "fetch_max", 9: "fetch_min", 10: "exchange_n"},
}
_FLOAT_ADD = 5
_SIGNED_ATOMICS = (6, 7)


def _each_address(code: Code, tensors: list[Tensor], access: _Access) -> None:
    """Writes the loops over the pointers `tensors[0]`, with a version for consecutive ones."""
    pointers = tensors[0]
    with each_row(code, tensors) as nest:

        def anywhere() -> None:
            with nest.each_in_row() as position:
                access(position, f"*{position.read(pointers)}")

        stride = row_stride(nest, pointers)
        if stride is None or stride.step == "0":
            anywhere()
            return
        start = nest.read(pointers, nest.index((ZERO,) * len(nest.row)))

        def evenly(scale: str) -> None:
            with nest.each_in_row() as position:
                access(position, f"{start}[{position.column}{scale}]")

        is_known = stride.step.isdigit()
        scale = f" * {stride.step}" if is_known and stride.step != "1" else ""
        conditions = stride.conditions + ([] if is_known else [f"{stride.step} == 1"])
        if not conditions:
            evenly(scale)
            return
        with code.scope(f"if ({' && '.join(conditions)})"):
            evenly(scale)
        with code.scope("else"):
            if stride.conditions:
                anywhere()
            else:
                evenly(f" * {stride.step}")


def _load(translator: Translator, operation: Operation, operands: list[Tensor]) -> Sequence[Tensor]:
    pointers, *optional = operands
    (result,) = translator.new_storage(operation.results)

    def access(position: Position, element: str) -> None:
        if optional:
            mask, other, *_ = [*map(position.read, optional), "0"]
            element = f"{mask} ? {element} : {other}"
        position.write(result, element)

    if operation.flag("isVolatile"):
        with each_element(translator.code, operands, vector=False) as position:
            access(position, f"*({result.element.c_type} volatile *){position.read(pointers)}")
    else:
        _each_address(translator.code, operands, access)
    return [result]


def _store(translator: Translator, _: Operation, operands: list[Tensor]) -> Sequence[Tensor]:
    def access(position: Position, element: str) -> None:
        value, *mask = map(position.read, operands[1:])
        guard = f"if ({mask[0]}) " if mask else ""
        translator.code.line(f"{guard}{element} = {value};")

    _each_address(translator.code, operands, access)
    return []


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
