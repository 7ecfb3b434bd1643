# The classes of `collections.abc` and `numbers`, as bases and for `isinstance`. Annotations keep the real ones.
from collections import deque
from decimal import Decimal
from typing import Any, Iterator

from ..helpers.objects import MISSING, has_members, is_instance, recognising
from ..helpers.special_methods import ByIndex
from .builtins import callable


def _works(function: Any, value: Any) -> bool:
    """Whether a builtin takes a value of a builtin type. No method of the program's own is called to find out."""
    try:
        return not hasattr(value, '__class__') and function(value) is not None  # type: ignore
    except TypeError:
        return False


@recognising(lambda value: has_members(type(value), '__iter__') or _works(iter, value))
class AbstractIterable:
    pass


@recognising(
    lambda value: has_members(type(value), '__iter__', '__next__') or _works(lambda it: iter(it) is it or None, value)
)
class AbstractIterator(AbstractIterable):
    def __iter__(self) -> Any:
        return self


@recognising(lambda value: has_members(type(value), '__len__') or _works(len, value))
class AbstractSized:
    pass


@recognising(lambda value: has_members(type(value), '__contains__') or _works(len, value))
class AbstractContainer:
    pass


@recognising(lambda value: has_members(type(value), '__len__', '__iter__', '__contains__') or _works(len, value))
class AbstractCollection(AbstractSized, AbstractIterable, AbstractContainer):
    pass


@recognising(callable)
class AbstractCallable:
    pass


def _is_hashable(value: Any) -> bool:
    if is_instance(value, (list, dict, set, deque)):
        return False
    return getattr(type(value), '__hash__', None if has_members(type(value), '__eq__') else hash) is not None  # type: ignore


@recognising(_is_hashable)
class AbstractHashable:
    pass


@recognising(lambda value: is_instance(value, (list, tuple, str, bytes, range, deque)))
class AbstractSequence(AbstractCollection):
    def __iter__(self) -> Iterator[Any]:
        return ByIndex(self)

    def __contains__(self, value: Any) -> bool:
        return any(map(lambda item: item is value or item == value, self))  # type: ignore

    def index(self, value: Any) -> int:
        for place, item in enumerate(self):
            if item is value or item == value:
                return place
        raise ValueError

    def count(self, value: Any) -> int:
        return list(self).count(value)


@recognising(lambda value: is_instance(value, (list, deque)))
class AbstractMutableSequence(AbstractSequence):
    def append(self: Any, value: Any) -> None:
        self.insert(len(self), value)

    def extend(self: Any, values: Any) -> None:
        for value in list(values) if values is self else values:
            self.append(value)

    def pop(self: Any, index: int = -1) -> Any:
        value = self[index]
        self.__delitem__(index)
        return value

    def remove(self: Any, value: Any) -> None:
        self.__delitem__(self.index(value))

    def clear(self: Any) -> None:
        while len(self) > 0:
            self.pop()

    def reverse(self: Any) -> None:
        for place in range(len(self) // 2):
            other = len(self) - 1 - place
            self[place], self[other] = self[other], self[place]

    def __iadd__(self: Any, values: Any) -> Any:
        self.extend(values)
        return self


class _View:
    """The keys, values or items of a mapping, as they are whenever it is looked at."""

    def __init__(self, mapping: Any, name: str, part: Any) -> None:
        self.mapping, self.name, self.part = mapping, name, part

    def __iter__(self) -> Iterator[Any]:
        return map(self.part, self.mapping)  # type: ignore

    def __len__(self) -> int:
        return len(self.mapping)

    def __repr__(self) -> str:
        return f'{self.name}View({self.mapping!r})'


@recognising(lambda value: is_instance(value, dict))
class AbstractMapping(AbstractCollection):
    def get(self: Any, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self: Any, key: Any) -> bool:
        return AbstractMapping.get(self, key, MISSING) is not MISSING

    def _plain(self: Any) -> dict[Any, Any]:
        return {key: self[key] for key in self.keys()}

    def keys(self: Any) -> Any:
        return _View(self, 'Keys', lambda key: key)

    def values(self: Any) -> Any:
        return _View(self, 'Values', lambda key: self[key])

    def items(self: Any) -> Any:
        return _View(self, 'Items', lambda key: (key, self[key]))

    def __eq__(self: Any, other: Any) -> bool:
        return (
            dict(list(self.items())) == dict(list(other.items()))
            if is_instance(other, AbstractMapping)
            else NotImplemented
        )


@recognising(lambda value: is_instance(value, dict))
class AbstractMutableMapping(AbstractMapping):
    def pop(self: Any, key: Any, default: Any = MISSING) -> Any:
        try:
            value = self[key]
        except KeyError:
            if default is MISSING:
                raise
            return default
        self.__delitem__(key)
        return value

    def popitem(self: Any) -> tuple[Any, Any]:
        for key in self:
            return key, AbstractMutableMapping.pop(self, key)
        raise KeyError

    def clear(self: Any) -> None:
        while len(self) > 0:
            self.popitem()

    def update(self: Any, other: Any = (), **more: Any) -> None:
        has_keys = isinstance(other, dict) or has_members(other, 'keys')
        for key, value in [*([(key, other[key]) for key in other.keys()] if has_keys else other), *more.items()]:
            self[key] = value

    def setdefault(self: Any, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            self[key] = default
        return default


@recognising(lambda value: is_instance(value, int))
class AbstractIntegral:
    pass


@recognising(lambda value: is_instance(value, (int, float)) or has_members(value, 'numerator', 'denominator'))
class AbstractReal:
    pass


@recognising(lambda value: is_instance(value, (AbstractReal, complex, Decimal)))
class AbstractNumber:
    pass
