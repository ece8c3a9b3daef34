"""Pieces of C: safe identifiers, strings and comments, and the package's own C files."""

import ctypes
import re
from collections.abc import Container
from pathlib import Path
from string import Template

from .errors import UserError

_PACKAGE = Path(__file__).parent

# Headers are read by C and C++, after any of the standard headers.
_RESERVED_WORDS = """
    alignas alignof asm auto bool case catch char char8_t char16_t char32_t compl complex concept
    const const_cast consteval constexpr constinit decltype default delete do double dynamic_cast
    enum errno explicit export extern false float friend goto inline int linux long mutable
    namespace new noexcept nullptr operator private protected public register reinterpret_cast
    requires restrict short signed sizeof static static_assert static_cast stderr stdin stdout
    struct switch template this thread_local throw true typedef typeid typename typeof union unix
    unsigned using virtual void volatile wchar_t xor and break class continue else for if not or
    return try while I NULL EOF NAN INFINITY
"""
_RESERVED = frozenset(_RESERVED_WORDS.split())


def _is_free_identifier(name: str) -> bool:
    is_ours_or_cs = re.match(r"vx_|VX_|VXTRITON_|__|u?int\d+_t$|U?INT\d+_", name)
    return name.isascii() and name.isidentifier() and name not in _RESERVED and not is_ours_or_cs


def check_function_name(name: str) -> None:
    """A kernel called `exp` or `select` would replace the C library's in the whole program."""
    note = "choose another with --out-name"
    if not _is_free_identifier(name) or name == "main":
        raise UserError(f"a C function cannot be called '{name}'", note=note)
    if hasattr(ctypes.CDLL("libm.so.6"), name):
        raise UserError(f"the C library has a function called '{name}' already", note=note)


def identifier(name: str, taken: Container[str]) -> str:
    """The name, or if C cannot have that, a similar one."""
    name = re.sub(r"\W", "_", name, flags=re.ASCII)
    while not _is_free_identifier(name) or name in taken:
        name = f"arg_{name}"
    return name


def string_literal(text: str) -> str:
    def escaped(byte: int) -> str:
        is_plain = 32 <= byte < 127 and chr(byte) not in '"\\?'
        return chr(byte) if is_plain else "\\n" if byte == 10 else f"\\{byte:03o}"

    return '"' + "".join(map(escaped, text.encode(errors="replace"))) + '"'


def comment(lines: list[str]) -> str:
    """Text for the inside of a /* comment */, whatever the lines hold."""
    plain = (line.encode("ascii", "backslashreplace").decode() for line in lines)
    return "\n   ".join(re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|\s", " ", line) for line in plain)


def support(*names: str) -> str:
    """Files of c/, which outputs contain so as to need nothing else."""
    return "\n".join((_PACKAGE / "c" / name).read_text() for name in names)


def fill(template: str, **fields: object) -> str:
    return Template((_PACKAGE / "templates" / template).read_text()).substitute(fields)
