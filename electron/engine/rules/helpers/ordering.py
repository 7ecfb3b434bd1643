# Comparing and sorting objects. Monty's operators do not call `__lt__` and its kin.
from typing import Any, Callable, Iterable

from .special_methods import is_true


def _compare(left: Any, right: Any, method: str, mirrored: str, plainly: Callable[[Any, Any], bool]) -> bool:
    """Calls the special method that Monty's operator would not, also for the items of lists and tuples."""
    if type(left) in (int, float, str) and type(right) in (int, float, str):
        return plainly(left, right)
    if isinstance(left, (list, tuple)) and isinstance(right, list if isinstance(left, list) else tuple):
        for one, other in zip(left, right):
            if one is not other and not is_true(one == other):
                return _compare(one, other, method, mirrored, plainly)
        return plainly(len(left), len(right))
    tries = [(left, method, right), (right, mirrored, left)]
    # A subclass is asked first.
    for owner, name, other in tries[::-1] if type(left) in type(right).__mro__[1:] else tries:
        result = getattr(owner, name)(other) if hasattr(type(owner), name) else NotImplemented  # type: ignore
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


def _first_run(pairs: list[Any]) -> list[Any]:
    """The pairs at the start that are in order, or in reverse order, put in order.

    It compares them as CPython does, which decides the result where `__lt__` is not a consistent order.
    """

    def falls_at(place: int) -> bool:
        return is_less(pairs[place][0], pairs[place - 1][0])

    def end_of_rise(place: int) -> int:
        while place < len(pairs) and not falls_at(place):
            place += 1
        return place

    end = end_of_rise(1)
    if end >= len(pairs) or (end > 1 and is_less(pairs[0][0], pairs[end - 1][0])):
        return pairs[:end]
    # Equal items keep their order, so they are turned round in groups.
    groups = [pairs[:end], [pairs[end]]]
    for place in range(end + 1, len(pairs)):
        if falls_at(place):
            groups.append([pairs[place]])
        elif is_less(pairs[place - 1][0], pairs[place][0]):
            break
        else:
            groups[-1].append(pairs[place])
    run = [pair for group in groups[::-1] for pair in group]
    pairs[: len(run)] = run
    return pairs[: end_of_rise(len(run))]


def sorted_objects[T](items: Iterable[T], *, key: Callable[[T], Any] | None = None, reverse: bool = False) -> list[T]:
    """`sorted`, for items or keys that have `__lt__`."""
    step = -1 if reverse else 1
    pairs = [(item if key is None else key(item), item) for item in list(items)][::step]
    ordered = _first_run(pairs)
    for pair in pairs[len(ordered) :]:
        low, high = 0, len(ordered)
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if is_less(pair[0], ordered[middle][0]) else (middle + 1, high)
        ordered.insert(low, pair)
    return [item for _, item in ordered[::step]]


def sort_objects(items: Any, *args: Any, **options: Any) -> Any:
    """`items.sort`, for items or keys that have `__lt__`."""
    values = getattr(items, '_wrapped', items)  # type: ignore
    if not isinstance(values, list) or hasattr(type(items), 'sort') and not hasattr(items, '_wrapped'):  # type: ignore
        return items.sort(*args, **options)
    values[:] = sorted_objects(values, **options)


def _best(given: tuple[Any, ...], beats: Callable[[Any, Any], bool], key: Any = None, **default: Any) -> Any:
    best: list[Any] = []
    for item in given[0] if len(given) == 1 else given:
        rank = item if key is None else key(item)
        if len(best) == 0 or beats(rank, best[0]):
            best = [rank, item]
    return best[1] if best else (min if beats is is_less else max)([], **default)


def least_object(*items: Any, **options: Any) -> Any:
    """`min`, for items or keys that have `__lt__`."""
    return _best(items, is_less, **options)


def greatest_object(*items: Any, **options: Any) -> Any:
    """`max`, for items or keys that have `__lt__`."""
    return _best(items, is_greater, **options)


def _place_for(items: Any, item: Any, lo: int, hi: int | None, key: Any, is_right: bool) -> int:
    hi = len(items) if hi is None else hi
    while lo < hi:
        middle = (lo + hi) // 2
        other = items[middle] if key is None else key(items[middle])
        is_before = is_less(item, other) if is_right else not is_less(other, item)
        lo, hi = (lo, middle) if is_before else (middle + 1, hi)
    return lo


def bisect_objects_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _place_for(a, x, lo, hi, key, False)


def bisect_objects_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _place_for(a, x, lo, hi, key, True)


def insort_objects_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(_place_for(a, x if key is None else key(x), lo, hi, key, False), x)


def insort_objects_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(_place_for(a, x if key is None else key(x), lo, hi, key, True), x)
