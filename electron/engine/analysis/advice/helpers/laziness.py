# Items that are made only when they are asked for.
from typing import Any, Callable, Iterable, Iterator

UNSET: Any = None


class LazyItems:
    """A generator. `advance` runs to its next `pause`, and is then called again to find its way back there."""

    def __init__(self, advance: Callable[[Any], Any]) -> None:
        self.advance: Any = advance
        self.paused_at: int = 0
        self.ready: Iterator[Any] = iter(())
        self.loops: dict[int, list[Any]] = {}

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        while True:
            for item in self.ready:
                return item
            advance, self.advance = self.advance, None
            if advance is not None:
                advance(self)
            if self.paused_at == 0:
                raise StopIteration
            self.advance = advance

    def pause(self, place: int, item: Any) -> None:
        self.pause_for_each(place, [item])

    def pause_for_each(self, place: int, items: Iterable[Any]) -> None:
        self.paused_at, self.ready = place, iter(items)

    def resume(self) -> Any:
        self.paused_at = 0


class DrivenItems(LazyItems):
    """A generator that can be sent a value or an exception."""

    sent: Any = None
    thrown: Any = None

    def send(self, value: Any) -> Any:
        self.sent = value
        return next(self)

    def throw(self, error: Any) -> Any:
        if self.paused_at == 0:
            raise error
        self.thrown, self.ready = error, iter(())
        return next(self)

    def close(self) -> None:
        self.advance, self.paused_at, self.ready = None, 0, iter(())

    def resume(self) -> Any:
        sent, thrown = self.sent, self.thrown
        self.paused_at, self.sent, self.thrown = 0, None, None
        if thrown is not None:
            raise thrown
        return sent


class Resumable:
    """The items of a loop in a generator. After a pause it goes on from the item that it was at."""

    def __init__(self, run: LazyItems, number: int, items: Callable[[], Iterable[Any]]) -> None:
        self.repeats = run.paused_at != 0
        if not self.repeats:
            run.loops[number] = [iter(items()), None]
        self.rest_and_item = run.loops[number]

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        if not self.repeats:
            self.rest_and_item[1] = next(self.rest_and_item[0])
        self.repeats = False
        return self.rest_and_item[1]


class Lazily:
    """A generator expression: for each item, when it is asked for, what `make` gives in a list."""

    def __init__(self, items: Iterable[Any], make: Callable[[Any], list[Any]]) -> None:
        self.items = iter(items)
        self.make = make
        self.ready: Iterator[Any] = iter(())

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        while True:
            for item in self.ready:
                return item
            self.ready = iter(self.make(next(self.items)))


class LazyZip:
    """`zip`, which on Monty takes every item at once."""

    def __init__(self, *sources: Iterable[Any]) -> None:
        self.sources = [iter(source) for source in sources]

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        return tuple([next(source) for source in self.sources])


def lazy_enumerate(items: Iterable[Any], start: int = 0) -> Iterator[Any]:
    """`enumerate`, which on Monty takes every item at once."""
    return LazyZip(range(start, 2**62), items)


def lazy_reversed[T](items: list[T]) -> Iterator[T]:
    """`reversed`, which on Monty takes every item at once."""
    return Lazily(range(len(items) - 1, -1, -1), lambda index: items[index : index + 1])
