# `async with` and `async for`, which Monty's parser refuses. StopIteration stands in for StopAsyncIteration.
from typing import Any


class AsyncWith:
    """The managers of one `async with`. A plain `with` notes how its block ended, and `leave` then tells them."""

    def __init__(self) -> None:
        self.managers: list[Any] = []
        self.error: Any = None

    async def enter(self, manager: Any) -> Any:
        self.value = await manager.__aenter__()
        self.managers.append(manager)
        return self

    def __enter__(self) -> Any:
        return self.value

    def __exit__(self, kind: object, error: object, traceback: object) -> bool:
        self.error = self.error if error is None else error
        return True

    async def leave(self) -> None:
        error = self.error
        while len(self.managers) > 0:
            try:
                if await self.managers.pop().__aexit__(None if error is None else type(error), error, None):
                    error = None
            except BaseException as raised:
                error = raised
        if error is not None:
            raise error


class AsyncLoop:
    """`while await loop.step():` goes through the items, and `loop.item` is each in turn."""

    def __init__(self, source: Any) -> None:
        self.source = source.__aiter__()

    async def step(self) -> bool:
        try:
            self.item = await self.source.__anext__()
        except StopIteration:
            return False
        return True


async def collected(source: Any) -> list[Any]:
    items, loop = [], AsyncLoop(source)
    while await loop.step():
        items.append(loop.item)
    return items


async def settled(awaitable: Any) -> Any:
    """Its result or its exception, as with `gather(return_exceptions=True)`."""
    try:
        return await awaitable
    except Exception as error:
        return error
