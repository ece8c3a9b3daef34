"""Writes the loop nests that compute tensors' elements.

A nest has as few loops as the tensors' cuts allow. Its innermost loop, the row, is the one for
Clang to vectorise. Each value is computed once, in the outermost loop in which it is known.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import pairwise

from .code import Code
from .elements import Element
from .indices import ZERO, Counter, Index, number
from .tensors import Map, Range, Scalar, Tensor, Tile, View, uniform_value

# A row of fewer than 2 ** this many elements gives way to a longer one, even if that is strided.
_SHORT_ROW_WIDTH = 3


class Nest:
    """An open nest, less its innermost loop."""

    def __init__(self, code: Code, width: int, row: range) -> None:
        self.code = code
        self.row = row
        self._index = [ZERO] * width
        self._outside = code.depth
        self._known: dict[tuple[Tensor, Index], str] = {}

    def index(self, row_bits: Index) -> Index:
        return (*self._index[: self.row.start], *row_bits, *self._index[self.row.stop :])

    @contextmanager
    def loop(self, bits: range, vector: bool = False) -> Iterator[Counter]:
        name = self.code.name("i")
        heading = [f"for (int64_t {name} = 0; {name} < {1 << len(bits)}; ++{name})"]
        if len(bits) > 1:
            heading.insert(0, "VX_VECTORISE" if vector else "VX_KEEP_LOOP")
        with self.code.loop(*heading):
            counter = Counter(name, len(bits), self.code.depth)
            self._index[bits.start : bits.stop] = counter.bits()
            yield counter

    @contextmanager
    def each_in_row(self, vector: bool = True) -> Iterator["Position"]:
        """The innermost loop. If it is a vector loop, its turns must not depend on each other."""
        if not self.row:
            yield Position(self, (), "0")
            return
        with self.loop(self.row, vector) as counter:
            yield Position(self, self.index(counter.bits()), counter.name)

    def read(self, tensor: Tensor, index: Index) -> str:
        """The name or literal that is an element's value."""
        if isinstance(tensor, Scalar):
            return tensor.text
        if isinstance(tensor, View):
            return self.read(tensor.source, tensor.source_index(index))
        if (tensor, index) not in self._known:
            text, hint = self._compute(tensor, index)
            depths = [bit.counter.depth for bit in index if bit.counter]
            depth = max([self._outside, *depths])
            self._known[tensor, index] = self.code.define(tensor.element, text, hint, depth)
        return self._known[tensor, index]

    def _compute(self, tensor: Tensor, index: Index) -> tuple[str, str]:
        if isinstance(tensor, Map):
            operands = [self.read(operand, index) for operand in tensor.operands]
            return tensor.rule.formula(*operands), tensor.hint
        if isinstance(tensor, Range):
            return number(index, tensor.start), "index"
        return self.place(tensor, index), ""

    def place(self, storage: Tensor, index: Index) -> str:
        """An element of a tile, of a view of one, or a variable, as something to assign to."""
        if isinstance(storage, View):
            return self.place(storage.source, storage.source_index(index))
        if isinstance(storage, Scalar):
            return storage.text
        assert isinstance(storage, Tile)
        return f"{self.code.use(storage.slot)}[{number(index)}]"


@dataclass
class Position:
    """The current element of a nest, and how far along its row it is."""

    nest: Nest
    index: Index
    column: str

    def read(self, tensor: Tensor) -> str:
        return self.nest.read(tensor, self.index)

    def write(self, storage: Tensor, text: str) -> None:
        self.nest.code.line(f"{self.nest.place(storage, self.index)} = {text};")


@contextmanager
def each_row(code: Code, tensors: Sequence[Tensor], in_order: bool = False) -> Iterator[Nest]:
    """Opens the outer loops over tensors of one width."""
    width = tensors[0].width
    cuts = sorted({0, width}.union(*(tensor.cuts for tensor in tensors)))
    loops = [range(start, stop) for start, stop in pairwise(cuts)] or [range(0)]
    keeps_lowest = in_order or len(loops[0]) >= _SHORT_ROW_WIDTH
    nest = Nest(code, width, loops[0] if keeps_lowest else max(loops, key=len))
    with ExitStack() as stack:
        for bits in reversed(loops):
            if bits != nest.row:
                stack.enter_context(nest.loop(bits))
        yield nest


@contextmanager
def each_element(code: Code, tensors: Sequence[Tensor], vector: bool = True) -> Iterator[Position]:
    """Opens all the loops. Without `vector`, they visit the elements one by one and in order."""
    with each_row(code, tensors, in_order=not vector) as nest, nest.each_in_row(vector) as position:
        yield position


def new_storage(code: Code, element: Element, width: int, hint: str = "") -> Tensor:
    """A tile, or for a single element a variable."""
    if width:
        return Tile(code.allocate(element, 1 << width, hint), width)
    return Scalar(element, code.define(element, "0", hint))


def assign(code: Code, storage: Tensor, tensor: Tensor) -> None:
    if storage is not tensor:
        with each_element(code, [storage, tensor]) as position:
            position.write(storage, position.read(tensor))


def copy(code: Code, tensor: Tensor, hint: str = "") -> Tensor:
    """The tensor's present value, in storage of its own."""
    if not tensor.width:
        value = Nest(code, 0, range(0)).read(tensor, ())
        is_variable = uniform_value(tensor) is not None
        name = code.define(tensor.element, value, hint) if is_variable else value
        return Scalar(tensor.element, name)
    storage = new_storage(code, tensor.element, tensor.width, hint)
    assign(code, storage, tensor)
    return storage


def in_memory(code: Code, tensor: Tensor) -> Tile:
    """The tensor as an array, even if it has a single element."""
    if isinstance(tensor, Tile):
        return tensor
    tile = Tile(code.allocate(tensor.element, 1 << tensor.width, ""), tensor.width)
    assign(code, tile, tensor)
    return tile
