"""Keeps a breakpoint on the side that has its line, and tells the stub of the user's."""

import re

import gdb

from . import stub

LINE_SPECIFICATION = re.compile(r"(^|:|-line\s+)\d+$")
COMPARISON = re.compile(r"\s*(threadIdx|blockIdx)\s*\.\s*([xyz])\s*==\s*(0|[1-9]\d{0,8})\s*")
# See BuiltIns in Protocol.h.
BUILT_INS = {"threadIdx": 1 << 48, "blockIdx": (1 << 48) + 12}
CONSTANT, LOAD_32, EQUAL, AND, END = b"\x25", b"\x19", b"\x13", b"\x0f", b"\x27"


def is_on_device(location: gdb.BreakpointLocation) -> bool:
    return stub.DEVICE in location.thread_groups


def is_in_system_library(location: gdb.BreakpointLocation) -> bool:
    library = stub.inferior(stub.HOST).progspace.solib_name(location.address) or ""
    return library.startswith(("/lib/", "/lib64/", "/usr/lib", f"{stub.LIBRARIES}/"))


def strays(breakpoint: gdb.Breakpoint) -> list[gdb.BreakpointLocation]:
    """The locations that the user cannot have meant.

    gdb looks in each inferior alone, and there takes the next line that has code. And a kernel
    called `add` has namesakes inside the runtime.
    """
    if not any(map(is_on_device, breakpoint.locations)):
        return []
    if not LINE_SPECIFICATION.search(breakpoint.location or ""):
        return [each for each in breakpoint.locations if is_in_system_library(each)]
    places = [location for location in breakpoint.locations if location.source]

    def gives_way(location: gdb.BreakpointLocation, other: gdb.BreakpointLocation) -> bool:
        if is_on_device(location) == is_on_device(other) or location.fullname != other.fullname:
            return False
        is_launch_stub = "__device_stub__" in (location.function or "")
        line, other_line = location.source[1], other.source[1]
        return bool(other_line < line or (other_line == line and is_launch_stub))

    return [each for each in places if any(gives_way(each, other) for other in places)]


def make_filter(condition: str) -> bytes:
    """Bytecode for the terms such as `threadIdx.x == 3` that the condition requires.

    gdb compiles a condition for the simulator only if it can do all of it, so not one with floats.
    """
    outermost, count = condition, 1
    while count:
        outermost, count = re.subn(r"\([^()]*\)|\[[^][]*\]|\"[^\"]*\"", "_", outermost)
    if re.search(r"\|\||[?,]|(?<![=!<>])=(?!=)", outermost):
        return b""

    def constant(value: int) -> bytes:
        return CONSTANT + value.to_bytes(8, "big")

    tests = [
        constant(BUILT_INS[term[1]] + 4 * "xyz".index(term[2]))
        + LOAD_32
        + constant(int(term[3]))
        + EQUAL
        for term in map(COMPARISON.fullmatch, outermost.split("&&"))
        if term
    ]
    return b"".join(tests) + AND * (len(tests) - 1) + END if tests else b""


class Tracker:
    def __init__(self) -> None:
        self.sent = ""
        # So that the user can enable one again.
        self.disabled: set[tuple[int, int]] = set()

    def on_change(self, breakpoint: gdb.Breakpoint) -> None:
        if breakpoint.type not in (gdb.BP_BREAKPOINT, gdb.BP_HARDWARE_BREAKPOINT):
            return
        for location in strays(breakpoint):
            if (key := (breakpoint.number, location.address)) not in self.disabled:
                self.disabled.add(key)
                location.enabled = False
        self.tell_stub()

    def tell_stub(self, deleted: gdb.Breakpoint | None = None) -> None:
        conditions: dict[int, list[str]] = {}
        for breakpoint in gdb.breakpoints():
            if breakpoint == deleted or not breakpoint.enabled:
                continue
            for location in breakpoint.locations:
                if location.enabled and is_on_device(location):
                    conditions.setdefault(location.address, []).append(breakpoint.condition or "")

        text = ""
        for address, each in conditions.items():
            only = make_filter(each[0]) if len(each) == 1 else b""
            text += f"{address:x},{int(all(each))},{only.hex()};"
        if text != self.sent and stub.is_connected():
            stub.ask("QVxBreakpoints:" + text)
            self.sent = text


def register() -> None:
    tracker = Tracker()
    gdb.events.breakpoint_created.connect(tracker.on_change)
    gdb.events.breakpoint_modified.connect(tracker.on_change)
    gdb.events.breakpoint_deleted.connect(tracker.tell_stub)
