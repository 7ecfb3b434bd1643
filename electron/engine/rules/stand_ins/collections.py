from typing import Any, Iterator

from ..helpers.methods import move_to_end, pop_item
from ..helpers.objects import MISSING
from ..helpers.wrappers import unwrapped
from .abstract_types import AbstractMutableMapping


class OrderedDict[K, V](dict):
    """Unlike a dict's, its methods go through those that a subclass overrides."""

    def __init__(self, other: Any = (), **more: Any) -> None:
        OrderedDict.update(self, other, **more)

    def update(self, other: Any = (), **more: Any) -> None:  # type: ignore
        for key, value in [*dict(unwrapped(other)).items(), *more.items()]:
            self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
            return default
        return self[key]

    def move_to_end(self, key: Any, last: bool = True) -> None:
        move_to_end(unwrapped(self), key, last)

    def popitem(self, last: bool = True) -> tuple[Any, Any]:
        return pop_item(unwrapped(self), last)

    def keys(self) -> Any:
        return _OrderedView('keys', unwrapped(self).keys())

    def values(self) -> Any:
        return _OrderedView('values', unwrapped(self).values())

    def items(self) -> Any:
        return _OrderedView('items', unwrapped(self).items())

    def copy(self) -> Any:
        return type(self)(self)

    def __or__(self, other: Any) -> Any:
        made = self.copy()
        made.update(other)
        return made

    def __eq__(self, other: object) -> bool:
        return dict.__eq__(self, other) and (not isinstance(other, OrderedDict) or list(self) == list(other))

    def __repr__(self) -> str:
        return f'{type(self).__name__}({repr(unwrapped(self)) if len(unwrapped(self)) > 0 else ""})'


class _OrderedView:
    def __init__(self, name: str, view: Any) -> None:
        self.name, self.view = name, view

    def __iter__(self) -> Iterator[Any]:
        return iter(self.view)

    def __reversed__(self) -> Iterator[Any]:
        return iter(list(self.view)[::-1])

    def __len__(self) -> int:
        return len(self.view)

    def __eq__(self, other: object) -> bool:
        return self.view == (other.view if isinstance(other, _OrderedView) else other)

    def __repr__(self) -> str:
        return f'odict_{self.name}({list(self.view)})'


class ChainMap[K, V](AbstractMutableMapping):
    def __init__(self, *maps: Any) -> None:
        self.maps: list[Any] = list(maps) or [{}]

    def __getitem__(self, key: Any) -> Any:
        for mapping in self.maps:
            try:
                return mapping[key]
            except KeyError:
                pass
        return self.__missing__(key)

    def __missing__(self, key: Any) -> Any:
        return {}[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.maps[0][key] = value

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def __contains__(self, key: Any) -> bool:
        return any([key in mapping for mapping in self.maps])

    def __iter__(self) -> Iterator[Any]:
        return iter({key: None for mapping in self.maps[::-1] for key in mapping})

    def __len__(self) -> int:
        return len(list(self))

    def __repr__(self) -> str:
        return f'{type(self).__name__}({", ".join([repr(mapping) for mapping in self.maps])})'

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default

    def pop(self, key: Any, default: Any = MISSING) -> Any:
        if key not in self.maps[0] and default is MISSING:
            raise KeyError(f'Key not found in the first mapping: {key!r}')
        return self.maps[0].pop(key, default)

    def popitem(self) -> tuple[Any, Any]:
        if len(self.maps[0]) == 0:
            raise KeyError('No keys found in the first mapping.')
        return self.maps[0].popitem()

    def clear(self) -> None:
        self.maps[0].clear()

    def copy(self) -> Any:
        return type(self)(self.maps[0].copy(), *self.maps[1:])

    def new_child(self, m: Any = None, **more: Any) -> Any:
        first = {} if m is None else m
        first.update(more)
        return type(self)(first, *self.maps)

    @property
    def parents(self) -> Any:
        return type(self)(*self.maps[1:])


class UserDict[K, V](AbstractMutableMapping):
    def __init__(self, other: Any = None, **more: Any) -> None:
        self.data: Any = {}
        self.update(() if other is None else other, **more)

    def __getitem__(self, key: Any) -> Any:
        if key not in self.data and hasattr(type(self), '__missing__'):  # type: ignore
            return self.__missing__(key)  # type: ignore
        return self.data[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.data[key] = value

    def __delitem__(self, key: Any) -> None:
        self.data.pop(key)

    def __contains__(self, key: Any) -> bool:
        return key in self.data

    def __iter__(self) -> Iterator[Any]:
        return iter(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __repr__(self) -> str:
        return repr(self.data)

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default
