"""Tensors as recipes for their elements.

Only a Tile occupies memory. The others cost nothing until a loop asks for an element, so a chain of
element-wise operations and changes of shape becomes the body of a single loop.

A tensor knows no shape, only its `width`: it has 2 ** width elements, in row-major order. Its
`cuts` are the bit positions at which a loop over it must be split in two, so that all that it reads
advances by a fixed step in each loop.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .code import Slot
from .elements import I32, Element
from .indices import Bit, Index

Formula = Callable[..., str]


class Tensor:
    def __init__(self, element: Element, width: int, *sources: "Tensor") -> None:
        self.element = element
        self.width = width
        self.cuts: frozenset[int] = frozenset().union(*(source.cuts for source in sources))
        self.height: int = 1 + max((source.height for source in sources), default=0)
        # The tiles that an element is computed from, and those of them read at another position.
        self.tiles: frozenset[Tile] = frozenset().union(*(source.tiles for source in sources))
        self.moved_tiles: frozenset[Tile] = frozenset().union(
            *(source.moved_tiles for source in sources)
        )


class Scalar(Tensor):
    """A C constant or variable. The text needs no parentheses around it."""

    def __init__(self, element: Element, text: str) -> None:
        super().__init__(element, 0)
        self.text = text


class Range(Tensor):
    """Each element is its own number, plus `start`."""

    def __init__(self, width: int, start: int = 0) -> None:
        super().__init__(I32, width)
        self.start = start


class Tile(Tensor):
    def __init__(self, slot: Slot, width: int) -> None:
        super().__init__(slot.element, width)
        self.slot = slot
        self.tiles = frozenset([self])


@dataclass(frozen=True)
class Rule:
    """How to compute an element: the operation's name, and its C given its operands' C."""

    name: str
    formula: Formula
    # Which comparison, by MLIR's number.
    predicate: int | None = None


class Map(Tensor):
    """An element-wise operation on tensors of one width."""

    def __init__(
        self, element: Element, rule: Rule, operands: Sequence[Tensor], hint: str = ""
    ) -> None:
        super().__init__(element, operands[0].width, *operands)
        self.rule = rule
        self.operands = operands
        self.hint = hint


class View(Tensor):
    """Another tensor's elements, repeated, rearranged or in part.

    `origins` has an entry for each bit of the source's index: which bit of this tensor's index it
    is, or a fixed bit.
    """

    def __init__(self, source: Tensor, width: int, origins: Sequence[int | Bit]) -> None:
        super().__init__(source.element, width, source)
        self.source = source
        self.origins = origins
        self.moved_tiles = source.tiles
        self.cuts = frozenset(bit for bit in range(1, width) if not self._is_smooth_at(bit))

    def source_index(self, index: Index) -> Index:
        return tuple(
            index[origin] if isinstance(origin, int) else origin for origin in self.origins
        )

    def _is_smooth_at(self, bit: int) -> bool:
        below, above = (
            self.origins.index(own) if own in self.origins else None for own in (bit - 1, bit)
        )
        if below is None or above is None:
            return below is above
        return above == below + 1 and above not in self.source.cuts


def splat(scalar: Tensor, width: int) -> Tensor:
    return View(scalar, width, ()) if width else scalar


def uniform_value(tensor: Tensor) -> Scalar | None:
    """The one value of all the elements, if they are known to be equal."""
    while isinstance(tensor, View):
        tensor = tensor.source
    return tensor if isinstance(tensor, Scalar) else None


def fix_bits(tensor: Tensor, start: int, bits: Index) -> Tensor:
    """The slice in which the index has these bits from position `start` on."""
    width = tensor.width - len(bits)
    return View(tensor, width, [*range(start), *bits, *range(start, width)])
