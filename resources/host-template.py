"""A Monty host, exported from Monty Playground. It needs: pip install pydantic-monty==TEMPLATE_VERSION

A stub that had no body answers with the values that the playground generated, in turn. Replace those with real code.
"""

from __future__ import annotations

import asyncio as _asyncio
import builtins as _builtins
import datetime as _datetime
import decimal as _decimal
import enum as _enum
import importlib as _importlib
import importlib.abc as _importlib_abc
import importlib.machinery as _importlib_machinery
import importlib.util as _importlib_util
import inspect as _inspect
import itertools as _itertools
import os as _os
import pathlib as _pathlib
import sys as _sys
import types as _types
from collections import abc as _abc

import pydantic_monty as _monty

# The host modules' code.
_MODULES = TEMPLATE_MODULES

_turns: dict[str, _abc.Iterator[object]] = {}


def _in_turn(name: str, values: _abc.Callable[[], _abc.Iterable[object]]) -> object:
    if name not in _turns:
        _turns[name] = _itertools.cycle(values())
    return next(_turns[name])


def _instance(qualified: str, attributes: dict[str, object]) -> object:
    module, _, name = qualified.rpartition('.')
    instance = object.__new__(getattr(_module(module), name))
    try:
        parameters = _inspect.signature(instance.__init__).parameters.values()
        instance.__init__(**{each.name: attributes[each.name] for each in parameters if _is_required(each)})
    except Exception:
        pass  # It may well refuse made-up arguments. The declared attributes are set all the same.
    for key, value in attributes.items():
        object.__setattr__(instance, key, value)
    return instance


def _is_required(parameter: _inspect.Parameter) -> bool:
    return parameter.default is parameter.empty and parameter.kind not in (
        parameter.VAR_POSITIONAL,
        parameter.VAR_KEYWORD,
    )


def _module(name: str) -> _types.ModuleType:
    if not name:
        return _sys.modules[__name__]
    return _importlib.import_module(name)


class _HostModules(_importlib_abc.MetaPathFinder, _importlib_abc.Loader):
    """Lets Python import the host modules, from here and from one another."""

    def find_spec(self, name: str, /, path: object, target: object = None) -> _importlib_machinery.ModuleSpec | None:
        if any(other == name or other.startswith(f'{name}.') for other in _MODULES):
            is_package = '.' not in name or any(other.startswith(f'{name}.') for other in _MODULES)
            return _importlib_util.spec_from_loader(name, self, is_package=is_package)

    def exec_module(self, module: _types.ModuleType) -> None:
        helpers = ('_in_turn', '_instance', '_datetime', '_decimal', '_pathlib')
        vars(module).update({key: globals()[key] for key in helpers})
        exec(_MODULES.get(module.__name__, ''), vars(module))


_sys.meta_path.insert(0, _HostModules())

# The host's functions.

# TEMPLATE_FUNCTIONS


# The names that the sandbox may use, and what the type checker is told, by module.
_EXPOSED = TEMPLATE_EXPOSED
_DECLARATIONS = TEMPLATE_DECLARATIONS
_SETTINGS = TEMPLATE_SETTINGS

# Each snippet, and whether it skips the type check.
_SNIPPETS = TEMPLATE_SNIPPETS


class _Class(_monty.ClassType):
    def convert_value(self, /, name: str, value: object) -> object:
        return _for_sandbox(value)


