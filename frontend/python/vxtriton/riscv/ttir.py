"""Triton's IR as plain objects: operations that hold regions of blocks of operations."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..errors import Place
from .elements import Element


@dataclass(frozen=True)
class Type:
    """A tensor, or with an empty shape a scalar. Every size is a power of two."""

    element: Element
    shape: tuple[int, ...] = ()

    @property
    def width(self) -> int:
        """How many bits it takes to number the elements."""
        return self.axis_bits(0).stop if self.shape else 0

    def axis_bits(self, axis: int) -> range:
        """Which bits of an element's row-major number are its position along an axis."""
        widths = [size.bit_length() - 1 for size in self.shape[axis:]]
        return range(sum(widths[1:]), sum(widths))


@dataclass(eq=False)
class Value:
    name: str
    type: Type
    definer: Operation | None = None
    users: list[Operation] = field(default_factory=list)


@dataclass(eq=False)
class Block:
    arguments: list[Value] = field(default_factory=list)
    operations: list[Operation] = field(default_factory=list)

    @property
    def terminator(self) -> Operation:
        return self.operations[-1]


Region = list[Block]


@dataclass(eq=False)
class Operation:
    name: str
    parent: Operation | None = None
    operands: list[Value] = field(default_factory=list)
    results: list[Value] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    regions: list[Region] = field(default_factory=list)
    successors: list[Block] = field(default_factory=list)
    place: Place | None = None

    @property
    def type(self) -> Type:
        """The type of the first result."""
        return self.results[0].type

    def flag(self, attribute: str) -> bool:
        return self.attributes.get(attribute, "false") != "false"

    def integer(self, attribute: str) -> int:
        return int(self.attributes[attribute].split(":")[0])

    def integers(self, attribute: str) -> list[int]:
        _, _, items = self.attributes[attribute].partition(":")
        return [int(item) for item in re.findall(r"-?\d+", items)]

    def string(self, attribute: str) -> str:
        """A string, or the name in a reference to a symbol."""
        text = self.attributes[attribute].removeprefix("@")
        return unquote(text) if text.startswith('"') else text

    def nested(self) -> Iterator[Operation]:
        """Every operation inside this one, in the order of the text."""
        for region in self.regions:
            for block in region:
                for operation in block.operations:
                    yield operation
                    yield from operation.nested()


def unquote(literal: str) -> str:
    def unescape(match: re.Match[bytes]) -> bytes:
        return bytes.fromhex(match[1].decode()) if match[1] else match[2]

    raw = re.sub(rb"\\(?:([0-9A-F]{2})|(.))", unescape, literal[1:-1].encode())
    return raw.decode(errors="replace")
