"""Gives each of a kernel's parameters a type or a constant value.

The syntax is that of Triton's own `triton.tools.compile`: "*fp32:16, i32, 1024". Beyond that, a
constant may be any literal, may be given by name, and may be left to its default. An entry may
also repeat its parameter's name, or be "constexpr", as in the signatures of Triton's `ASTSource`.
"""

import ast
import inspect
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import triton.language as tl
from triton.compiler import ASTSource

from . import c_text
from .errors import UserError

C_TYPES = {
    "i1": "bool",
    "u1": "bool",
    **{f"i{bits}": f"int{bits}_t" for bits in (8, 16, 32, 64)},
    **{f"u{bits}": f"uint{bits}_t" for bits in (8, 16, 32, 64)},
    "fp32": "float",
    "fp64": "double",
}
# C has no types for these. A caller passes a float, or points to their bits.
NARROW_FLOATS = {"fp16": "uint16_t", "bf16": "uint16_t", "fp8e4nv": "uint8_t", "fp8e5": "uint8_t"}

# The launchers' own parameters.
_TAKEN_NAMES = ("stream", "part", "parts", "grid_x", "grid_y", "grid_z")


@dataclass(frozen=True)
class Parameter:
    """One that the caller passes at run time."""

    name: str
    c_name: str
    element: str
    is_pointer: bool
    is_const: bool
    is_multiple_of_16: bool

    @property
    def triton_type(self) -> str:
        return "*" * self.is_pointer + "k" * self.is_const + self.element

    @property
    def is_integer(self) -> bool:
        return not self.is_pointer and self.element[0] in "iu"

    @property
    def is_narrow_float(self) -> bool:
        return not self.is_pointer and self.element in NARROW_FLOATS

    def declaration(self) -> str:
        if not self.is_pointer:
            return f"{C_TYPES.get(self.element, 'float')} {self.c_name}"
        return f"{'const ' * self.is_const}{C_TYPES.get(self.element, 'void')} *{self.c_name}"

    def value(self) -> str:
        """The C for what the kernel receives."""
        return f"vx_to_{self.element}({self.c_name})" if self.is_narrow_float else self.c_name


@dataclass
class Signature:
    kernel: Any
    parameters: list[Parameter] = field(default_factory=list)
    constants: dict[str, Any] = field(default_factory=dict)

    def source(self) -> Any:
        """The kernel in the form that Triton's compiler takes."""
        names = self.kernel.arg_names
        types = dict.fromkeys(names, "constexpr") | {p.name: p.triton_type for p in self.parameters}
        hints = {
            (names.index(parameter.name),): [["tt.divisibility", 16]]
            for parameter in self.parameters
            if parameter.is_multiple_of_16
        }
        return ASTSource(self.kernel, types, self.constants, hints)


def bind(kernel: Any, text: str, definitions: Sequence[str], scope: Mapping[str, Any]) -> Signature:
    """`definitions` are NAME=VALUE, and `text` covers the other parameters, in order."""
    named = _by_name(kernel, definitions)
    open_names = [name for name in kernel.arg_names if name not in named]
    order = "the signature is for " + (", ".join(open_names) or "nothing")
    given = _by_position(kernel.arg_names, named, _split_at_commas(text), order)

    signature = Signature(kernel)
    for parameter in kernel.params:
        name = parameter.name
        if name in named:
            signature.constants[name] = _constant(name, named[name], scope)
        elif name in given:
            _add_entry(signature, parameter, given[name], scope)
        elif parameter.default is not inspect.Parameter.empty:
            signature.constants[name] = parameter.default
        elif parameter.is_constexpr:
            note = f"add it to the signature, or pass -D {name}=VALUE"
            raise UserError(f"the constant '{name}' has no value", note=note)
        else:
            raise UserError(f"the signature has no entry for '{name}'", note=order)
    return signature


def _split_at_commas(text: str) -> list[str]:
    """Commas in quotes or brackets do not count, and nor does a last one."""
    entries, depth = [""], 0
    for piece in re.findall(r"""'[^']*'|"[^"]*"|.""", text, re.DOTALL):
        depth += (piece in ("(", "[")) - (piece in (")", "]"))
        if piece == "," and depth == 0:
            entries.append("")
        else:
            entries[-1] += piece
    entries = [entry.strip() for entry in entries]
    return entries if entries[-1] else entries[:-1]