def _class(kind: type) -> _Class:
    """Exposes only what the stubs declare: an inherited method, such as pydantic's `parse_file`, reads the disk."""
    names = [f'{base.__module__}.{base.__name__}'.removeprefix(f'{__name__}.') for base in kind.__mro__]
    declared = [_SETTINGS['classes'][name] for name in names if name in _SETTINGS['classes']]
    methods = {name for each in declared for name in each['methods']}
    attributes = [name for each in declared[:1] for name in each['attributes']]
    # Attributes that are sent with an object go stale, so one that can change serves them on demand.
    fields = getattr(kind, '__dataclass_fields__', None) or getattr(kind, 'model_fields', {})
    is_unchanging = kind.__name__ in _SETTINGS['unchanging_classes']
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
    if isinstance(value, _abc.Collection) and kind in (_builtins.list, tuple, _builtins.set, frozenset):
        return kind(_for_sandbox(item) for item in value)
    if isinstance(value, dict) and kind is dict:
        return {key: _for_sandbox(item) for key, item in value.items()}
    is_own = kind.__module__ == __name__ or kind.__module__ in _MODULES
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
    call.__name__ = getattr(value, '__name__', 'call')
    return call


def _names_in(module: str) -> dict[str, object]:
    return {name: _expose(getattr(_module(module), name)) for name in _EXPOSED.get(module, [])}


def _external(module: str) -> _monty.ExternalModule:
    below = {name.removeprefix(f'{module}.').split('.')[0] for name in _MODULES if name.startswith(f'{module}.')}
    children = {child: _external(f'{module}.{child}') for child in below}
    return _monty.ExternalModule({**_names_in(module), **children}, stubs=_DECLARATIONS.get(module, ''))


def _bridge() -> dict[str, object]:
    """Code Mode's `call_tool`. After a failed call it runs no other."""
    failures: list[Exception] = []

    async def call_tool(name: str, arguments: dict[str, object] | None = None) -> dict[str, object]:
        arguments = arguments or {}
        if failures:
            raise RuntimeError(f'not run, because an earlier call failed: {failures[0]}')
        try:
            module, _, function = name.rpartition('.')
            tool = _names_in(module).get(function) if module in _EXPOSED else None
            if not callable(tool):
                raise TypeError(f'Unknown tool {name!r}.')
            parameters = _inspect.signature(getattr(_module(module), function)).parameters.values()
            by_position = [
                each.name for each in parameters if each.kind is each.POSITIONAL_ONLY and each.name in arguments
            ]
            named = {key: value for key, value in arguments.items() if key not in by_position}
            output = tool(*[arguments[key] for key in by_position], **named)
            output = await output if _inspect.isawaitable(output) else output
        except Exception as error:
            failures.append(error)
            raise
        return {'ok': True, 'output': output, 'error': None, 'truncated': False}

    return {'call_tool': call_tool}


async def _main() -> None:
    modules = {name: _external(name) for name in {name.split('.')[0] for name in _MODULES}}
    numbered = _builtins.list(enumerate(_SNIPPETS, 1))
    sandboxes = [numbered] if _SETTINGS['profile'] == 'repl' else [[each] for each in numbered]
    async with _monty.AsyncMonty() as pool:
        for snippets in sandboxes:
            names = _bridge() if _SETTINGS['profile'] == 'code-mode' else _names_in('')
            async with pool.checkout(
                limits=_SETTINGS['limits'],
                type_check=_SETTINGS['type_check'],
                type_check_stubs=_DECLARATIONS[''],
                os_policy={'random_start': {'seed': _SETTINGS['seed']}},
                external_modules=modules,
            ) as session:
                for number, (code, skips_check) in snippets:
                    print(f'[{number}]')
                    try:
                        value = await session.feed_run(
                            code,
                            external_lookup=names,
                            # The client can call a class only if it is an input.
                            inputs={name: each for name, each in names.items() if isinstance(each, _Class)},
                            print_callback=lambda stream, text: getattr(_sys, stream).write(text),
                            skip_type_check=skips_check,
                        )
                    except _monty.MontyTypingError as error:
                        print(f'refused\n{error}')
                    except _monty.MontyError as error:
                        print(error)
                    else:
                        if value is not None:
                            print(repr(value))


if __name__ == '__main__':
    _asyncio.run(_main())
    # The client's threads sometimes abort the interpreter while it shuts down.
    _sys.stdout.flush()
    _os._exit(0)
