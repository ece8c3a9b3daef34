"""Decides which element-wise results to store in a tile, and which to compute where they are read.

A result is stored if more than one loop would compute it, or one loop would do so repeatedly.
Arithmetic on addresses and masks is the exception. It costs no more than a load, and has to stay
visible for `strides` to find consecutive addresses.
"""

from collections.abc import Container

from .ttir import Operation, Value

_ADDRESS_ARITHMETIC = {
    *("arith.addi", "arith.subi", "arith.muli", "arith.divsi", "arith.remsi"),
    *("arith.extsi", "arith.extui", "arith.trunci", "arith.cmpi"),
    *("tt.addptr", "tt.bitcast"),
}
_MASK_ARITHMETIC = {"arith.andi", "arith.ori"}
_KEEPS_ORDER = {"tt.reshape", "tt.expand_dims"}
_CHANGES_ORDER = {"tt.trans", "tt.split"}
_READS_REPEATEDLY = {
    *("tt.broadcast", "tt.join", "tt.cat"),
    *("tt.call", "tt.return", "scf.condition"),
}
_LOOPS = {"scf.for", "scf.while"}


def worth_storing(module: Operation, elementwise: Container[str]) -> set[Value]:
    stored: set[Value] = set()
    # For each operation that is not stored, the one whose loop computes it; None if several do.
    readers: dict[Operation, Operation | None] = {}

    def reader_through(user: Operation, definer: Operation) -> Operation | None:
        if user.name in _READS_REPEATEDLY or _enclosing_loop(user) is not _enclosing_loop(definer):
            return None
        reader = readers.get(user, user)
        return user if reader and user.name in _CHANGES_ORDER else reader

    for operation in reversed(list(module.nested())):
        is_view = operation.name in _KEEPS_ORDER | _CHANGES_ORDER
        if not is_view and operation.name not in elementwise:
            continue
        users = [user for result in operation.results for user in result.users]
        found = {reader_through(user, operation) for user in users}
        reader = found.pop() if len(found) == 1 else None
        if reader or is_view or _is_cheap(operation):
            readers[operation] = reader
        else:
            stored.update(operation.results)
    return stored


def _is_cheap(operation: Operation) -> bool:
    if operation.name in _MASK_ARITHMETIC:
        return operation.type.element.bits == 1
    return operation.name in _ADDRESS_ARITHMETIC


def _enclosing_loop(operation: Operation) -> Operation | None:
    parent = operation.parent
    while parent and parent.name not in _LOOPS:
        parent = parent.parent
    return parent
