"""The C text of one program, and the memory for its tiles.

All tiles lie in one block of memory. Two share an address if the text never needs both at once,
which keeps a long kernel's working set in the cache and its need for stack small and known.
"""

import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from .elements import Element

TILE_ALIGNMENT = 64


@dataclass
class Slot:
    """A tile's memory, and the span of text in which it is needed."""

    name: str
    element: Element
    size: int
    first_use: int
    last_use: int
    offset: int = 0


class Code:
    def __init__(self) -> None:
        self._scopes: list[list[str]] = [[]]
        self._numbers = itertools.count()
        self._clock = itertools.count()
        self._slots: list[Slot] = []

    @property
    def depth(self) -> int:
        return len(self._scopes) - 1

    def name(self, hint: str) -> str:
        """A new identifier, which resembles the user's name for the thing."""
        stem = re.match(r"%?([A-Za-z]\w*?)?(_?\d+)*(#\d+)?$", hint, re.ASCII)
        return f"{stem and stem[1] or 't'}_{next(self._numbers)}"

    def line(self, text: str) -> None:
        self._scopes[-1].append(text)

    def note(self, text: str) -> None:
        """A comment on the lines that follow. It replaces one that no line followed."""
        lines = self._scopes[-1]
        if lines and lines[-1].startswith("//"):
            lines.pop()
        lines.append(f"// {text}")

    def define(self, element: Element, text: str, hint: str = "", depth: int = -1) -> str:
        """Names a value, here or in front of the open scopes that are deeper than `depth`."""
        name = self.name(hint)
        self._scopes[depth].append(f"{element.declare(name)} = {text};")
        return name

    @contextmanager
    def scope(self, *heading: str) -> Iterator[None]:
        self._scopes.append([])
        yield
        body = [f"  {line}" for line in self._scopes.pop()]
        self._scopes[-1] += [*heading[:-1], f"{heading[-1]} {{", *body, "}"]

    @contextmanager
    def group(self) -> Iterator[None]:
        """Lines that `define` must not come between, such as an if and its else."""
        self._scopes.append([])
        yield
        lines = self._scopes.pop()
        self._scopes[-1] += lines

    @contextmanager
    def loop(self, *heading: str) -> Iterator[None]:
        """A scope that repeats, so the older tiles that it uses are needed up to its end."""
        start = next(self._clock)
        with self.scope(*heading):
            yield
        for slot in self._slots:
            if slot.first_use < start < slot.last_use:
                self.use(slot)

    def allocate(self, element: Element, count: int, hint: str) -> Slot:
        size = -(-element.bytes * count // TILE_ALIGNMENT) * TILE_ALIGNMENT
        now = next(self._clock)
        self._slots.append(Slot(self.name(hint), element, size, now, now))
        return self._slots[-1]

    def use(self, slot: Slot) -> str:
        slot.last_use = next(self._clock)
        return slot.name

    def finish(self, memory: str) -> tuple[list[str], int]:
        """The lines, and how many bytes they need at the `char` pointer named `memory`."""
        _assign_offsets(self._slots)
        declarations = []
        for slot in self._slots:
            pointer = slot.element.pointer()
            address = f"({pointer.c_type})({memory} + {slot.offset})"
            declarations.append(f"{pointer.declare(slot.name)} = {address};")
        size = max((slot.offset + slot.size for slot in self._slots), default=0)
        return declarations + self._scopes[0], size


def _assign_offsets(slots: list[Slot]) -> None:
    """Gives each slot, largest first, the lowest offset that is free for its whole span."""
    placed: list[Slot] = []
    for slot in sorted(slots, key=lambda slot: -slot.size):
        rivals = [
            other
            for other in placed
            if other.first_use <= slot.last_use and slot.first_use <= other.last_use
        ]
        for rival in sorted(rivals, key=lambda rival: rival.offset):
            if slot.offset + slot.size <= rival.offset:
                break
            slot.offset = max(slot.offset, rival.offset + rival.size)
        placed.append(slot)
