"""Stubs for Python functions, written from their annotations."""

from __future__ import annotations

import collections.abc
import contextlib
import dataclasses
import enum
import inspect
import textwrap
import types
import typing
from collections.abc import Callable

TYPING = 'from typing import Any, Iterable, Literal, Mapping, NamedTuple, NotRequired, Sequence, TypedDict'
PLAIN = (int, float, str, bool, bytes)
# What JSON holds as text.
TEXTUAL = ('datetime', 'decimal', 'pathlib', 'uuid')
FORMATS = {
    'date': 'date',
    'datetime': 'date-time',
    'time': 'time',
    'timedelta': 'duration',
    'Decimal': 'decimal',
    'UUID': 'uuid',
}
ABSTRACT = {'Sequence': 'list', 'Iterable': 'list', 'Mapping': 'dict'}
UNIONS = (typing.Union, getattr(types, 'UnionType', typing.Union))


def hints_of(holder: object) -> dict[str, object]:
    """A name that is imported only for a type checker costs its own annotation, and no other."""
    with contextlib.suppress(Exception):
        return typing.get_type_hints(holder)
    hints: dict[str, object] = {}
    module = inspect.getmodule(holder)
    for name, annotation in getattr(holder, '__annotations__', {}).items():
        hints[name] = typing.Any
        with contextlib.suppress(Exception):
            hints[name] = eval(annotation, vars(module)) if isinstance(annotation, str) else annotation
    return hints


class Declaration:
    """One function's stub, and the imports and classes that it needs.

    With `as_data` it is declared as a framework offers it: awaited, by keyword, and with JSON's types.
    """

    def __init__(self, name: str, function: Callable[..., object], *, as_data: bool) -> None:
        self.as_data = as_data
        self.needs = [TYPING]
        self.classes: set[type] = set()
        hints = hints_of(function)
        formatted = []
        for parameter in inspect.signature(function).parameters.values():
            is_named = parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
            default = parameter.default.value if isinstance(parameter.default, enum.Enum) else parameter.default
            is_shown = default is parameter.empty or default is None or type(default) in PLAIN
            formatted.append(
                parameter.replace(
                    annotation=Text(self.format(hints.get(parameter.name, typing.Any))),
                    default=default if is_shown else Text('...'),
                    kind=parameter.KEYWORD_ONLY if as_data and is_named else parameter.kind,
                )
            )
        kept = [each for each in formatted if not (as_data and each.kind is each.VAR_POSITIONAL)]
        keyword = 'async def' if as_data or inspect.iscoroutinefunction(function) else 'def'
        header = f'{keyword} {name}{inspect.Signature(kept)} -> {self.format(hints.get("return", typing.Any))}:'
        about = (inspect.getdoc(function) or '').replace('\\', '\\\\').replace('"', '\\"')
        self.code = header + ('\n' + textwrap.indent(f'"""{about}"""\n...', '    ') if about else ' ...')

    def format(self, hint: object) -> str:
        origin, arguments = typing.get_origin(hint), typing.get_args(hint)
        if hint is None or hint is type(None):
            return 'None'
        if origin is typing.Literal:
            return _literal([each.value if isinstance(each, enum.Enum) else each for each in arguments])
        if origin in UNIONS:
            return ' | '.join(dict.fromkeys(map(self.format, arguments)))
        if getattr(origin, '_name', '') in ('Required', 'NotRequired', 'ReadOnly') or origin is typing.Annotated:
            return self.format(arguments[0])
        kind = origin or hint
        if not isinstance(kind, type):
            return 'Any'
        if kind in (list, dict, tuple, set, frozenset) or getattr(collections.abc, kind.__name__, None) is kind:
            return (
                self.collection(kind.__name__, arguments)
                if kind.__module__ == 'builtins' or kind.__name__ in ABSTRACT
                else 'Any'
            )
        return self.named(kind)

    def collection(self, name: str, arguments: tuple[object, ...]) -> str:
        parts = ['...' if each is ... else self.format(each) for each in arguments]
        if self.as_data and ABSTRACT.get(name, name) == 'dict':
            return f'dict[str, {parts[1] if parts else "Any"}]'
        if self.as_data:
            return f'list[{" | ".join(dict.fromkeys(each for each in parts if each != "...")) or "Any"}]'
        return f'{name}[{", ".join(parts)}]' if parts else name

    def named(self, kind: type) -> str:
        module = kind.__module__.split('.')[0]
        if kind in PLAIN:
            return kind.__name__
        if issubclass(kind, enum.Enum):
            return _literal([each.value for each in kind])
        if module in TEXTUAL and self.as_data:
            if kind.__name__ not in FORMATS:
                return 'str'
            self.needs.append('from typing import Annotated')
            return f"Annotated[str, {{'format': '{FORMATS[kind.__name__]}'}}]"
        if module in TEXTUAL:
            self.needs.append(f'from {module} import {kind.__name__}')
            return kind.__name__
        is_tuple, is_dict = issubclass(kind, tuple), issubclass(kind, dict)
        if is_tuple and self.as_data:
            return 'list[Any]'
        if not _fields_of(kind) or not kind.__name__.isidentifier():
            return 'Any'
        if kind not in self.classes:
            self.classes.add(kind)
            self.needs.append(
                self.record(kind, 'TypedDict' if is_dict or self.as_data else 'NamedTuple' if is_tuple else '')
            )
        return kind.__name__

    def record(self, kind: type, base: str) -> str:
        lines = [
            f'{name}: NotRequired[{self.format(hint)}]'
            if is_optional and base == 'TypedDict'
            else f'{name}: {self.format(hint)}'
            for name, (hint, is_optional) in _fields_of(kind).items()
            if name.isidentifier()
        ]
        if not base:
            self.needs.append('from dataclasses import dataclass')
        head = f'class {kind.__name__}({base}):' if base else f'@dataclass\nclass {kind.__name__}:'
        return head + '\n' + textwrap.indent('\n'.join(lines) or 'pass', '    ')


class Text(str):
    """Stands in a signature as it is."""

    def __repr__(self) -> str:
        return str(self)


def _literal(values: list[object]) -> str:
    is_literal = values and all(each is None or type(each) in (int, str, bool) for each in values)
    return f'Literal[{", ".join(map(repr, values))}]' if is_literal else 'Any'


def _fields_of(kind: type) -> dict[str, tuple[object, bool]]:
    """Each field's type, and whether it may be left out."""
    if hasattr(kind, 'model_computed_fields'):
        fields = {
            name: (each.annotation, not each.is_required()) for name, each in getattr(kind, 'model_fields', {}).items()
        }
        computed = getattr(kind, 'model_computed_fields', {})
        return fields | {
            name: (hints_of(each.wrapped_property.fget).get('return', typing.Any), True)
            for name, each in computed.items()
        }
    hints = hints_of(kind)
    if dataclasses.is_dataclass(kind):
        missing = dataclasses.MISSING
        return {
            each.name: (hints.get(each.name), each.default is not missing or each.default_factory is not missing)
            for each in dataclasses.fields(kind)
        }
    optional = getattr(kind, '__optional_keys__', ())
    return {name: (hint, name in optional) for name, hint in hints.items()} if issubclass(kind, (dict, tuple)) else {}
