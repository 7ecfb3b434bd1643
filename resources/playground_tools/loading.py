"""Imports a user's file, finds what holds its tools, and notes which of their own files the import has read."""

from __future__ import annotations

import dataclasses
import functools
import importlib.machinery
import importlib.util
import inspect
import os
import sys
import sysconfig
import types
from collections.abc import Callable
from pathlib import Path

from .offers import Foreign, Unusable

MAX_WATCHED_FILES = 500
FRAMEWORK_CLASSES = {'FastMCP': 'server', 'AbstractAgent': 'agent', 'AbstractToolset': 'toolset'}

# Each file's time and size as they were just before it was read, so that no edit during the import is missed.
own_files: dict[str, str] = {}


@dataclasses.dataclass
class Holder:
    """What a file's tools are in. Only one of the first four is set."""

    functions: dict[str, Callable[..., object]] = dataclasses.field(default_factory=dict)
    server: Foreign = None
    agent: Foreign = None
    toolset: Foreign = None
    # What `RunContext` gives.
    deps: object = None


def note_imported_files() -> None:
    """From now on, also when a tool imports a module only once it is called."""
    loader: Foreign = importlib.machinery.SourceFileLoader
    get_code = loader.get_code

    def noting(self: Foreign, name: str) -> object:
        is_own = self.path == sys.argv[0] or not _is_installed(os.path.dirname(self.path))
        if is_own and len(own_files) < MAX_WATCHED_FILES:
            found = os.stat(self.path)
            own_files.setdefault(os.path.abspath(self.path), f'{found.st_mtime_ns} {found.st_size}')
        return get_code(self, name)

    loader.get_code = noting


@functools.cache
def _is_installed(folder: str) -> bool:
    """Whether it is in the standard library, in this package, or in a folder that pip has installed into."""
    if folder in (sysconfig.get_path('stdlib'), os.path.dirname(__file__)):
        return True
    if folder in sys.path:
        return any(Path(folder).glob('*.dist-info'))
    return folder != os.path.dirname(folder) and _is_installed(os.path.dirname(folder))


def load_module(path: Path) -> types.ModuleType:
    """A file in a package is imported as part of it, so that its relative imports work."""
    root, names = path.parent, [path.stem]
    while (root / '__init__.py').exists():
        root, names = root.parent, [root.name, *names]
    sys.path[:1] = dict.fromkeys([str(root), str(path.parent)])
    spec = importlib.util.spec_from_file_location('.'.join(names), path)
    if not spec or not spec.loader:
        raise Unusable('it is not a Python file')
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def holder_in(module: types.ModuleType, name: str) -> Holder:
    if name and not hasattr(module, name):
        raise Unusable(f'it has no object called {name}')
    candidates = {name: getattr(module, name)} if name else vars(module)
    deps = getattr(module, 'deps', None)
    # Beside the one that has a code mode, any other is a part of it: a mounted server, a toolset or a delegate.
    candidates = {key: each for key, each in candidates.items() if _has_code_mode(each)} or candidates
    for class_name, kind in FRAMEWORK_CLASSES.items():
        found = {key: each for key, each in candidates.items() if is_a(each, class_name)}
        first = next(iter(found), '')
        if len({id(each) for each in found.values()}) > 1:
            raise Unusable(f'it holds {" and ".join(found)}. Name one as the object, as in tools.py:{first}')
        if found:
            return Holder(**{kind: found[first]}, deps=deps)
    named = candidates[name] if name else module
    if isinstance(named, (list, tuple)) and any(is_a(each, 'Tool') and hasattr(each, 'takes_ctx') for each in named):
        return Holder(toolset=importlib.import_module('pydantic_ai').FunctionToolset(named), deps=deps)
    return Holder(_functions_in(named), deps=deps)


def is_a(value: object, class_name: str) -> bool:
    """By name, so that no framework has to be imported to ask."""
    return any(base.__name__ == class_name for base in type(value).__mro__)


def _has_code_mode(holder: Foreign) -> bool:
    parts: list[object] = list(holder._transforms) if is_a(holder, 'FastMCP') else []
    if is_a(holder, 'AbstractAgent') and hasattr(holder, 'root_capability'):
        holder.root_capability.apply(parts.append)
    return any(is_a(each, 'CodeMode') for each in parts)


def _functions_in(holder: object) -> dict[str, Callable[..., object]]:
    if isinstance(holder, dict):
        return {str(key): each for key, each in holder.items() if callable(each)}
    if isinstance(holder, (list, tuple)) or inspect.isroutine(holder):
        listed = holder if isinstance(holder, (list, tuple)) else [holder]
        return {getattr(each, '__name__', 'tool'): each for each in listed if callable(each)}
    names = getattr(holder, '__all__', None) or [each for each in dir(holder) if not each.startswith('_')]
    members = {each: inspect.getattr_static(holder, each, None) for each in names}
    if inspect.ismodule(holder) and not hasattr(holder, '__all__'):
        members = {
            key: each
            for key, each in vars(holder).items()
            if key in names and getattr(each, '__module__', '') == holder.__name__
        }
    return {
        key: getattr(holder, key)
        for key, each in members.items()
        if inspect.isroutine(inspect.unwrap(each) if callable(each) else each)
    }
