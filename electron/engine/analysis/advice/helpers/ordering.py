# Comparing and sorting objects. Monty's operators do not call `__lt__` and its kin.
from typing import Any, Callable, Iterable


def _compare(left: Any, right: Any, method: str, mirrored: str, plainly: Callable[[Any, Any], bool]) -> bool:
    """Calls the special method that Monty's operator would not, also for the items of lists and tuples."""
    if isinstance(left, (list, tuple)) and isinstance(right, list if isinstance(left, list) else tuple):
        for one, other in zip(left, right):
            if one is not other and one != other:
                return _compare(one, other, method, mirrored, plainly)
        return plainly(len(left), len(right))
    for owner, name, other in [(left, method, right), (right, mirrored, left)]:
        result = getattr(owner, name)(other) if hasattr(owner, name) else NotImplemented  # type: ignore
        if result is not NotImplemented:
            return result
    return plainly(left, right)


def is_less(left: Any, right: Any) -> bool:
    return _compare(left, right, '__lt__', '__gt__', lambda a, b: a < b)


def is_greater(left: Any, right: Any) -> bool:
    return _compare(left, right, '__gt__', '__lt__', lambda a, b: a > b)


def is_at_most(left: Any, right: Any) -> bool:
    return _compare(left, right, '__le__', '__ge__', lambda a, b: a <= b)


def is_at_least(left: Any, right: Any) -> bool:
    return _compare(left, right, '__ge__', '__le__', lambda a, b: a >= b)


def sorted_objects[T](items: Iterable[T], *, key: Callable[[T], Any] | None = None, reverse: bool = False) -> list[T]:
    """`sorted`, for items or keys that have `__lt__`."""
    step = -1 if reverse else 1
    ordered: list[tuple[Any, T]] = []
    for pair in [(key(item) if key else item, item) for item in items][::step]:
        low, high = 0, len(ordered)
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if is_less(pair[0], ordered[middle][0]) else (middle + 1, high)
        ordered.insert(low, pair)
    return [item for _, item in ordered[::step]]


def sort_objects[T](items: list[T], *, key: Callable[[T], Any] | None = None, reverse: bool = False) -> None:
    items[:] = sorted_objects(items, key=key, reverse=reverse)


def _best(given: tuple[Any, ...], beats: Callable[[Any, Any], bool], key: Any = None, **default: Any) -> Any:
    pairs = [(key(item) if key else item, item) for item in (given[0] if len(given) == 1 else given)]
    if len(pairs) == 0:
        return (min if beats is is_less else max)([], **default)
    best = pairs[0]
    for pair in pairs[1:]:
        if beats(pair[0], best[0]):
            best = pair
    return best[1]


def least_object(*items: Any, **options: Any) -> Any:
    """`min`, for items or keys that have `__lt__`."""
    return _best(items, is_less, **options)


def greatest_object(*items: Any, **options: Any) -> Any:
    """`max`, for items or keys that have `__lt__`."""
    return _best(items, is_greater, **options)
