"""The commands that pip puts on PATH. Each becomes the toolchain's program of the same name."""

import os
import signal
import sys
from pathlib import Path

from vxcc import toolchain


def run() -> None:
    name = Path(sys.argv[0]).name
    try:
        program = toolchain.program(name)
    except toolchain.ToolchainError as error:
        sys.exit(f"{name}: error: {error}")
    # Python ignores these two, and a program that it starts would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [str(program), *sys.argv[1:]])
