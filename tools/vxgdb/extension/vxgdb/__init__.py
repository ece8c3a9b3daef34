"""The gdb extension. The host program is inferior 1, and the device is inferior 2."""

import gdb

from . import breakpoints, commands, conditions, hooks, stub

SETTINGS = (
    # The two inferiors run and stop together.
    "maint set target-non-stop on",
    "set schedule-multiple on",
    # The stub knows a step over a breakpoint by gdb's lifting that one.
    "set breakpoint always-inserted on",
    # A kernel may be compiled only when the program runs.
    "set breakpoint pending on",
    "set sysroot /",
    "set print thread-events off",
)
OUR_HEADERS = ("cuda/include/*", "cuda/include/vxcc/*", "cuda/include/vxcc/*/*")


def prepare() -> None:
    if not hasattr(gdb, "BreakpointLocation"):
        raise gdb.GdbError(f"vxgdb needs gdb 13 or later, and this is {gdb.VERSION}")
    for setting in SETTINGS:
        gdb.execute(setting)
    # Python could not read a name with an accent.
    if gdb.host_charset() == "ANSI_X3.4-1968":
        gdb.execute("set host-charset UTF-8")
    for pattern in OUR_HEADERS:
        gdb.execute(f"skip -gfile {pattern}", to_string=True)
    commands.register()


def connect() -> None:
    stub.start()
    breakpoints.register()
    conditions.register()
    hooks.register()
