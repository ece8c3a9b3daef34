"""Makes gdb's own commands do what is meant when there is a device."""

import signal
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import gdb
from gdb.FrameDecorator import FrameDecorator

from . import focus, stub


def select_host() -> None:
    """Only the host has a program to start or kill."""
    if gdb.selected_inferior().num == stub.DEVICE:
        stub.quietly(f"inferior {stub.HOST}")


def pass_breakpoint() -> None:
    """gdb's step over a breakpoint runs no instruction; see Device.h. So it must not count."""
    if stub.is_selected():
        stub.ask("QVxHalfway")
        stub.forget_state()


def disconnect_if_done() -> None:
    """Else gdb would ask whether to quit, for the device's sake."""
    if stub.is_connected() and stub.inferior(stub.HOST).pid == 0:
        stub.quietly(f"kill inferiors {stub.DEVICE}")


def was_host_interrupted() -> bool:
    if gdb.selected_inferior().num != stub.HOST or gdb.selected_thread() is None:
        return False
    try:
        return int(gdb.parse_and_eval("$_siginfo.si_signo")) == signal.SIGINT
    except gdb.error:
        return False


class Interrupt:
    """Ctrl-C stops the host. If a kernel is running, that is what the user wants to see."""

    stopped_thread: gdb.InferiorThread | None = None


def pass_interrupt() -> None:
    if was_host_interrupted() and stub.is_connected() and stub.ask("QVxInterrupt") == "1":
        gdb.execute("continue")
        Interrupt.stopped_thread = gdb.selected_thread()
        gdb.post_event(select_interrupted)


def select_interrupted() -> None:
    """When a hook has resumed the program, gdb goes back to the thread that it had before."""
    thread, Interrupt.stopped_thread = Interrupt.stopped_thread, None
    if thread and thread.is_valid():
        thread.switch()


RESUMING = ("run", "continue", "next", "step", "finish", "until", "advance")
HOOKS = {
    "run": select_host,
    "start": select_host,
    "starti": select_host,
    "kill": select_host,
    "stepi": pass_breakpoint,
    "nexti": pass_breakpoint,
    "quit": disconnect_if_done,
    "stop": pass_interrupt,
}


class PlainName(FrameDecorator):
    """As without a filter, which would add the parameters' types."""

    def function(self) -> Any:
        return self.inferior_frame().name() or super().function()

    def filename(self) -> Any:
        """Not that of the image's temporary file."""
        return super().filename() if self.inferior_frame().find_sal().symtab else None


class StartUpFilter:
    """Ends a device thread's backtrace at its kernel."""

    name, priority, enabled = "vxgdb-start-up", 0, True

    def filter(self, frames: Iterable[Any]) -> Iterator[Any]:
        for each in frames:
            frame = each.inferior_frame()
            if frame.level() == 0 or frame.name() != "_start":
                yield PlainName(each)


def define(name: str, function: Callable[[], None]) -> None:
    gdb.execute(f"define {name}\npython {__name__}.{function.__name__}()\nend")


def register() -> None:
    for command, function in HOOKS.items():
        define(f"hook-{command}", function)
    for command in RESUMING:
        define(f"hookpost-{command}", select_interrupted)
    gdb.events.stop.connect(focus.Announcer().on_stop)
    stub.inferior(stub.DEVICE).progspace.frame_filters[StartUpFilter.name] = StartUpFilter()
