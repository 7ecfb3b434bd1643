# For classes: what decorators, `super()` and special methods do in CPython.
from typing import Any, Callable, Iterator


class Unbound:
    """A function in a class that gets no `self`, like a `staticmethod`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)


class Sentinel:
    """A value that equals nothing else, like `object()`."""


def class_of(value: Any) -> Any:
    return value if type(value) is type(Exception) else type(value)


def get_property(owner: Any, name: str, classes: Any) -> Any:
    """Reads an attribute which, in these classes, is a method."""
    value = getattr(owner, name)  # type: ignore
    return value() if isinstance(owner, classes) else value


def set_property(owner: Any, name: str, classes: Any, setter: str | None, value: Any) -> None:
    """Sets an attribute which, in these classes, is set by a method."""
    if not isinstance(owner, classes):
        setattr(owner, name, value)  # type: ignore
    elif setter:
        getattr(owner, setter)(value)  # type: ignore
    else:
        raise AttributeError(f'property {name!r} of {type(owner).__name__!r} object has no setter')


def once_per_object[T](method: Callable[[Any], T]) -> Callable[[Any], T]:
    """Keeps the method's first result in the object, like `cached_property`."""
    name = f'_result_{id(method)}'

    def cached(self: Any) -> T:
        if not hasattr(self, name):  # type: ignore
            object.__setattr__(self, name, method(self))
        return getattr(self, name)  # type: ignore

    return cached


def inherited(cls: type, self: Any, name: str) -> Any:
    """The function that `super(cls, self).name` finds."""
    order = list(type(self).__mro__)
    for base in order[order.index(cls) + 1 : -1]:
        found = getattr(base, name, None)  # type: ignore
        if found and all(getattr(parent, name, None) is not found for parent in base.__bases__):  # type: ignore
            return found
    return getattr(object, name)  # type: ignore


class LikeATuple:
    """Lets a dataclass be unpacked, indexed and compared, like a named tuple."""

    __dataclass_fields__: dict[str, Any]

    def _asdict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}  # type: ignore

    def _replace(self, **changes: Any) -> Any:
        return type(self)(**{**self._asdict(), **changes})

    def __iter__(self) -> Iterator[Any]:
        return iter(self._asdict().values())

    def __getitem__(self, index: Any) -> Any:
        return tuple(self)[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (tuple, LikeATuple)) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))


def length_of(value: Any) -> int:
    """`len`, which on Monty does not call `__len__`."""
    return value.__len__() if hasattr(value, '__len__') else len(value)  # type: ignore


def reverse_of(value: Any) -> Any:
    """`reversed`, which on Monty does not call `__reversed__`."""
    return value.__reversed__() if hasattr(value, '__reversed__') else reversed(value)  # type: ignore


def is_true(value: Any) -> bool:
    """`bool`, which on Monty calls neither `__bool__` nor `__len__`."""
    if hasattr(value, '__bool__'):  # type: ignore
        return value.__bool__()
    return value.__len__() > 0 if hasattr(value, '__len__') else bool(value)  # type: ignore


def is_unequal(left: Any, right: Any) -> Any:
    """`!=`, which on Monty does not call `__ne__`."""
    result = left.__ne__(right) if hasattr(left, '__ne__') else NotImplemented  # type: ignore
    return left != right if result is NotImplemented else result


wrapped_functions: dict[Any, Any] = {}


def name_of(value: Any) -> str:
    """`value.__name__`, which a Monty function lacks."""
    while value in wrapped_functions:
        value = wrapped_functions[value]
    words = repr(value).split()
    return words[1].split('.')[-1] if words[0] == '<function' else value.__name__
