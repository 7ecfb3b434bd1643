# What a function has in CPython and lacks on Monty: a name, a docstring, and attributes of its own.
from functools import partial
from typing import Any, Callable

function_attributes: dict[Any, dict[str, Any]] = {}


def is_function(value: Any) -> bool:
    """Whether it is a function that is written in Python. Monty gives a bound method the same type."""
    return type(value).__name__ == 'function' and repr(value).startswith('<function')


def name_of(value: Any) -> str:
    """`value.__name__`, which a Monty function lacks."""
    if is_function(value):
        return function_attributes.get(value, {}).get('__name__', repr(value).split()[1])
    kind = type(value).__name__.split('.')[-1]
    if kind == '_lru_cache_wrapper':
        return name_of(value.__wrapped__)
    return repr(value)[:-1].split()[-1] if kind == 'builtin_function_or_method' else value.__name__


def documented[F](text: str) -> Callable[[F], F]:
    """Keeps a function's docstring, which Monty drops."""

    def note(function: F) -> F:
        function_attributes.setdefault(function, {})['__doc__'] = text
        return function

    return note


def bound(value: Any, owner: Any) -> Any:
    """What `owner` gets when it finds this value in its class."""
    if hasattr(type(value), '__get__'):  # type: ignore
        return value.__get__(owner, type(owner))
    return partial(value, owner) if is_function(value) else value
