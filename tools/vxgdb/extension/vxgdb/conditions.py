"""Stands in for `break`, `tbreak` and `condition`.

gdb looks up the variables of a condition in the selected inferior, and not in the breakpoint's. So
its own commands refuse a kernel's variables until the kernel has stopped, and then the host's.
"""

import re

import gdb

from . import stub
from .breakpoints import is_on_device

BREAK = re.compile(
    r"(?P<location>.*?)"
    r"(?P<options>(?:(?:^|\s+)(?:thread\s+[\d.]+|-force-condition))*)"
    r"(?:(?:^|\s+)if\b\s*(?P<condition>.*?))?"
    r"(?:\s+thread\s+[\d.]+)?",
    re.DOTALL,
)


# By number. gdb would disable a pending breakpoint that had its condition already.
deferred: dict[int, str] = {}


def apply_deferred(breakpoint: gdb.Breakpoint) -> None:
    """The inferior that has just loaded the code is the selected one."""
    if breakpoint.number in deferred and breakpoint.locations:
        condition = deferred.pop(breakpoint.number)
        try:
            breakpoint.condition = condition
        except gdb.error as error:
            if any(map(is_on_device, breakpoint.locations)):
                gdb.write(f"Breakpoint {breakpoint.number} has no condition: {error}\n", gdb.STDERR)
            else:
                deferred[breakpoint.number] = condition


def set_condition(breakpoint: gdb.Breakpoint, condition: str, is_forced: bool) -> None:
    if breakpoint.pending:
        deferred[breakpoint.number] = condition
        return
    if not breakpoint.locations or breakpoint.expression:
        breakpoint.condition = condition
        return
    on_device = any(each.enabled and is_on_device(each) for each in breakpoint.locations)
    was_enabled = breakpoint.enabled
    with stub.visiting(stub.DEVICE if on_device else stub.HOST):
        # Inserting it anew hands the condition to the stub.
        breakpoint.enabled = False
        try:
            breakpoint.condition = condition
        except gdb.error as error:
            if not is_forced:
                raise gdb.GdbError(str(error)) from None
            force_condition(breakpoint, condition)
        finally:
            breakpoint.enabled = was_enabled


def force_condition(breakpoint: gdb.Breakpoint, condition: str) -> None:
    """Python has no way of its own."""
    command = f"-break-condition --force {breakpoint.number} {stub.quote(condition)}"
    gdb.execute(f"interpreter-exec mi {stub.quote(command)}")


def global_thread_number(name: str) -> int:
    inferior, _, number = name.rpartition(".")
    owner = int(inferior) if inferior else gdb.selected_inferior().num
    for each in gdb.inferiors():
        for thread in each.threads():
            if (each.num, str(thread.num)) == (owner, number):
                return int(thread.global_num)
    raise gdb.GdbError(f"Unknown thread {name}.")


class Break(gdb.Command):
    def __init__(self, name: str) -> None:
        self.__doc__ = gdb.execute(f"help {name}", to_string=True)
        self.is_temporary = name == "tbreak"
        super().__init__(name, gdb.COMMAND_BREAKPOINTS, gdb.COMPLETE_LOCATION)

    def invoke(self, argument: str, from_tty: bool) -> None:
        parts = BREAK.fullmatch(argument)
        assert parts
        named = re.search(r"(?:^|\s)thread\s+([\d.]+)", argument)
        thread = global_thread_number(named[1]) if named else None
        try:
            location = parts["location"] or f"*{gdb.selected_frame().pc():#x}"
            breakpoint = gdb.Breakpoint(location, temporary=self.is_temporary)
        except (gdb.error, RuntimeError) as error:
            raise gdb.GdbError(str(error)) from None
        if thread:
            breakpoint.thread = thread
        try:
            if parts["condition"] is not None:
                set_condition(breakpoint, parts["condition"], "-force" in parts["options"])
        except gdb.GdbError as error:
            number = breakpoint.number
            breakpoint.delete()
            raise gdb.GdbError(f"{error} So breakpoint {number} is deleted.") from None


class Condition(gdb.Command):
    def __init__(self) -> None:
        self.__doc__ = gdb.execute("help condition", to_string=True)
        super().__init__("condition", gdb.COMMAND_BREAKPOINTS, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, from_tty: bool) -> None:
        parts = re.fullmatch(r"(-force\s+)?(\d+|\$\w+)\s*(.*)", argument, re.DOTALL)
        if not parts:
            raise gdb.GdbError("Argument required (breakpoint number).")
        number = str(gdb.parse_and_eval(parts[2]))
        breakpoint = next((each for each in gdb.breakpoints() if str(each.number) == number), None)
        if breakpoint is None:
            raise gdb.GdbError(f"No breakpoint number {number}.")
        set_condition(breakpoint, parts[3], bool(parts[1]))
        if not parts[3]:
            gdb.write(f"Breakpoint {number} now unconditional.\n")


def register() -> None:
    Break("break")
    Break("tbreak")
    Condition()
    gdb.events.breakpoint_modified.connect(apply_deferred)
