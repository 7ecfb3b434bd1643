"""A Monty host, exported from Monty Playground. It needs: pip install pydantic-monty==TEMPLATE_VERSION

Import it and call `TEMPLATE_RUN(code)`, or use `open_session()` for snippets that share their variables. Running this
file is its self-test: it replays the session's snippets. A stub that had no body answers as it did in the playground,
so replace those bodies with real code.
"""

from __future__ import annotations

import asyncio as _asyncio
import builtins as _builtins
import contextlib as _contextlib
import datetime as _datetime
import decimal as _decimal
import enum as _enum
import functools as _functools
import importlib as _importlib
import importlib.abc as _importlib_abc
import importlib.machinery as _importlib_machinery
import importlib.util as _importlib_util
import inspect as _inspect
import itertools as _itertools
import os as _os
import pathlib as _pathlib
import shutil as _shutil
import sys as _sys
import tempfile as _tempfile
import types as _types
from collections import abc as _abc
from typing import Any as _Any

import pydantic_core as _pydantic_core
import pydantic_monty as _monty

_turns: dict[str, _abc.Iterator[object]] = {}


def _in_turn(name: str, answers: _abc.Callable[[], _abc.Iterable[object]]) -> object:
    answer = next(_turns.setdefault(name, _itertools.cycle(answers())))
    if isinstance(answer, BaseException):
        raise answer
    return answer


def _instance(qualified: str, attributes: dict[str, object]) -> object:
    module, _, name = qualified.rpartition('.')
    instance = object.__new__(getattr(_module(module), name))
    # It may well refuse made-up arguments. The declared attributes are set all the same.
    with _contextlib.suppress(Exception):
        parameters = _inspect.signature(instance.__init__).parameters.values()
        required = [each.name for each in parameters if each.default is each.empty and '*' not in str(each)[0]]
        instance.__init__(**{name: attributes[name] for name in required})
    for key, value in attributes.items():
        object.__setattr__(instance, key, value)
    return instance


def _module(name: str) -> _types.ModuleType:
    return _importlib.import_module(name or __name__)


# The code of the host's modules.
_MODULES: dict[str, str] = TEMPLATE_MODULES


class _HostModules(_importlib_abc.MetaPathFinder, _importlib_abc.Loader):
    """Lets Python import the host modules, from here and from one another."""

    def find_spec(self, name: str, /, path: object, target: object = None) -> _importlib_machinery.ModuleSpec | None:
        if any(other == name or other.startswith(f'{name}.') for other in _MODULES):
            is_package = '.' not in name or any(other.startswith(f'{name}.') for other in _MODULES)
            return _importlib_util.spec_from_loader(name, self, is_package=is_package)

    def exec_module(self, module: _types.ModuleType) -> None:
        vars(module).update({key: value for key, value in _HELPERS.items() if key[0] == '_' != key[1]})
        exec(_MODULES.get(module.__name__, ''), vars(module))


_HELPERS = dict(globals())  # if: modules
_sys.meta_path.insert(0, _HostModules())  # if: modules


# TEMPLATE_FUNCTIONS


# The names that the sandbox may use, and what its type checker is told, by module.
_EXPOSED: dict[str, list[str]] = TEMPLATE_EXPOSED
_DECLARATIONS: dict[str, str] = TEMPLATE_DECLARATIONS


# All that the sandbox may touch of each class.
_CLASSES: dict[str, _Any] = TEMPLATE_CLASSES


class _Class(_monty.ClassType):
    def convert_value(self, /, name: str, value: object) -> object:
        return _for_sandbox(value)


def _class(kind: type) -> _Class:
    """Exposes only what the stubs declare: an inherited method, such as pydantic's `parse_file`, reads the disk."""
    names = [f'{base.__module__}.{base.__name__}'.removeprefix(f'{__name__}.') for base in kind.__mro__]
    declared = [_CLASSES[name] for name in names if name in _CLASSES]
    methods = {name for each in declared for name in each['methods']}
    attributes = [name for each in declared[:1] for name in each['attributes']]
    # Attributes that are sent with an object go stale, so one that can change serves them on demand.
    fields = getattr(kind, '__dataclass_fields__', None) or getattr(kind, 'model_fields', {})
    is_unchanging = any(each['is_unchanging'] for each in declared[:1])
    return _Class(
        kind,
        init=True,
        lazy_attrs=set(attributes),
        allowed_methods=methods,
        instance_eager_attrs=[name for name in attributes if name in fields and is_unchanging],
        instance_lazy_attrs=set(attributes),
        instance_allowed_methods=methods,
    )


