"""The CUDA thread that gdb's one device thread stands for, and the others that it could."""

import math
from dataclasses import dataclass
from typing import Any

import gdb

from . import stub

LANES = 32
Index = tuple[int, ...]


def format_index(index: Index) -> str:
    return "({},{},{})".format(*index)


def index_of(number: int, shape: Index) -> Index:
    return (number % shape[0], number // shape[0] % shape[1], number // shape[0] // shape[1])


def number_of(index: Index, shape: Index) -> int:
    return index[0] + shape[0] * (index[1] + shape[1] * index[2])


@dataclass
class Warp:
    number: int
    block: Index
    rank: int
    activity: str
    lanes: list[int]
    active: int
    pcs: list[int]

    @staticmethod
    def parse(fields: Any) -> "Warp":
        lanes = [lane for lane in range(LANES) if fields["lanes"] >> lane & 1]
        return Warp(**{**fields, "block": tuple(fields["block"]), "lanes": lanes})

    def is_active(self, lane: int) -> bool:
        return bool(self.active >> lane & 1)

    def first_active_lane(self) -> int:
        return next(lane for lane in self.lanes if self.is_active(lane))


@dataclass
class Launch:
    kernel: str
    grid_dim: Index
    block_dim: Index
    warps: list[Warp]

    def thread_of(self, warp: Warp, lane: int) -> Index:
        return index_of(warp.rank * LANES + lane, self.block_dim)

    def blocks(self) -> list[Index]:
        return list(dict.fromkeys(warp.block for warp in self.warps))

    def find(self, block: Index, thread_number: int) -> Warp:
        """The warp of a thread that can be put in focus."""
        if any(axis >= size for axis, size in zip(block, self.grid_dim)):
            raise gdb.GdbError(f"The grid has only {format_index(self.grid_dim)} blocks.")
        if thread_number >= math.prod(self.block_dim):
            raise gdb.GdbError(f"A block has only {math.prod(self.block_dim)} threads.")
        if block not in self.blocks():
            raise gdb.GdbError(
                f"Block {format_index(block)} has finished or has not started. "
                "A breakpoint with a condition on blockIdx stops in it."
            )
        warp = next(w for w in self.warps if (w.block, w.rank) == (block, thread_number // LANES))
        if warp.activity == "finished":
            raise gdb.GdbError(f"Warp {warp.rank} of block {format_index(block)} has finished.")
        return warp


class Scene:
    """All that is on the device at a stop."""

    def __init__(self) -> None:
        fields = stub.scene(lists_all=True)
        if fields is None:
            raise gdb.GdbError("No kernel is stopped.")
        self.launches = [
            Launch(
                each["kernel"],
                tuple(each["gridDim"]),
                tuple(each["blockDim"]),
                [Warp.parse(warp) for warp in each["warps"]],
            )
            for each in fields["launches"]
        ]
        self.lane: int = fields["lane"]
        self.launch, self.warp = next(
            (launch, warp)
            for launch in self.launches
            for warp in launch.warps
            if warp.number == fields["warp"]
        )


def move_to(warp: Warp, lane: int) -> None:
    stub.ask(f"QVxFocus:{warp.number:x},{lane:x}")
    stub.inferior(stub.DEVICE).threads()[0].switch()
    stub.forget_state()


def describe(fields: Any) -> str:
    thread = index_of(fields["rank"] * LANES + fields["lane"], fields["blockDim"])
    return (
        f"kernel {fields['kernel']}, block {format_index(fields['block'])}, "
        f"thread {format_index(thread)}, warp {fields['rank']}, lane {fields['lane']}"
        + ("" if fields["isActive"] else ", inactive")
    )


class Announcer:
    """Says why the device has stopped, and in which thread unless that has just made a step."""

    def __init__(self) -> None:
        self.last = ""

    def on_stop(self, event: gdb.StopEvent) -> None:
        fields = stub.scene() if stub.is_selected() else None
        if fields is None:
            return
        if fields["cause"]:
            gdb.write(fields["cause"] + "\n")
        text = describe(fields)
        is_step = not isinstance(event, (gdb.BreakpointEvent, gdb.SignalEvent))
        if text != self.last or not is_step:
            gdb.write(f"[CUDA focus: {text}]\n")
        self.last = text
