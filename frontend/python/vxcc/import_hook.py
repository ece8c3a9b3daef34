"""Runs a function once another package has been imported."""

import importlib.abc
import importlib.util
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType


class _Watcher(importlib.abc.MetaPathFinder):
    def __init__(self, package: str, action: Callable[[], object]) -> None:
        self._package = package
        self._action = action
        self._is_searching = False

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != self._package or self._is_searching:
            return None
        self._is_searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._is_searching = False
        if spec and spec.loader:
            self._watch(spec.loader)
        return spec

    def _watch(self, loader: importlib.abc.Loader) -> None:
        execute = loader.exec_module

        # The watcher stays until now, since a search alone does not mean that an import follows.
        def execute_then_act(module: ModuleType) -> None:
            execute(module)
            if module.__name__ == self._package and self in sys.meta_path:
                sys.meta_path.remove(self)
                self._action()

        loader.exec_module = execute_then_act  # type: ignore[method-assign]


def call_once_imported(module: str, action: Callable[[], object]) -> None:
    """Calls `action` at the end of the module's import, or now if that has already begun."""
    if module in sys.modules:
        action()
    else:
        sys.meta_path.insert(0, _Watcher(module, action))