def _for_sandbox(value: object) -> object:
    """The client sends only plain data by itself. An object must be wrapped, to say what the sandbox may touch."""
    kind = _builtins.type(value)
    if isinstance(value, _enum.Enum):
        return _for_sandbox(value.value)
    for collection in (_builtins.list, tuple, _builtins.set, frozenset):
        if kind is collection and isinstance(value, collection):
            return collection(_for_sandbox(item) for item in value)
    if kind is dict and isinstance(value, dict):
        return {key: _for_sandbox(item) for key, item in value.items()}
    is_own = kind.__module__ == __name__ or kind.__module__ in _EXPOSED
    return _class(kind).instance_wrapper(value) if is_own and not isinstance(value, (tuple, BaseException)) else value


def _expose(value: object) -> object:
    if _inspect.isclass(value):
        return _class(value)
    if _inspect.iscoroutinefunction(value):

        async def call(*args: object, **kwargs: object) -> object:
            return _for_sandbox(await value(*args, **kwargs))
    elif _inspect.isfunction(value):

        def call(*args: object, **kwargs: object) -> object:
            return _for_sandbox(value(*args, **kwargs))
    else:
        return _for_sandbox(value)
    return _functools.wraps(value)(call)


def _names_in(module: str) -> dict[str, _Any]:
    names = {name: vars(_module(module))[name] for name in _EXPOSED.get(module, [])}
    names = {name: _expose(value) for name, value in names.items()}  # if: objects
    return names


def _external(module: str) -> _monty.ExternalModule:
    below = {name.removeprefix(f'{module}.').split('.')[0] for name in _MODULES if name.startswith(f'{module}.')}
    children = {child: _external(f'{module}.{child}') for child in below}
    return _monty.ExternalModule({**_names_in(module), **children}, stubs=_DECLARATIONS.get(module, ''))


async def _call_by_name(name: str, arguments: dict[str, object]) -> object:
    module, _, function = name.rpartition('.')
    tool = vars(_module(module))[function] if function in _EXPOSED.get(module, []) else None
    if not callable(tool):
        raise TypeError(f'Unknown tool {name!r}.')
    parameters = _inspect.signature(tool).parameters.values()
    by_position = [each.name for each in parameters if each.kind is each.POSITIONAL_ONLY and each.name in arguments]
    named = {key: value for key, value in arguments.items() if key not in by_position}
    output = tool(*[arguments[key] for key in by_position], **named)
    return await output if _inspect.isawaitable(output) else output


def _code_mode() -> dict[str, _Any]:
    """Code Mode's `call_tool`. After a failed call it runs no other."""
    failures: list[Exception] = []

    async def call_tool(name: str, arguments: dict[str, object] | None = None) -> dict[str, object]:
        if failures:
            raise RuntimeError(f'not run, because an earlier call failed: {failures[0]}')
        try:
            output = await _call_by_name(name, arguments or {})
            output = _for_sandbox(output)  # if: objects
            return {'ok': True, 'output': output, 'error': None, 'truncated': False}
        except Exception as error:
            failures.append(error)
            raise

    return {'call_tool': call_tool}


def _pydantic_ai() -> dict[str, _Any]:
    """As in pydantic-ai's CodeMode, a tool takes keywords, and its result arrives as JSON data."""

    def as_tool(name: str, function: _abc.Callable[..., object]) -> object:
        async def call(**arguments: object) -> object:
            return _pydantic_core.to_jsonable_python(await _call_by_name(name, arguments))

        def call_at_once(**arguments: object) -> object:
            return _pydantic_core.to_jsonable_python(function(**arguments))

        return call if _inspect.iscoroutinefunction(function) else call_at_once

    return {name: as_tool(name, globals()[name]) for name in _EXPOSED[''] if _inspect.isfunction(globals()[name])}


def _fastmcp() -> dict[str, _Any]:
    """As in FastMCP's CodeMode, a result arrives as JSON data, and always in a dict."""

    async def call_tool(tool_name: str, params: dict[str, object]) -> object:
        data = _pydantic_core.to_jsonable_python(await _call_by_name(tool_name, params))
        return data if isinstance(data, dict) else {'result': data}

    return {'call_tool': call_tool}


# Each mount's path in the sandbox, its mode, and the real folder that it shows, if it has one.
_MOUNTS: dict[str, tuple[_Any, str | None]] = TEMPLATE_MOUNTS


# The session's own files. None is an empty folder.
_FILES: dict[str, bytes | None] = TEMPLATE_FILES


