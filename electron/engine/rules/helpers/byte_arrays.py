# `bytearray`.
from functools import partial
from typing import Any

from .wrappers import ListBase, unwrapped_throughout


def _bytes_method(name: str) -> Any:
    function = eval(f'lambda own, *args, **kwargs: own.{name}(*args, **kwargs)')

    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        def same_kind(value: Any) -> Any:
            return type(self)(value) if isinstance(value, bytes) else value

        result = function(bytes(self), *[unwrapped_throughout(each) for each in args], **kwargs)
        return (
            type(result)([same_kind(each) for each in result])
            if isinstance(result, (list, tuple))
            else same_kind(result)
        )

    return method


def with_bytes_methods(cls: Any) -> Any:
    for name in """center count decode endswith find hex index isalnum isalpha isdigit join ljust lower lstrip partition
        replace rfind rjust rsplit rstrip split splitlines startswith strip title upper zfill""".split():
        setattr(cls, name, _bytes_method(name))  # type: ignore
    cls.fromhex = partial(lambda text: cls(bytes.fromhex(text)))
    return cls


@with_bytes_methods
class bytearray(ListBase):
    """As a list of its bytes."""

    _stands_for_: Any = ()

    def __init__(self, source: Any = b'', encoding: str | None = None) -> None:
        self._wrapped[:] = source.encode(encoding) if isinstance(source, str) and encoding else bytes(source)

    def __getitem__(self, key: Any) -> Any:
        return bytearray(self._wrapped[key]) if isinstance(key, slice) else self._wrapped[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._wrapped[key] = list(self._checked(value)) if isinstance(key, slice) else self._checked([value])[0]

    def _checked(self, items: Any) -> bytes:
        try:
            return bytes(items)
        except ValueError:
            raise ValueError('byte must be in range(0, 256)') from None

    def append(self, item: int) -> None:
        self.extend([item])

    def extend(self, items: Any) -> None:
        self._wrapped.extend(self._checked(items))

    def insert(self, index: int, item: int) -> None:
        self._wrapped.insert(index, self._checked([item])[0])

    def copy(self) -> Any:
        return bytearray(self)

    def __contains__(self, item: Any) -> bool:
        return item in self._wrapped if isinstance(item, int) else bytes(item) in bytes(self)

    def __add__(self, other: Any) -> Any:
        return bytearray([*self, *other])

    def __radd__(self, other: Any) -> Any:
        return other + bytes(self)

    def __mul__(self, times: int) -> Any:
        return bytearray(self._wrapped * times)

    def __rmul__(self, times: int) -> Any:
        return self * times

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, (bytes, bytearray)) and bytes(self) == bytes(other)

    def __lt__(self, other: Any) -> bool:
        return bytes(self) < bytes(other)

    def __le__(self, other: Any) -> bool:
        return bytes(self) <= bytes(other)

    def __gt__(self, other: Any) -> bool:
        return bytes(self) > bytes(other)

    def __ge__(self, other: Any) -> bool:
        return bytes(self) >= bytes(other)

    def __repr__(self) -> str:
        return f'bytearray({bytes(self)!r})'

    def _plain(self) -> bytes:
        return bytes(self._wrapped)
