"""Imports that wait until they are used, so that a start pays only for what it shows."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

_OUR_PACKAGES = ("annotator.", "core.")


@contextmanager
def on_first_use() -> Iterator[None]:
    """A module of ours that is imported in this block runs when one of its names is first read.

        with on_first_use():
            from annotator.window.study import exchange

        button("Merge…", lambda: exchange.merge_chosen_files(session, self))

    Import the module itself: to import a name from it is to read that name. These are ordinary
    import statements, so mypy and import-linter check them like any other.
    """
    # Each is a new list, since another thread may be going through the old one.
    finder = _LazyFinder()
    sys.meta_path = [finder, *sys.meta_path]
    try:
        yield
    finally:
        sys.meta_path = [each for each in sys.meta_path if each is not finder]


def loading_in_steps(package: str) -> Iterator[str]:
    """Run one more of a package's modules at each step, even one that was to wait for its use.

    The modules of ours that it imports from come before it, so that no step runs a long chain.
    """
    from pkgutil import walk_packages

    seen: set[str] = set()

    def steps(name: str) -> Iterator[str]:
        seen.add(name)
        spec = find_spec(name)
        source = Path(spec.origin).read_text(encoding="utf-8") if spec and spec.origin else ""
        for needed in re.findall(r"^from (\S+)", source, re.MULTILINE):
            if needed.startswith(_OUR_PACKAGES) and needed not in seen:
                yield from steps(needed)
        hasattr(import_module(name), "anything")
        yield name

    for found in walk_packages(import_module(package).__path__, f"{package}."):
        if found.name not in seen:
            yield from steps(found.name)


class _LazyFinder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(_OUR_PACKAGES) else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _LazyLoader(name, spec.loader.path)
        return spec


class _LazyLoader(SourceFileLoader):
    """Unlike importlib's own, it is not set off by `inspect`, which looks into every module."""

    def exec_module(self, module: ModuleType) -> None:
        run = super().exec_module

        def load(name: str) -> object:
            if name.startswith("__"):
                raise AttributeError(name)
            del vars(module)["__getattr__"]
            run(module)
            return getattr(module, name)

        vars(module)["__getattr__"] = load