@_functools.cache
def _mounts() -> tuple[list[_monty.MountDir], object]:
    """What can be written to is a copy in a temporary folder, so a real one never changes."""
    scratch = _tempfile.TemporaryDirectory()
    mounts = []
    for number, (path, (mode, real)) in enumerate(_MOUNTS.items()):
        inner = tuple(f'{other}/' for other in _MOUNTS if len(other) > len(path))
        files = [name for name in _FILES if name.startswith(path.rstrip('/') + '/') and not name.startswith(inner)]
        folder = _pathlib.Path(real if real and mode != 'read-write' and not files else f'{scratch.name}/{number}')
        if not folder.exists():
            _shutil.copytree(real, folder, symlinks=True) if real else folder.mkdir()
        for name in files:
            file, content = folder / name[len(path) :].strip('/'), _FILES[name]
            (file if content is None else file.parent).mkdir(parents=True, exist_ok=True)
            if content is not None:
                file.unlink(missing_ok=True)  # It may be a link to a real file.
                file.write_bytes(content)
        mounts.append(_monty.MountDir(host_path=folder, virtual_path=path, mode=mode, memory_usage_limit=200_000_000))
    return mounts, scratch


_ENVIRONMENT: dict[str, str] = TEMPLATE_ENVIRONMENT


def _os_call(*, name: str, args: tuple[_Any, ...], **_: object) -> object:
    if name == 'os.getenv':
        return _ENVIRONMENT.get(*args)
    return dict(_ENVIRONMENT) if name == 'os.environ' else _monty.NOT_HANDLED


def _values(expressions: dict[str, str]) -> dict[str, _Any]:
    """An input is an expression over the host's own names."""
    at_hand = {'datetime': _datetime, 'Decimal': _decimal.Decimal, 'Path': _pathlib.Path}
    at_hand |= {name: getattr(_datetime, name) for name in ('date', 'timedelta', 'timezone')}
    values = {name: eval(expression, at_hand | globals()) for name, expression in expressions.items()}
    values = {name: _for_sandbox(value) for name, value in values.items()}  # if: objects
    return values


_OPTIONS: dict[str, _Any] = TEMPLATE_OPTIONS


@_contextlib.asynccontextmanager
async def open_session(**given: object) -> _abc.AsyncGenerator[_abc.Callable[..., _abc.Awaitable[object]]]:
    """Gives an async function that runs a snippet and returns its value. It takes the options of `checkout`."""
    options: dict[str, _Any] = {**_OPTIONS, 'type_check_stubs': _DECLARATIONS[''], **given}
    options['external_modules'] = {name: _external(name) for name in _MODULES if '.' not in name}  # if: modules
    async with _monty.AsyncMonty() as pool, pool.checkout(**options) as session:
        first_only = {'cwd': TEMPLATE_CWD}  # if: cwd
        feeds = _itertools.count()  # if: first_check

        async def feed(code: str, inputs: dict[str, object] | None = None, **feed_options: object) -> object:
            more: dict[str, _Any] = dict(feed_options)
            names = TEMPLATE_NAMES
            inputs = dict(inputs or {})
            inputs = _values(TEMPLATE_INPUTS) | inputs  # if: inputs
            # The client can call a class only if it is an input.  # if: objects
            inputs = {name: each for name, each in names.items() if isinstance(each, _Class)} | inputs  # if: objects
            more.setdefault('mount', _mounts()[0])  # if: mounts
            more.setdefault('cwd', first_only.pop('cwd', None))  # if: cwd
            more.setdefault('skip_type_check', next(feeds) > 0)  # if: first_check
            more.setdefault('os', _os_call)  # if: environment
            return await session.feed_run(code, inputs=inputs, external_lookup=names, **more)

        yield feed


def TEMPLATE_RUN(code: str, inputs: dict[str, object] | None = None) -> object:
    """Runs one snippet in a fresh sandbox, and returns its value. What it raises comes as `MontyError`."""

    async def in_session() -> object:
        async with open_session() as feed:
            return await feed(code, inputs)

    return _asyncio.run(in_session())


# The self-test. For each sandbox: where `random` starts, and its snippets with their options.
_SESSIONS: list[tuple[str, list[tuple[str, dict[str, _Any]]]]] = TEMPLATE_SESSIONS


async def _self_test() -> None:
    numbers = _itertools.count(1)
    for seed, snippets in _SESSIONS:
        async with open_session(os_policy={**_OPTIONS.get('os_policy', {}), 'random_start': {'seed': seed}}) as feed:
            for code, options in snippets:
                print(f'[{next(numbers)}]')
                try:
                    value = await feed(code, print_callback=lambda to, text: getattr(_sys, to).write(text), **options)
                    print('' if value is None else f'{value!r}\n', end='')
                except _monty.MontyError as error:
                    print(f'refused\n{error}' if isinstance(error, _monty.MontyTypingError) else error)


if __name__ == '__main__':
    _asyncio.run(_self_test())
    _mounts.cache_clear()  # if: mounts
    # The client's threads sometimes abort the interpreter while it shuts down.
    _sys.stdout.flush()
    _os._exit(0)
