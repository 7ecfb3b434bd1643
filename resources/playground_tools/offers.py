"""What a kind of host makes of a user's tools, and how a framework's own code tool is held open to call them."""

from __future__ import annotations

import asyncio
import contextvars
import dataclasses
import importlib
import io
from collections.abc import Awaitable, Callable
from typing import Any

# An object of a framework that may not be installed.
Foreign = Any

# What the present call has printed.
printed: contextvars.ContextVar[io.StringIO] = contextvars.ContextVar('printed')


class Unusable(Exception):
    """Its message is all that the user needs: no traceback is shown."""


@dataclasses.dataclass
class Tool:
    # What the playground is told of it.
    about: dict[str, Foreign]
    call: Callable[..., object]
    # The same call with JSON data both ways, where that differs.
    call_with_data: Callable[..., object] | None = None


@dataclasses.dataclass
class Offer:
    tools: list[Tool]
    # All else that the playground is told: `DescribedOffer` in python-process.ts.
    about: dict[str, object] = dataclasses.field(default_factory=dict)


def framework_module(name: str, requirement: str) -> Foreign:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise NotInstalled(requirement) from error


class NotInstalled(Exception):
    """Its message is what to give pip."""


def says_read_only(function: object) -> bool:
    return getattr(function, 'read_only', None) is True


class Turn:
    """One call of a framework's code tool, in which the playground stands where the sandbox would.

    The framework thinks that a snippet is running, so each tool call goes its whole way: hooks, middleware, validation
    and conversion. A turn lasts for one snippet.
    """

    def __init__(self) -> None:
        self.opened: asyncio.Future[Foreign] = asyncio.get_running_loop().create_future()
        self.closed = asyncio.Event()
        self.context = contextvars.copy_context()
        self.is_used = False
        self.in_flight = 0

    async def hold(self, given: object) -> None:
        """Called in the sandbox's place, with what the framework gives a sandbox."""
        self.context = contextvars.copy_context()
        self.opened.set_result(given)
        await self.closed.wait()

    async def until_open(self, running: asyncio.Future[Foreign]) -> Foreign:
        """`running` is the framework's work that should get to `hold`."""
        await asyncio.wait([self.opened, running], return_when=asyncio.FIRST_COMPLETED)
        if not self.opened.done():
            raise Unusable(f'it answered without running any code: {running.result()}')
        return self.opened.result()

    @property
    def is_spent(self) -> bool:
        """Whether the next snippet should get a turn of its own."""
        return self.is_used and self.in_flight == 0

    async def run(self, start: Callable[[], Awaitable[object]]) -> object:
        """Runs a call with the framework's context variables, as they were in the sandbox's place."""
        output = printed.get()

        async def with_own_output() -> tuple[object, BaseException | None]:
            printed.set(output)
            try:
                return await start(), None
            except (SystemExit, KeyboardInterrupt) as error:
                # Out of a task of its own, it would end the event loop.
                return None, error

        self.in_flight += 1
        try:
            value, error = await self.context.run(lambda: asyncio.create_task(with_own_output()))
        finally:
            self.in_flight -= 1
        if error:
            raise error
        return value
