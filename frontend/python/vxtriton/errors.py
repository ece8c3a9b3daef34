"""The errors that a user can mend, and where in their source the cause lies."""

import linecache
import os
from typing import NamedTuple


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        is_below_here = self.file.startswith(os.getcwd() + os.sep)
        return f"{os.path.relpath(self.file) if is_below_here else self.file}:{self.line}"


class UserError(Exception):
    def __init__(self, message: str, place: Place | None = None, note: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.place = place
        self.note = note

    def __str__(self) -> str:
        lines = [f"{self.place or 'vxtriton'}: error: {self.message}"]
        if self.place and (source := linecache.getline(*self.place).strip()):
            lines.append(f"    {source}")
        if self.note:
            lines.append(f"  note: {self.note}")
        return "\n".join(lines)
