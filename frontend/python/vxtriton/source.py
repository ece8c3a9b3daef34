"""Runs the user's Python file to find a kernel, and traces Triton's errors back to its lines."""

import contextlib
import difflib
import importlib.machinery
import importlib.util
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import triton
from triton.compiler.errors import CompilationError
from triton.runtime.jit import JITFunction, get_jit_fn_file_line

from .errors import Place, UserError

_LIBRARY_FOLDERS = tuple(f"{Path(file).parent}/" for file in (triton.__file__, __file__))


def is_users_file(file: str) -> bool:
    return not file.startswith((*_LIBRARY_FOLDERS, "<"))


def run_file(path: Path) -> ModuleType:
    """Imports a file, so its `if __name__ == "__main__"` part does not run."""
    try:
        path.open("rb").close()
    except OSError as error:
        raise UserError(f"cannot read '{path}': {error.strerror}") from None
    path = path.absolute()
    name = f"{path.stem}_" if path.stem in sys.modules else path.stem
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_loader(name, loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(path.parent))
    try:
        loader.exec_module(module)
    except SyntaxError as error:
        raise UserError(error.msg, Place(error.filename or str(path), error.lineno or 1)) from None
    except (Exception, SystemExit) as error:  # noqa: BLE001 (the file may raise anything)
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        raise UserError(
            f"{type(error).__name__}: {error}",
            Place(str(path), lines[-1]) if lines and lines[-1] else None,
            note='vxtriton runs the file; put its other work under `if __name__ == "__main__":`',
        ) from None
    return module


def _unwrapped(thing: Any) -> Any:
    """The jit function, also behind triton.autotune and triton.heuristics, or None."""
    while isinstance(thing, triton.KernelInterface) and not isinstance(thing, JITFunction):
        thing = thing.fn
    return thing if isinstance(thing, JITFunction) else None


def find_kernel(module: ModuleType, name: str | None) -> tuple[str, Any]:
    """The named kernel, or with no name the file's only one."""
    kernels = {key: fn for key, thing in vars(module).items() if (fn := _unwrapped(thing))}
    own = [key for key, fn in kernels.items() if fn.fn.__module__ == module.__name__]
    if name is None and len(own) == 1:
        name = own[0]
    if name in kernels:
        if kernels[name].is_gluon():
            raise UserError(f"'{name}' is a Gluon kernel, and those are not supported")
        return name, kernels[name]

    file = Path(module.__file__ or "").name
    listing = f"its @triton.jit functions are {', '.join(own)}" if own else ""
    if name is None:
        problem = "choose a kernel with --kernel-name" if own else f"{file} has no kernel"
        raise UserError(problem, note=listing.replace("its", f"{file}'s", 1))
    if name in vars(module):
        raise UserError(f"'{name}' in {file} is not a @triton.jit function", note=listing)
    similar = difflib.get_close_matches(name, own, n=1)
    note = f"did you mean '{similar[0]}'?" if similar else listing
    raise UserError(f"{file} has no kernel '{name}'", note=note)


@contextlib.contextmanager
def errors_located() -> Iterator[None]:
    """Triton's errors count lines from the function's start, and name no file. These do."""
    try:
        yield
    except CompilationError as outermost:
        chain: list[BaseException] = [outermost]
        while cause := chain[-1].__cause__:
            chain.append(cause)
        errors = [error for error in chain if isinstance(error, CompilationError)]
        places = [place for error in errors if (place := _place_of(error))]
        if not places:
            raise UserError(str(errors[-1])) from None
        raise UserError(errors[-1].error_message or repr(chain[-1]), places[-1]) from None


def _place_of(error: Any) -> Place | None:
    for module in list(sys.modules.values()):
        for thing in list(getattr(module, "__dict__", {}).values()):
            # Some libraries' objects act when asked for their class, so only type() is safe here.
            is_kernel = issubclass(type(thing), triton.KernelInterface)
            function = _unwrapped(thing) if is_kernel else None
            if function and function.src is error.src:
                file, first_line = get_jit_fn_file_line(function)
                line = first_line + getattr(error.node, "lineno", 1) - 1
                return Place(file, line) if is_users_file(file) else None
    return None
