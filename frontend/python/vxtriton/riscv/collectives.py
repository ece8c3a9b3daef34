"""Operations that combine or look up many elements: reductions, scans, gathers and the like."""

from collections.abc import Sequence

from . import elementwise
from .elements import I64
from .indices import ONE, ZERO, Counter, constant_index
from .loops import each_element, in_memory, new_storage
from .tensors import Range, Scalar, Tensor, View, fix_bits, splat
from .translator import Handler, Translator, scalar_text
from .ttir import Operation

_PURE = {*elementwise.HANDLERS, "arith.constant", "scf.if", "scf.yield", "cf.br", "cf.cond_br"}


def _apply_body(
    translator: Translator, operation: Operation, inputs: list[Tensor], outputs: list[Tensor]
) -> None:
    """Runs the operation's scalar function on each element of the inputs."""
    is_pure = all(
        (inner.name in _PURE or inner.name == f"{operation.name}.return")
        and not any(result.type.shape for result in inner.results)
        for inner in operation.nested()
    )
    with each_element(translator.code, inputs + outputs, vector=is_pure) as position:
        arguments = [Scalar(tensor.element, position.read(tensor)) for tensor in inputs]
        results = translator.run(operation.regions[0], arguments)
        for output, result in zip(outputs, results, strict=True):
            position.write(output, scalar_text(result))


def _reduce(
    translator: Translator, operation: Operation, operands: list[Tensor]
) -> Sequence[Tensor]:
    """Combines neighbours until one is left.

    Each round is element-wise, so any combiner vectorises. The order of the elements is kept, sums
    are pairwise, and the result does not depend on the length of the processor's vectors.
    """
    axis = operation.operands[0].type.axis_bits(operation.integer("axis"))
    for _ in axis:
        pairs = [fix_bits(x, axis.start, (bit,)) for bit in (ZERO, ONE) for x in operands]
        operands = [new_storage(translator.code, x.element, x.width - 1, "part") for x in operands]
        _apply_body(translator, operation, pairs, operands)
    return operands


def _scan(translator: Translator, operation: Operation, operands: list[Tensor]) -> Sequence[Tensor]:
    """Steps along the axis, and vectorises across the others."""
    code = translator.code
    axis = operation.type.axis_bits(operation.integer("axis"))
    if not axis:
        return operands
    last = (1 << len(axis)) - 1
    first, direction = (last, "-") if operation.flag("reverse") else (0, "+")
    results = translator.new_storage(operation.results)

    def slices(tensors: list[Tensor], where: int | str) -> list[Tensor]:
        if isinstance(where, int):
            bits = constant_index(where, len(axis))
        else:
            bits = Counter(where, len(axis), code.depth).bits()
        return [fix_bits(tensor, axis.start, bits) for tensor in tensors]

    translator.assign(slices(results, first), slices(operands, first))
    step = code.name("step")
    with code.loop("VX_KEEP_LOOP", f"for (int64_t {step} = 0; {step} < {last}; ++{step})"):
        before = code.define(I64, f"{first} {direction} {step}", "before")
        here = code.define(I64, f"{before} {direction} 1", "here")
        inputs = slices(results, before) + slices(operands, here)
        _apply_body(translator, operation, inputs, slices(results, here))
    return results


def _map(translator: Translator, operation: Operation, operands: list[Tensor]) -> Sequence[Tensor]:
    """The function takes `pack` neighbours from each operand at a time."""
    pack = operation.integer("pack")
    members = [constant_index(member, pack.bit_length() - 1) for member in range(pack)]
    results = translator.new_storage(operation.results)
    inputs, outputs = (
        [fix_bits(tensor, 0, member) for tensor in tensors for member in members]
        for tensors in (operands, results)
    )
    _apply_body(translator, operation, inputs, outputs)
    return results


def _gather(
    translator: Translator, operation: Operation, operands: list[Tensor]
) -> Sequence[Tensor]:
    code, indices = translator.code, operands[1]
    source = in_memory(code, operands[0])
    source_axis, axis = (
        value.type.axis_bits(operation.integer("axis")) for value in operation.operands
    )
    origins = [*range(axis.start), *(ZERO for _ in source_axis), *range(axis.stop, indices.width)]
    starts = View(Range(source.width), indices.width, origins)
    (result,) = translator.new_storage(operation.results)
    with each_element(code, [indices, starts]) as position:
        # An index out of range wraps round, and so stays within the tile.
        index = f"({position.read(indices)} & {(1 << len(source_axis)) - 1})"
        offset = f"{position.read(starts)} + {index} * {1 << axis.start}"
        position.write(result, f"{code.use(source.slot)}[{offset}]")
    return [result]


def _histogram(
    translator: Translator, operation: Operation, operands: list[Tensor]
) -> Sequence[Tensor]:
    code, width = translator.code, operation.type.width
    counts = in_memory(code, splat(Scalar(operation.type.element, "0"), width))
    with each_element(code, operands, vector=False) as position:
        value, *mask = map(position.read, operands)
        is_counted = " && ".join([*mask, f"(uint64_t){value} < {1 << width}"])
        code.line(f"if ({is_counted}) ++{code.use(counts.slot)}[{value}];")
    return [counts]


HANDLERS: dict[str, Handler] = {
    "tt.reduce": _reduce,
    "tt.scan": _scan,
    "tt.map_elementwise": _map,
    "tt.gather": _gather,
    "tt.histogram": _histogram,
}
