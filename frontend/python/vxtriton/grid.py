"""Turns the expressions for a grid's sizes into C that computes them from the arguments."""

import ast
from dataclasses import dataclass

from .errors import UserError
from .signature import Signature

_SIZE_PARAMETERS = ("grid_x", "grid_y", "grid_z")

# c/grid.h has the functions. Triton's own tool takes C, in which / is what // is in Python.
_OPERATORS: dict[type[ast.operator], str] = {
    ast.Add: "({} + {})",
    ast.Sub: "({} - {})",
    ast.Mult: "({} * {})",
    ast.Div: "vx_divide({}, {}, &vx_valid)",
    ast.FloorDiv: "vx_divide({}, {}, &vx_valid)",
    ast.Mod: "vx_modulo({}, {}, &vx_valid)",
    ast.LShift: "({} << {})",
    ast.RShift: "({} >> {})",
}
_FUNCTIONS = {
    **dict.fromkeys(("cdiv", "triton.cdiv", "tl.cdiv"), "vx_cdiv({}, {}, &vx_valid)"),
    "min": "vx_min({}, {})",
    "max": "vx_max({}, {})",
}
_SYNTAX = "a size is made of integers, parameters, + - * / // % << >>, cdiv, min and max"


@dataclass(frozen=True)
class Grid:
    """Three sizes in C, and the parameters that the launcher takes for them, if any."""

    sizes: tuple[str, ...] = _SIZE_PARAMETERS
    parameters: tuple[str, ...] = _SIZE_PARAMETERS


def parse(text: str | None, signature: Signature) -> Grid:
    if text is None:
        return Grid()
    try:
        tree = ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError):
        raise UserError(f"cannot read the grid '{text}'", note=_SYNTAX) from None
    axes = tree.elts if isinstance(tree, ast.Tuple) else [tree]
    if not 1 <= len(axes) <= 3:
        raise UserError(f"a grid has 1 to 3 sizes, but '{text}' has {len(axes)}")
    sizes = [_to_c(axis, signature) for axis in axes]
    return Grid((*sizes, "1", "1")[:3], ())


def _to_c(node: ast.expr, signature: Signature) -> str:
    match node:
        case ast.Constant(int(value)) if value < 1 << 63:
            return f"INT64_C({value:d})"
        case ast.Name(name):
            return _name_to_c(name, signature)
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            template = _OPERATORS[type(operator)]
        case ast.Call(function, [left, right], []) if ast.unparse(function) in _FUNCTIONS:
            template = _FUNCTIONS[ast.unparse(function)]
        case _:
            raise UserError(f"the grid cannot have '{ast.unparse(node)}'", note=_SYNTAX)
    return template.format(_to_c(left, signature), _to_c(right, signature))


def _name_to_c(name: str, signature: Signature) -> str:
    integers = {p.name: f"(int64_t){p.c_name}" for p in signature.parameters if p.is_integer}
    for constant, value in signature.constants.items():
        if isinstance(value, int):
            integers[constant] = f"INT64_C({value:d})"
    if name not in integers:
        note = f"those are {', '.join(integers)}" if integers else ""
        raise UserError(f"the grid has '{name}', which is no integer of the kernel's", note=note)
    return integers[name]
