"""Branches, loops and calls. A call is replaced by its function's body."""

from collections.abc import Sequence

from .elements import I64
from .loops import assign, copy
from .tensors import Map, Rule, Scalar, Tensor, splat, uniform_value
from .translator import Handler, Translator, scalar_text
from .ttir import Operation, Value

_ADD = Rule("arith.addi", "{0} + {1}".format)


class _Carried:
    """A value that passes from one turn of a loop to the next, in storage of its own."""

    def __init__(self, translator: Translator, argument: Value, initial: Tensor) -> None:
        self.translator = translator
        self.storage = copy(translator.code, initial, argument.name)

    def value(self) -> Tensor:
        # Recipes outlive the moment, so they must not name a variable that is about to change.
        return self.storage if self.storage.width else copy(self.translator.code, self.storage)

    def next_value(self, yielded: Tensor) -> Tensor:
        return yielded


class _Drifting(_Carried):
    """A tensor whose elements all grow by the same amount, as in `pointers += BLOCK * stride`.

    Only their distance from the start is carried, so the loop still sees how they are laid out.
    """

    def __init__(
        self, translator: Translator, argument: Value, initial: Tensor, steps: list[Value]
    ) -> None:
        element = I64 if initial.element.pointee else initial.element
        super().__init__(translator, argument, Scalar(element, "0"))
        self.initial = initial
        self.steps = steps

    def value(self) -> Tensor:
        distance = splat(super().value(), self.initial.width)
        return Map(self.initial.element, _ADD, [self.initial, distance])

    def next_value(self, yielded: Tensor) -> Tensor:
        distance = self.storage
        for step in self.steps:
            scalar = uniform_value(self.translator.tensors[step])
            assert scalar is not None
            distance = Map(distance.element, _ADD, [distance, scalar])
        return copy(self.translator.code, distance)


def _uniform_steps(argument: Value, yielded: Value) -> list[Value] | None:
    """The splats whose addition leads from a loop's argument to the value that it yields."""
    steps = []
    while yielded is not argument:
        addition = yielded.definer
        if addition is None or addition.name not in ("tt.addptr", "arith.addi"):
            return None
        yielded, step = addition.operands
        if step.definer is None or step.definer.name not in ("tt.splat", "arith.constant"):
            return None
        steps.append(step)
    return steps


def _carry(translator: Translator, argument: Value, initial: Tensor, yielded: Value) -> _Carried:
    is_mask = initial.element.bits == 1
    steps = _uniform_steps(argument, yielded) if initial.width and not is_mask else None
    if steps is None or any(step.type.element.bits == 1 for step in steps):
        return _Carried(translator, argument, initial)
    return _Drifting(translator, argument, initial, steps)


def _advance(translator: Translator, carried: list[_Carried], yielded: list[Tensor]) -> None:
    """Updates all the carried values as if at once."""
    changing = {item.storage for item in carried}
    values = []
    for item, tensor in zip(carried, yielded, strict=True):
        value = item.next_value(tensor)
        at_risk = (value.tiles - {item.storage}) | value.moved_tiles
        values.append(copy(translator.code, value) if at_risk & changing else value)
    for item, value in zip(carried, values, strict=True):
        assign(translator.code, item.storage, value)


def _for(translator: Translator, operation: Operation, operands: list[Tensor]) -> Sequence[Tensor]:
    code, body = translator.code, operation.regions[0]
    start, stop, step = map(scalar_text, operands[:3])
    counter, *arguments = body[0].arguments
    triples = zip(arguments, operands[3:], body[0].terminator.operands, strict=True)
    carried = [_carry(translator, *triple) for triple in triples]

    name = code.name(counter.name)
    # A counter of 64 bits cannot overflow on its way past a bound of 32.
    with code.loop(f"for (int64_t {name} = {start}; {name} < {stop}; {name} += {step})"):
        index = Scalar(counter.type.element, code.define(counter.type.element, name, counter.name))
        yielded = translator.run(body, [index, *(item.value() for item in carried)])
        _advance(translator, carried, yielded)
    return [item.value() for item in carried]


def _while(
    translator: Translator, operation: Operation, operands: list[Tensor]
) -> Sequence[Tensor]:
    code, (test, body) = translator.code, operation.regions
    results = translator.new_storage(operation.results)
    pairs = zip(test[0].arguments, operands, strict=True)
    carried = [_Carried(translator, *pair) for pair in pairs]
    with code.loop("while (true)"):
        condition, *forwarded = translator.run(test, [item.value() for item in carried])
        with code.scope(f"if (!{scalar_text(condition)})"):
            translator.assign(results, forwarded)
            code.line("break;")
        _advance(translator, carried, translator.run(body, forwarded))
    return results


def _if(translator: Translator, operation: Operation, operands: list[Tensor]) -> Sequence[Tensor]:
    results = translator.new_storage(operation.results)
    headings = f"if ({scalar_text(operands[0])})", "else"
    for heading, region in zip(headings, operation.regions, strict=True):
        if region:
            with translator.code.scope(heading):
                translator.assign(results, translator.run(region, []))
    return results


def _call(translator: Translator, operation: Operation, operands: list[Tensor]) -> Sequence[Tensor]:
    return translator.run(translator.functions[operation.string("callee")].regions[0], operands)


HANDLERS: dict[str, Handler] = {
    "scf.for": _for,
    "scf.while": _while,
    "scf.if": _if,
    "tt.call": _call,
}
