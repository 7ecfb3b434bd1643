# Builtins and operators that, on Monty, do not call the special method that they do in CPython.
from typing import Any, Iterator


def length_of(value: Any) -> int:
    """`len`, which on Monty does not call `__len__`."""
    if not hasattr(type(value), '__len__'):  # type: ignore
        return len(value)
    length = int(value.__len__())
    if length < 0:
        raise ValueError('__len__() should return >= 0')
    return length


def is_true(value: Any = False) -> bool:
    """`bool`, which on Monty calls neither `__bool__` nor `__len__`."""
    if hasattr(type(value), '__bool__'):  # type: ignore
        return bool(value.__bool__())
    return length_of(value) > 0 if hasattr(type(value), '__len__') else bool(value)  # type: ignore


def truth_of(value: Any) -> list[Any]:
    """`(truth_of(a) or [b])[0]` is `a or b`."""
    return [value] if is_true(value) else []


def falsehood_of(value: Any) -> list[Any]:
    """`(falsehood_of(a) or [b])[0]` is `a and b`."""
    return [] if is_true(value) else [value]


def any_true(items: Any) -> bool:
    for item in items:
        if is_true(item):
            return True
    return False


def all_true(items: Any) -> bool:
    for item in items:
        if not is_true(item):
            return False
    return True


def filter_true(test: Any, items: Any) -> Iterator[Any]:
    return filter(lambda item: is_true(item if test is None else test(item)), items)  # type: ignore


class ByIndex:
    """The items of an object that has `__getitem__`, up to the first `IndexError`."""

    def __init__(self, owner: Any, first: int = 0, step: int = 1) -> None:
        self.owner, self.index, self.step = owner, first, step

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        try:
            if self.index >= 0:
                self.index += self.step
                return self.owner[self.index - self.step]
        except IndexError:
            self.index = -1
        raise StopIteration


def reverse_of(value: Any) -> Any:
    """`reversed`, which on Monty takes no object of the program's own."""
    if hasattr(type(value), '__reversed__'):  # type: ignore
        return value.__reversed__()
    is_own = hasattr(type(value), '__getitem__')  # type: ignore
    return ByIndex(value, length_of(value) - 1, -1) if is_own else reversed(value)


def is_unequal(left: Any, right: Any) -> Any:
    """`!=`, which on Monty does not call `__ne__`."""
    pairs = [(left, right), (right, left)]
    for owner, other in pairs[::-1] if type(left) in type(right).__mro__[1:] else pairs:
        if hasattr(type(owner), '__ne__'):  # type: ignore
            result = owner.__ne__(other)
        elif hasattr(type(owner), '__eq__'):  # type: ignore
            result = owner.__eq__(other)
            result = result if result is NotImplemented else not is_true(result)
        else:
            continue
        if result is not NotImplemented:
            return result
    return left is not right if hasattr(left, '__class__') or hasattr(right, '__class__') else left != right  # type: ignore


def in_place(method: str, left: Any, right: Any) -> Any:
    """`left += right`, or one of its kin. Monty does not call `__iadd__`."""
    result = getattr(left, method)(right) if hasattr(type(left), method) else NotImplemented  # type: ignore
    if result is not NotImplemented:
        return result
    if method == '__iadd__':
        left += right
    elif method == '__isub__':
        left -= right
    elif method == '__imul__':
        left *= right
    elif method == '__itruediv__':
        left /= right
    elif method == '__ifloordiv__':
        left //= right
    elif method == '__imod__':
        left %= right
    elif method == '__ipow__':
        left **= right
    elif method == '__iand__':
        left &= right
    elif method == '__ior__':
        left |= right
    elif method == '__ixor__':
        left ^= right
    elif method == '__ilshift__':
        left <<= right
    elif method == '__irshift__':
        left >>= right
    return left


def format_of(value: Any, spec: str = '') -> str:
    """`format`, which on Monty does not call `__format__`."""
    return value.__format__(spec) if hasattr(type(value), '__format__') else format(value, spec)  # type: ignore
