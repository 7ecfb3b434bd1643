# `str.format`, for arguments that have `__format__` and mappings that are not a plain dict.
import re
from typing import Any

from ..helpers.methods import sub_with
from ..helpers.special_methods import format_of
from .builtins import ascii


def format_map(text: str, named: Any, *args: Any) -> str:
    """`str.format_map`."""
    unnumbered = iter(args)

    def filled(match: Any) -> str:
        path, conversion, spec = match.groups()
        if path is None:
            return match.group()[0]
        first = re.findall(r'^[^.\[]*', path)[0]
        value = next(unnumbered) if first == '' else args[int(first)] if first.isdigit() else named[first]
        for name, key in re.findall(r'\.([^.\[]+)|\[([^\]]+)\]', path[len(first) :]):
            value = getattr(value, name) if name else value[int(key) if key.isdigit() else key]  # type: ignore
        value = {'r': repr, 's': str, 'a': ascii}[conversion](value) if conversion else value
        return format_of(value, sub_with(field, filled, spec or ''))

    field = r'\{\{|\}\}|\{([^{}!:]*)(?:!([rsa]))?(?::((?:[^{}]|\{[^{}]*\})*))?\}'
    return sub_with(field, filled, text)


def format_with(text: Any, *args: Any, **kwargs: Any) -> Any:
    """`str.format`, which on Monty does not call `__format__`."""
    return format_map(text, kwargs, *args) if isinstance(text, str) else text.format(*args, **kwargs)
