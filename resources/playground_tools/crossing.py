"""Values and exceptions as JSON, by the rules of the official client. python-values.ts is the other end."""

from __future__ import annotations

import builtins
import collections
import datetime
import decimal
import pathlib
import types
from collections.abc import Callable
from typing import Any

# What JSON has a form for stands for itself. Anything else is a list that starts with its kind.
Crossed = Any

DAY = ('year', 'month', 'day')
CLOCK = ('hour', 'minute', 'second', 'microsecond')
# A datetime is a date too, so it comes first.
TEMPORAL: dict[type, tuple[str, ...]] = {
    datetime.datetime: DAY + CLOCK,
    datetime.date: DAY,
    datetime.time: CLOCK,
    datetime.timedelta: ('days', 'seconds', 'microseconds'),
    datetime.timezone: (),
}
COLLECTIONS = (list, tuple, set, frozenset)
LIBRARY_EXCEPTIONS = {
    'json.decoder.JSONDecodeError': 'json.JSONDecodeError',
    'decimal.InvalidOperation': 'decimal.InvalidOperation',
}


class NamedError(Exception):
    """An `Exception` to the snippet, under a name that changes the framework's reply to the model."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


def encode(value: object) -> Crossed:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int):
        return ['int', hex(value)]
    if isinstance(value, float):
        return ['float', float.__repr__(value)]
    if isinstance(value, dict):
        return ['dict', [[encode(key), encode(item)] for key, item in value.items()]]
    if isinstance(value, tuple) and hasattr(value, '_fields'):
        name = f'{type(value).__module__}.{type(value).__name__}'.removeprefix('.')
        return ['namedtuple', [encode(item) for item in value], name, value._fields]
    for kind in COLLECTIONS:
        if isinstance(value, kind):
            return [kind.__name__, [encode(item) for item in value]]
    for kind, fields in TEMPORAL.items():
        if isinstance(value, kind):
            return [kind.__name__, {field: getattr(value, field) for field in fields} | _zone_of(value)]
    if isinstance(value, (bytes, bytearray)):
        return ['bytes', value.hex()]
    if isinstance(value, complex):
        return ['complex', [encode(value.real), encode(value.imag)]]
    if isinstance(value, (decimal.Decimal, pathlib.PurePath)):
        return ['decimal' if isinstance(value, decimal.Decimal) else 'path', str(value)]
    if isinstance(value, BaseException):
        return ['exception', describe(value)]
    name = f'{type(value).__module__}.{type(value).__qualname__}'
    raise TypeError(f'Cannot convert {name} to Monty value — wrap class instances in pydantic_monty.ClassInstance(...)')


def _zone_of(value: object) -> dict[str, int]:
    if isinstance(value, datetime.timezone):
        return {'offsetSeconds': int(value.utcoffset(None).total_seconds())}
    offset = value.utcoffset() if isinstance(value, (datetime.datetime, datetime.time)) else None
    return {} if offset is None else {'offsetSeconds': int(offset.total_seconds())}


def describe(error: BaseException) -> dict[str, object]:
    """The playground takes the first of these types that Monty has."""
    bases = type(error).__mro__
    names = [LIBRARY_EXCEPTIONS.get(f'{base.__module__}.{base.__name__}') for base in bases]
    builtin = [base.__name__ for base in bases if getattr(builtins, base.__name__, None) is base]
    is_bare_key = isinstance(error, KeyError) and len(error.args) == 1
    described: dict[str, object] = {
        'types': [*filter(None, names), *builtin],
        'message': str(error.args[0] if is_bare_key else error),
    }
    return described | ({'name': error.name} if isinstance(error, NamedError) else {})


SCALARS: dict[str, Callable[[str], object]] = {
    'int': lambda text: int(text, 16),
    'float': float,
    'bytes': bytes.fromhex,
    'decimal': decimal.Decimal,
    'path': pathlib.PurePosixPath,
}


def decode(crossed: Crossed) -> object:
    if not isinstance(crossed, list):
        return crossed
    kind, content, *more = crossed
    if kind in SCALARS:
        return SCALARS[kind](content)
    if kind == 'dict':
        return {decode(key): decode(item) for key, item in content}
    if kind == 'instance':
        return types.SimpleNamespace(**{key: decode(item) for key, item in content})
    if kind == 'exception':
        return _exception_of(content['types'][0], content['message'])
    if kind == 'opaque':
        return type(more[0], (), {'__repr__': lambda _: content})()
    if kind == 'namedtuple':
        module, _, name = more[0].rpartition('.')
        return collections.namedtuple(name, more[1], rename=True, module=module)(*map(decode, content))
    if isinstance(content, list):
        items = [decode(item) for item in content]
        return getattr(builtins, kind)(*items if kind == 'complex' else [items])
    offset = content.pop('offsetSeconds', None)
    zone = {} if offset is None else {'tzinfo': datetime.timezone(datetime.timedelta(seconds=offset))}
    return zone['tzinfo'] if kind == 'timezone' else getattr(datetime, kind)(**content, **zone)


def _exception_of(name: str, message: str) -> BaseException:
    """The Unicode errors and the library's take more than a message, so they become their base."""
    if name.startswith(('Unicode', 'json.')):
        return ValueError(message)
    return getattr(builtins, name, Exception)(*[message] if message else [])
