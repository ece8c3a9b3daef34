"""Finds how the addresses in a row of a load or store are spaced, and whether it needs its mask.

Triton gives every element its own address, which at face value makes each load a gather. Most rows
are really evenly spaced, though often only for the arguments at hand: a stride may turn out to be
1, and `offsets % n` may not wrap in this row. So the step is a C expression, and comes with
conditions to test at run time. Likewise most rows lie wholly inside their mask, as their ends show.

The analysis takes for granted that a signed offset of 32 bits or more does not overflow in mid-row.
"""

from typing import NamedTuple

from .indices import ONE, ZERO, Counter, Index
from .loops import Nest
from .tensors import Map, Range, Tensor, View

# MLIR's numbers for <, <=, > and >= on signed integers.
_SIGNED_ORDERINGS = range(2, 6)


class Stride(NamedTuple):
    step: str
    conditions: list[str]


def row_stride(nest: Nest, pointers: Tensor) -> Stride | None:
    """The step in elements along the nest's current row, if it can be even."""
    if not nest.row:
        return None
    finder = _Finder(nest)
    step = finder.step(pointers, nest.index(finder.column.bits()))
    return None if step is None else Stride(step, finder.conditions)


def row_inside(nest: Nest, mask: Tensor) -> list[str] | None:
    """Conditions under which the mask is true all along the nest's current row, if known."""
    finder = _Finder(nest)
    is_known = finder.require_true(mask, nest.index(finder.column.bits()))
    return list(dict.fromkeys(finder.conditions)) if is_known else None


class _Finder:
    def __init__(self, nest: Nest) -> None:
        self.nest = nest
        self.column = Counter("column", len(nest.row), 0)
        self.conditions: list[str] = []
        self.known: dict[tuple[Tensor, Index], str | None] = {}

    def require_true(self, mask: Tensor, index: Index) -> bool:
        if self.step(mask, index) == "0":
            self.conditions.append(self.at_end(mask, index, last=False))
            return True
        if isinstance(mask, View):
            return self.require_true(mask.source, mask.source_index(index))
        if not isinstance(mask, Map):
            return False
        if mask.rule.name == "arith.andi":
            return all(self.require_true(operand, index) for operand in mask.operands)
        is_ordering = mask.rule.name == "arith.cmpi" and mask.rule.predicate in _SIGNED_ORDERINGS
        if is_ordering and all(self.step(side, index) in ("0", "1") for side in mask.operands):
            self.conditions += [self.at_end(mask, index, last) for last in (False, True)]
            return True
        return False

    def step(self, tensor: Tensor, index: Index) -> str | None:
        if all(bit.counter != self.column for bit in index):
            return "0"
        if isinstance(tensor, View):
            return self.step(tensor.source, tensor.source_index(index))
        if isinstance(tensor, Range):
            return str(1 << index.index(self.column.bits()[0]))
        if not isinstance(tensor, Map):
            return None
        if (tensor, index) not in self.known:
            self.known[tensor, index] = self.step_of_operation(tensor, index)
        return self.known[tensor, index]

    def step_of_operation(self, tensor: Map, index: Index) -> str | None:
        steps = [self.step(operand, index) for operand in tensor.operands]
        if all(step == "0" for step in steps):
            return "0"
        if min(value.element.bits for value in (tensor, *tensor.operands)) < 32:
            return None
        match tensor.rule.name, *steps:
            case "arith.extsi" | "arith.trunci", step:
                return step
            case "tt.bitcast", step if _same_pointee_size(tensor, tensor.operands[0]):
                return step
            case ("arith.addi" | "tt.addptr", "0", step) | ("arith.addi" | "tt.addptr", step, "0"):
                return step
            case "arith.addi" | "tt.addptr", str(left), str(right):
                return self.wrapped(tensor, f"{left} + {right}")
            case "arith.subi", str(left), str(right):
                return self.wrapped(tensor, f"{left} - {right}")
            case ("arith.muli", "0", str(step)) | ("arith.muli", str(step), "0"):
                factor = self.at_end(tensor.operands[steps.index("0")], index, last=False)
                return factor if step == "1" else self.wrapped(tensor, f"{step} * {factor}")
            case "arith.remsi", "1", "0":
                # A remainder grows by one or drops, so the ends tell whether it dropped.
                first, last = (self.at_end(tensor, index, last) for last in (False, True))
                self.conditions.append(f"{last} - {first} == {(1 << self.column.width) - 1}")
                return "1"
            case "arith.divsi", "1", "0":
                first, last = (self.at_end(tensor, index, last) for last in (False, True))
                self.conditions.append(f"{last} == {first}")
                return "0"
        return None

    def at_end(self, tensor: Tensor, index: Index, last: bool) -> str:
        end = ONE if last else ZERO
        fixed = tuple(end if bit.counter == self.column else bit for bit in index)
        return self.nest.read(tensor, fixed)

    def wrapped(self, tensor: Tensor, text: str) -> str:
        """Arithmetic on steps, at the precision of the operation."""
        return f"((int{tensor.element.bits}_t)({text}))"


def _same_pointee_size(left: Tensor, right: Tensor) -> bool:
    pointees = left.element.pointee, right.element.pointee
    return pointees[0] is not None and len({p.bytes if p else 0 for p in pointees}) == 1
