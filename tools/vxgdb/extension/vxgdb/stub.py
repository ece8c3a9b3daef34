"""The connection to vxgdb-stub, which stands for the device."""

import contextlib
import json
import os
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gdb

HOME = Path(__file__).resolve().parents[1]
LIBRARIES = HOME.parents[1]
HOST, DEVICE = 1, 2


def inferior(number: int) -> gdb.Inferior:
    return next(each for each in gdb.inferiors() if each.num == number)


def is_connected() -> bool:
    return any(each.num == DEVICE and each.connection for each in gdb.inferiors())


def is_selected() -> bool:
    return bool(gdb.selected_inferior().num == DEVICE) and is_connected()


def quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def quietly(command: str) -> None:
    with gdb.with_parameter("suppress-cli-notifications", True):
        gdb.execute(command, to_string=True)


@contextlib.contextmanager
def visiting(number: int) -> Iterator[None]:
    """Selects an inferior for a while."""
    before, thread = gdb.selected_inferior().num, gdb.selected_thread()
    quietly(f"inferior {number}")
    try:
        yield
    finally:
        if thread and thread.is_valid():
            thread.switch()
        else:
            quietly(f"inferior {before}")


def ask(packet: str) -> str:
    if not is_connected():
        raise gdb.GdbError("The device has been disconnected; start vxgdb again.")
    answer: bytes = inferior(DEVICE).connection.send_packet(packet)
    return answer.decode()


def scene(lists_all: bool = False) -> Any:
    """What Reports.cpp says of the stop, or None if no thread is in focus."""
    return json.loads(bytes.fromhex(ask("qVxScene:all" if lists_all else "qVxScene:")))


def folder() -> str:
    return os.fsdecode(bytes.fromhex(ask("qVxFolder")))


def forget_state() -> None:
    """The thread's registers and stack have changed, though it has not run."""
    quietly("maint flush register-cache")
    quietly("maint flush dcache")


def read_host_file(objfile: gdb.Objfile) -> bool:
    """Has the stub look for images in a file. Returns whether gdb has yet to hear of any."""
    return ask("QVxHostFile:" + os.fsencode(objfile.filename).hex()) == "1"


def read_images() -> None:
    with visiting(DEVICE):
        quietly("sharedlibrary")


def on_new_file(event: gdb.NewObjFileEvent) -> None:
    host = inferior(HOST)
    if event.new_objfile.progspace != host.progspace or not is_connected():
        return
    # While the program runs, the stub itself tells gdb.
    if read_host_file(event.new_objfile) and host.pid == 0:
        read_images()


def start() -> None:
    built_ins = quote(str(HOME / "built-ins.elf"))
    quietly("add-inferior -no-connection")
    with visiting(DEVICE):
        quietly(f"file {built_ins}")
        quietly(f"target remote | exec {shlex.quote(str(HOME / 'vxgdb-stub'))}")
    # For the conditions that an IDE sets; see conditions.py. gdb fails an assertion if it reads the
    # file this way first.
    quietly(f"add-symbol-file {built_ins}")
    gdb.execute(f"set environment VORTEX_TOOL={LIBRARIES / 'libvxgdb.so'}")
    gdb.execute(f"set environment VORTEX_GDB_FOLDER={folder()}")
    gdb.execute("unset environment VORTEX_TOOL_RECORDS")

    for objfile in gdb.objfiles():
        read_host_file(objfile)
    read_images()
    gdb.events.new_objfile.connect(on_new_file)
