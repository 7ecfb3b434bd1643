# `property` and its kin, as descriptors. They take effect where attributes are read with `get_attribute`.
from functools import partial
from typing import Any, Callable

from .attributes import store_attribute
from .functions import is_function, name_of


class Property:
    """`property`."""

    def __init__(self, fget: Any = None, fset: Any = None, fdel: Any = None, doc: str | None = None) -> None:
        self.fget, self.fset, self.fdel = fget, fset, fdel
        self.name = name_of(fget) if is_function(fget) else None

    def __set_name__(self, cls: type, name: str) -> None:
        self.name = name

    def getter(self, function: Any) -> Any:
        return type(self)(function, self.fset, self.fdel)

    def setter(self, function: Any) -> Any:
        return type(self)(self.fget, function, self.fdel)

    def deleter(self, function: Any) -> Any:
        return type(self)(self.fget, self.fset, function)

    def __get__(self, owner: Any, cls: Any = None) -> Any:
        return self if owner is None else self._needing(self.fget, 'getter', owner)(owner)

    def __set__(self, owner: Any, value: Any) -> None:
        self._needing(self.fset, 'setter', owner)(owner, value)

    def __delete__(self, owner: Any) -> None:
        self._needing(self.fdel, 'deleter', owner)(owner)

    def _needing(self, function: Any, role: str, owner: Any) -> Any:
        if function is None:
            raise AttributeError(f'property {self.name!r} of {type(owner).__name__!r} object has no {role}')
        return function


class CachedProperty:
    """`functools.cached_property`."""

    def __init__(self, func: Callable[[Any], Any]) -> None:
        self.func = func
        self.attrname = name_of(func)

    def __set_name__(self, cls: type, name: str) -> None:
        self.attrname = name

    def __get__(self, owner: Any, cls: Any = None) -> Any:
        if owner is None:
            return self
        value = self.func(owner)
        store_attribute(owner, self.attrname, value)
        return value


class ClassMethod:
    """`classmethod`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.__func__ = function

    def __get__(self, owner: Any, cls: Any = None) -> Any:
        return partial(self.__func__, type(owner) if cls is None else cls)


class StaticMethod:
    """`staticmethod`: Monty gives `self` only to a function."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.__func__ = function

    def __get__(self, owner: Any, cls: Any = None) -> Any:
        return self.__func__

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.__func__(*args, **kwargs)
