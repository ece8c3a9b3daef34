"""Rewrites the floating-point constants of LLVM 23, which Triton 3.8 and later print, for LLVM 22.

The new forms are `+inf`, `-qnan`, `+nan(0x1)`, `f0x3C00`, and decimals that are not exact. What
they mean depends on the type, which is always the last floating-point type named before them.
"""

import re
import struct
from typing import NamedTuple


class _Format(NamedTuple):
    exponent_bits: int
    fraction_bits: int

    @property
    def sign(self) -> int:
        return 1 << (self.exponent_bits + self.fraction_bits)

    @property
    def infinity(self) -> int:
        return self.sign - (1 << self.fraction_bits)


_FORMATS = {
    "half": _Format(5, 10),
    "bfloat": _Format(8, 7),
    "float": _Format(8, 23),
    "double": _Format(11, 52),
}

# Strings and comments are matched only to be passed over.
_TOKEN = re.compile(
    r"""
    "[^"]*" | ;.* |
    (?<=[ (<\[]) (?:
        (?P<type> half | bfloat | float | double ) |
        f0x (?P<bits> [0-9A-Fa-f]+ ) |
        (?P<decimal> [-+]? \d+ \. \d* (?: e [-+]? \d+ )? ) |
        (?P<sign> [-+] ) (?P<special> inf | qnan | s?nan ) (?: \( (?P<payload> \w+ ) \) )?
    ) (?! [\w.] )
    """,
    re.VERBOSE,
)


def _nearest(type_name: str, value: float) -> int:
    code = {"half": ">e", "double": ">d"}.get(type_name, ">f")
    bits = int.from_bytes(struct.pack(code, value), "big")
    return (bits + 0x8000) >> 16 if type_name == "bfloat" else bits


def _bits(type_name: str, literal: re.Match[str]) -> int:
    if literal["bits"]:
        return int(literal["bits"], 16)
    if literal["decimal"]:
        return _nearest(type_name, float(literal["decimal"]))
    layout = _FORMATS[type_name]
    bits = layout.infinity | int(literal["payload"] or "0", 0)
    if literal["special"] in ("qnan", "nan"):
        bits |= 1 << (layout.fraction_bits - 1)
    return bits | layout.sign if literal["sign"] == "-" else bits


def _as_double(bits: int) -> int:
    """LLVM 22 writes a float as the double of the same value, or with the same payload."""
    single, double = _FORMATS["float"], _FORMATS["double"]
    if bits & single.infinity != single.infinity:
        return _nearest("double", struct.unpack(">f", bits.to_bytes(4, "big"))[0])
    payload = bits % (1 << single.fraction_bits) << (double.fraction_bits - single.fraction_bits)
    return (double.sign if bits & single.sign else 0) | double.infinity | payload


def _spell(type_name: str, bits: int) -> str:
    if type_name == "half":
        return f"0xH{bits:04X}"
    if type_name == "bfloat":
        return f"0xR{bits:04X}"
    return f"0x{_as_double(bits) if type_name == 'float' else bits:016X}"


def downgrade(ir: str) -> str:
    type_name = "double"

    def rewrite(token: re.Match[str]) -> str:
        nonlocal type_name
        type_name = token["type"] or type_name
        is_literal = token.lastgroup not in (None, "type")
        return _spell(type_name, _bits(type_name, token)) if is_literal else token[0]

    return _TOKEN.sub(rewrite, ir)
