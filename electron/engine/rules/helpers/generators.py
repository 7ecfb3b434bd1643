# Generators. A generator's body becomes a function, `advance`, that returns at each `yield` and can find its way back.
from typing import Any, Callable, Iterator

UNSET: Any = None

# What the generator that ended last has returned.
last_returned: list[Any] = [None]


class Paused:
    """Where a generator has paused, and what it was in the middle of."""

    def __init__(self, advance: Callable[[Any], Any]) -> None:
        self.advance: Any = advance
        # The number of the `yield`, or 0 while the body is running.
        self.paused_at: int = 0
        self.sent: Any = None
        self.thrown: Any = None
        # The items of a `yield from`.
        self.inner: Any = None
        self.kept: dict[int, Any] = {}

    def pause(self, place: int, item: Any) -> Any:
        self.paused_at = place
        return item

    def pause_for_each(self, place: int, items: Any) -> None:
        self.inner = iter(items)
        self.paused_at = place

    def resume(self) -> Any:
        sent, thrown = self.sent, self.thrown
        self.paused_at, self.sent, self.thrown = 0, None, None
        if thrown is not None:
            raise thrown
        return sent

    def loop(self, number: int, items: Any, last_place: int = 10**9) -> Any:
        """The items of a loop. On the way back they start with the item that it was at."""
        if not self.paused_at:
            self.kept[number] = _Loop(items)
        elif self.paused_at > last_place:
            return ()
        self.kept[number].repeats = self.paused_at != 0
        return self.kept[number]

    def holding(self, number: int, manager: Any) -> Any:
        """For a `with`, which a pause neither leaves nor enters again."""
        if not self.paused_at:
            self.kept[number] = _Held(self, manager)
        return self.kept[number]

    def note_error(self, number: int) -> None:
        """Keeps the exception that is being handled: raising it again is the way back into the handler."""
        try:
            raise
        except BaseException as error:
            self.kept[number] = error


class _Loop:
    def __init__(self, items: Any) -> None:
        self.items = iter(items)
        self.repeats = False

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        if not self.repeats:
            self.item = next(self.items)
        self.repeats = False
        return self.item


class _Held:
    def __init__(self, run: Any, manager: Any) -> None:
        self.run, self.manager = run, manager

    def __enter__(self) -> Any:
        return None if self.run.paused_at else self.manager.__enter__()

    def __exit__(self, *details: Any) -> Any:
        return False if self.run.paused_at else self.manager.__exit__(*details)


class LazyItems(Paused):
    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        while True:
            if self.inner is not None:
                inner, sent, thrown = self.inner, self.sent, self.thrown
                self.sent = self.thrown = None
                try:
                    if thrown is not None:
                        if not hasattr(inner, 'throw'):  # type: ignore
                            raise thrown
                        return inner.throw(thrown)
                    return next(inner) if sent is None else inner.send(sent)
                except StopIteration:
                    self.sent = last_returned[0] if isinstance(inner, LazyItems) else None
                except BaseException as error:
                    self.thrown = error
                self.inner = None
            advance, self.advance = self.advance, None
            try:
                item = None if advance is None else advance(self)
            except StopIteration as stop:
                raise RuntimeError('generator raised StopIteration') from stop
            if not self.paused_at:
                last_returned[0] = item
                raise StopIteration() if item is None else StopIteration(str(item))
            self.advance = advance
            if self.inner is None:
                return item

    def send(self, value: Any) -> Any:
        if value is not None and self.advance is not None and not self.paused_at:
            raise TypeError("can't send non-None value to a just-started generator")
        self.sent = value
        return self.__next__()

    def throw(self, error: Any) -> Any:
        if not self.paused_at:
            self.advance = None
            raise error
        self.thrown = error
        return self.__next__()

    def close(self) -> Any:
        # Nothing else raises a KeyboardInterrupt in the sandbox, so it stands in for GeneratorExit.
        try:
            self.throw(KeyboardInterrupt())
        except KeyboardInterrupt:
            return None
        except StopIteration:
            return last_returned[0]
        raise RuntimeError('generator ignored GeneratorExit')


as_generator: Any = type('generator', (LazyItems,), {})


class AsyncItems(Paused):
    """An async generator. StopIteration stands in for StopAsyncIteration."""

    def __aiter__(self) -> Any:
        return self

    async def __anext__(self) -> Any:
        advance, self.advance = self.advance, None
        item = None if advance is None else await advance(self)
        if not self.paused_at:
            raise StopIteration
        self.advance = advance
        return item

    async def asend(self, value: Any) -> Any:
        self.sent = value
        return await self.__anext__()

    async def athrow(self, error: Any) -> Any:
        if not self.paused_at:
            self.advance = None
            raise error
        self.thrown = error
        return await self.__anext__()

    async def aclose(self) -> None:
        try:
            await self.athrow(KeyboardInterrupt())
        except KeyboardInterrupt, StopIteration:
            return
        raise RuntimeError('async generator ignored GeneratorExit')
