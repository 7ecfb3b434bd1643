# Generator expressions, `zip`, `enumerate` and `reversed`, with items that are made only when they are asked for.
from typing import Any, Callable, Iterable, Iterator

from .special_methods import ByIndex, reverse_of


class Lazily:
    """For each item, when it is asked for, the items that `make` gives."""

    def __init__(self, items: Iterable[Any], make: Callable[[Any], Iterable[Any]]) -> None:
        self.items = iter(items)
        self.make = make
        self.ready: Iterator[Any] = iter(())

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        try:
            while True:
                for item in self.ready:
                    return item
                self.ready = iter(self.make(next(self.items)))
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.items = self.ready = iter(())


lazily: Any = type('generator', (Lazily,), {})


class LazyZip:
    """`zip`, which on Monty takes every item at once."""

    def __init__(self, *sources: Iterable[Any]) -> None:
        self.sources = [iter(source) for source in sources or [()]]

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        return tuple([next(source) for source in self.sources])


def lazy_enumerate(iterable: Iterable[Any], start: int = 0) -> Iterator[Any]:
    """`enumerate`, which on Monty takes every item at once."""
    return LazyZip(range(start, 2**62), iterable)


def lazy_reversed(items: Any) -> Iterator[Any]:
    """`reversed`, which on Monty takes every item at once."""
    return ByIndex(items, len(items) - 1, -1) if isinstance(items, list) else iter(reverse_of(items))


def extend_in_turn(target: Any, items: Any) -> None:
    """`target.extend(items)`, with each item added before the next is made."""
    if not isinstance(target, list):
        return target.extend(items)
    for item in items:
        target.append(item)
