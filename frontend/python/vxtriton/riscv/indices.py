"""The position of an element, as the bits of its row-major number.

Triton's sizes are powers of two, so a broadcast, transpose, reshape, split or join only drops or
rearranges those bits. An index says where each bit comes from: a loop's counter, or a constant.
"""

from typing import NamedTuple


class Counter(NamedTuple):
    """A C variable that is below 2 ** width, and the depth of the scope that has it."""

    name: str
    width: int
    depth: int

    def bits(self) -> "Index":
        return tuple(Bit(self, position) for position in range(self.width))


class Bit(NamedTuple):
    """One bit of a counter. With no counter, `position` is the bit's constant value."""

    counter: Counter | None
    position: int


# The lowest bit comes first.
Index = tuple[Bit, ...]

ZERO, ONE = Bit(None, 0), Bit(None, 1)


def constant_index(number: int, width: int) -> Index:
    return tuple(ONE if number >> position & 1 else ZERO for position in range(width))


def number(index: Index, offset: int = 0) -> str:
    """The element's number as a C expression."""
    terms = []
    start = 0
    while start < len(index):
        counter, position = index[start]
        length = 1
        if counter is None:
            offset += position << start
        else:
            while index[start + length : start + length + 1] == ((counter, position + length),):
                length += 1
            term = _field(counter, position, length)
            terms.append(f"{term} * {1 << start}" if start else term)
        start += length
    constant = [str(offset)] if offset or not terms else []
    return " + ".join(terms[::-1] + constant)


def _field(counter: Counter, position: int, length: int) -> str:
    if length == counter.width:
        return counter.name
    return f"({counter.name} >> {position} & {(1 << length) - 1})"