def _by_position(
    names: Sequence[str], named: Mapping[str, str], entries: Sequence[str], order: str
) -> dict[str, str]:
    """A parameter in `named` has no entry, or "constexpr", which only holds a place."""
    given = {}
    waiting = list(entries)
    for name in names:
        if not waiting:
            break
        labelled = re.fullmatch(r"(\w+)\s*[:=]\s*(.*)", waiting[0], re.DOTALL)
        label, entry = (
            labelled.groups() if labelled and labelled[1] in names else (name, waiting[0])
        )
        if label == name and entry in ("constexpr", "tl.constexpr"):
            del waiting[0]
        elif name not in named:
            if label != name:
                raise UserError(f"'{waiting[0]}' stands in the place of '{name}'", note=order)
            given[name] = entry
            del waiting[0]
    if waiting:
        places = len(entries) - len(waiting)
        message = f"the signature has {len(entries)} entries, for {places} parameters"
        raise UserError(message, note=order)
    return given


def _by_name(kernel: Any, definitions: Sequence[str]) -> dict[str, str]:
    named = {}
    for definition in definitions:
        name, has_value, value = (part.strip() for part in definition.partition("="))
        if not has_value:
            raise UserError(f"-D {definition} gives no value", note="write -D NAME=VALUE")
        if name not in kernel.arg_names:
            note = f"its parameters are {', '.join(kernel.arg_names)}"
            raise UserError(f"the kernel has no parameter '{name}'", note=note)
        named[name] = value
    return named


def _add_entry(signature: Signature, parameter: Any, entry: str, scope: Mapping[str, Any]) -> None:
    name = parameter.name
    typed = re.fullmatch(r"(\*k?)?\s*(\w+)\s*(?::\s*(.*))?", entry)
    is_type = typed and typed[2] in C_TYPES | NARROW_FLOATS
    if not typed or not is_type:
        signature.constants[name] = _constant_entry(parameter, entry, scope)
        return

    star, element, hint = typed.groups()
    if parameter.is_constexpr:
        note = "the constant for a type is written like tl.float16"
        raise UserError(f"'{name}' is a tl.constexpr, so needs a value, not '{entry}'", note=note)
    is_whole = bool(star) or element[0] in "iu"
    if hint == "1" and is_whole and not star:
        signature.constants[name] = 1
        return
    if hint is not None and not (hint == "16" and is_whole):
        note = "a pointer or an integer may have :16, and an integer :1"
        raise UserError(f"'{entry}', for '{name}', has a hint that is not valid", note=note)
    others = {*signature.kernel.arg_names, *(p.c_name for p in signature.parameters)} - {name}
    c_name = c_text.identifier(name, {*_TAKEN_NAMES, *others})
    is_const = bool(star) and (star == "*k" or parameter.is_const)
    signature.parameters.append(Parameter(name, c_name, element, bool(star), is_const, bool(hint)))


def _constant_entry(parameter: Any, entry: str, scope: Mapping[str, Any]) -> Any:
    """A bare word is a string only for a tl.constexpr. Anywhere else it is a mistyped type."""
    if parameter.is_constexpr:
        return _constant(parameter.name, entry, scope)
    try:
        return _literal(entry)
    except ValueError:
        types = ", ".join(C_TYPES | NARROW_FLOATS)
        note = f"the types are {types}, and pointers to them such as *fp32"
        raise UserError(f"'{entry}', for '{parameter.name}', is not a type", note=note) from None


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (SyntaxError, TypeError, ValueError):
        return float(text)


def _constant(name: str, text: str, scope: Mapping[str, Any]) -> Any:
    try:
        return _literal(text)
    except ValueError:
        pass
    if text.isidentifier():
        return text
    if text.startswith("tl.") and isinstance(dtype := getattr(tl, text[3:], None), tl.dtype):
        return dtype
    if text.startswith("@") and text[1:] in scope:
        return scope[text[1:]]
    note = "a constant is a Python literal, a word, a type like tl.float16, or @NAME from the file"
    raise UserError(f"'{text}', for '{name}', is not a constant", note=note)
