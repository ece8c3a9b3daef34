"""tl.dot: widens its operands into tiles, and calls the matrix product of templates/dot.c.in."""

from collections.abc import Sequence

from .. import c_text
from .conversions import float_to_float
from .elements import F32, Element
from .loops import assign, in_memory
from .tensors import Map, Rule, Tensor, Tile
from .translator import Handler, Translator
from .ttir import Operation


def _definition(element: Element) -> str:
    return c_text.fill(
        "dot.c.in",
        T=element.c_type,
        type=element.name,
        bits=element.bits,
        Vector=f"v{'float' if element.is_float else 'int'}{element.bits}m4_t",
        load=f"__riscv_vle{element.bits}_v_{element.name}m4",
        multiply_add="__riscv_vfmacc" if element.is_float else "__riscv_vmacc",
    )


def _converted(tensor: Tensor, element: Element) -> Tensor:
    if tensor.element == element:
        return tensor

    def formula(x: str) -> str:
        return float_to_float(tensor.element, element, x) if element.is_float else x

    return Map(element, Rule("convert", formula), [tensor])


def _may_overwrite_addend(operation: Operation) -> bool:
    """Whether the addend is the enclosing loop's own accumulator, and nothing else reads it."""
    addend, loop = operation.operands[2], operation.parent
    if loop is None or loop.name != "scf.for":
        return False
    return addend in loop.regions[0][0].arguments and len(addend.users) == 1


def _dot(translator: Translator, operation: Operation, operands: list[Tensor]) -> Sequence[Tensor]:
    code, result = translator.code, operation.type
    element = F32 if result.element.is_narrow_float else result.element
    *batch, rows, columns = result.shape
    depth = operation.operands[0].type.shape[-1]

    left, right = (in_memory(code, _converted(operand, element)) for operand in operands[:2])
    total = _converted(operands[2], element)
    if not (isinstance(total, Tile) and _may_overwrite_addend(operation)):
        addend, total = total, Tile(code.allocate(element, 1 << total.width, "dot"), total.width)
        assign(code, total, addend)

    translator.definitions[f"vx_dot_{element.name}"] = _definition(element)
    tiles = ", ".join(code.use(tile.slot) for tile in (total, left, right))
    sizes = f"{batch[0] if batch else 1}, {rows}, {columns}, {depth}"
    code.line(f"vx_dot_{element.name}({tiles}, {sizes});")
    return [_converted(total, result.element)]


HANDLERS: dict[str, Handler] = {"tt.dot": _dot}
