# For classes: what `super()`, `isinstance` and special methods do in CPython.
from dataclasses import dataclass
from functools import partial
from typing import Any, Callable

from .functions import bound


class Sentinel:
    """A value that equals nothing else, like `object()`."""


MISSING: Any = Sentinel()


def inherited(cls: Any, self: Any, name: str) -> Any:
    """`super(cls, self).name`."""
    is_on_the_class = isinstance(self, type) and cls in self.__mro__
    order = list((self if is_on_the_class else type(self)).__mro__)
    for base in order[order.index(cls) + 1 :]:
        found = getattr(base, name, MISSING)  # type: ignore
        if found is MISSING or any([getattr(parent, name, MISSING) is found for parent in base.__bases__]):  # type: ignore
            continue
        if is_on_the_class or name == '__new__':
            return found.__get__(None, self) if hasattr(type(found), '__get__') else found  # type: ignore
        return partial(found, self) if base is object else bound(found, self)
    raise AttributeError(f"'super' object has no attribute {name!r}")


instance_tests: dict[Any, Callable[[Any], bool]] = {}


def recognising[T](test: Callable[[Any], bool]) -> Callable[[T], T]:
    """Makes `is_instance` take the values that pass the test for instances of a class."""

    def decorate(cls: T) -> T:
        instance_tests[cls] = test
        return cls

    return decorate


def has_members(value: Any, *names: str) -> bool:
    return all([getattr(value, name, None) is not None for name in names])  # type: ignore


def is_subclass(cls: Any, classes: Any) -> bool:
    """`issubclass`, where a class may say that it `_stands_for_` a builtin base."""
    kinds = [cls, *[kind for base in cls.__mro__ for kind in getattr(base, '_stands_for_', ())]]  # type: ignore
    return any([issubclass(kind, classes) for kind in kinds])  # type: ignore


def is_instance(value: Any, classes: Any) -> bool:
    """`isinstance`, for classes that Monty cannot really make the bases of others."""
    if isinstance(classes, tuple):
        return any([is_instance(value, each) for each in classes])
    if isinstance(value, classes) or (hasattr(type(value), '_stands_for_') and is_subclass(type(value), classes)):  # type: ignore
        return True
    return isinstance(classes, type) and classes in instance_tests and instance_tests[classes](value)


def class_text(value: Any) -> Any:
    """What prints as CPython prints a class, or a list of classes. Any other value is given back."""
    if type(value) in (list, tuple):
        return type(value)([class_text(each) if isinstance(each, type) else each for each in value])
    if not (isinstance(value, type) and hasattr(value, '__module__')):  # type: ignore
        return value
    name = f'{value.__module__}.{getattr(value, "__qualname__", value.__name__)}'  # type: ignore
    text = f'<enum {value.__name__!r}>' if hasattr(value, '_members_') else f'<class {name!r}>'  # type: ignore
    return type('Text', (), {'__repr__': lambda self: text})()


def field_default(owner: Any, name: str) -> Any:
    """The default of a dataclass's field, made anew if it has a factory."""
    field = owner.__dataclass_fields__[name]
    # Monty hides a field's factory, and calls it only for a dataclass.
    holder = type('Holder', (), {'__annotations__': {'value': 'object'}, 'value': field})
    return dataclass(holder)().value if 'MISSING' in type(field.default).__name__ else field.default
