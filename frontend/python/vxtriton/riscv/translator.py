"""Walks Triton's IR and hands each operation to its handler, which writes C or returns recipes."""

from collections.abc import Callable, Mapping, Sequence
from graphlib import TopologicalSorter

from ..errors import Place, UserError
from . import loops
from .code import Code
from .tensors import Map, Scalar, Tensor
from .ttir import Block, Operation, Region, Value

# Takes the operands' tensors, and returns the results'.
Handler = Callable[["Translator", Operation, list[Tensor]], Sequence[Tensor]]

# A taller recipe is stored, which bounds a loop's need for registers and this program's for stack.
_MAX_HEIGHT = 64

_USERS_NAMES = {
    "tt.dot_scaled": "tl.dot_scaled",
    "tt.elementwise_inline_asm": "tl.inline_asm_elementwise",
}


class Translator:
    def __init__(
        self, module: Operation, handlers: Mapping[str, Handler], worth_storing: set[Value]
    ) -> None:
        self.code = Code()
        # The C of the functions that only some kernels call, by name.
        self.definitions: dict[str, str] = {}
        self.functions = {
            function.string("sym_name"): function for function in module.regions[0][0].operations
        }
        self.tensors: dict[Value, Tensor] = {}
        self._handlers = handlers
        self._worth_storing = worth_storing
        self._place: Place | None = None

    def new_storage(self, values: Sequence[Value]) -> list[Tensor]:
        return [
            loops.new_storage(self.code, value.type.element, value.type.width, value.name)
            for value in values
        ]

    def assign(self, storage: Sequence[Tensor], tensors: Sequence[Tensor]) -> None:
        for destination, tensor in zip(storage, tensors, strict=True):
            loops.assign(self.code, destination, tensor)

    def run(self, region: Region, arguments: Sequence[Tensor]) -> list[Tensor]:
        """Writes a region in place, and returns what it yields."""
        if len(region) == 1:
            return self._run_block(region[0], arguments)

        exits = [block.terminator for block in region if not block.terminator.successors]
        results = self.new_storage(exits[0].operands)
        inputs = {block: self.new_storage(block.arguments) for block in region[1:]}
        inputs[region[0]] = list(arguments)
        labels = {block: self.code.name("block") for block in region[1:]}
        end = self.code.name("end")

        def jump(label: str, storage: list[Tensor], tensors: list[Tensor]) -> None:
            self.assign(storage, tensors)
            self.code.line(f"goto {label};")

        for block in _in_running_order(region):
            if block in labels:
                self.code.line(f"{labels[block]}:;")
            operands = self._run_block(block, inputs[block])
            match block.terminator.successors:
                case []:
                    jump(end, results, operands)
                case [target]:
                    jump(labels[target], inputs[target], operands)
                case [taken, other]:
                    split = 1 + len(taken.arguments)
                    with self.code.scope(f"if ({scalar_text(operands[0])})"):
                        jump(labels[taken], inputs[taken], operands[1:split])
                    jump(labels[other], inputs[other], operands[split:])
        self.code.line(f"{end}:;")
        return results

    def _run_block(self, block: Block, arguments: Sequence[Tensor]) -> list[Tensor]:
        self.tensors.update(zip(block.arguments, arguments, strict=True))
        for operation in block.operations[:-1]:
            self._run_operation(operation)
        return [self.tensors[operand] for operand in block.terminator.operands]

    def _run_operation(self, operation: Operation) -> None:
        handler = self._handlers.get(operation.name)
        if handler is None:
            raise unsupported(_USERS_NAMES.get(operation.name, operation.name), operation)
        if operation.place and operation.place != self._place:
            self._place = operation.place
            self.code.note(f"line {operation.place.line}")
        results = handler(self, operation, [self.tensors[value] for value in operation.operands])
        for value, tensor in zip(operation.results, results, strict=True):
            if self._should_store(value, tensor):
                tensor = loops.copy(self.code, tensor, value.name)
            self.tensors[value] = tensor

    def _should_store(self, value: Value, tensor: Tensor) -> bool:
        if not tensor.width:
            return not isinstance(tensor, Scalar)
        is_shared_work = isinstance(tensor, Map) and value in self._worth_storing
        return is_shared_work or tensor.height > _MAX_HEIGHT


def scalar_text(tensor: Tensor) -> str:
    assert isinstance(tensor, Scalar)
    return tensor.text


def unsupported(what: str, operation: Operation) -> UserError:
    return UserError(f"{what} is not supported on RISC-V", operation.place)


def _in_running_order(region: Region) -> list[Block]:
    """Triton makes blocks for early returns only, so every jump can go forwards."""
    successors = {block: block.terminator.successors for block in region}
    return list(TopologicalSorter(successors).static_order())[::-1]
