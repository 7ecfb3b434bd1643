from typing import Any, Callable

from .functools import update_wrapper


class suppress:
    def __init__(self, *classes: Any) -> None:
        self.classes = classes

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> bool:
        return error is not None and isinstance(error, self.classes)


class nullcontext:
    def __init__(self, enter_result: Any = None) -> None:
        self.result = enter_result

    def __enter__(self) -> Any:
        return self.result

    def __exit__(self, *details: object) -> None:
        pass


class closing(nullcontext):
    def __exit__(self, *details: object) -> None:
        self.result.close()


class ContextDecorator:
    def _fresh(self) -> Any:
        return self

    def __call__(self, func: Callable[..., Any]) -> Callable[..., Any]:
        def inside(*args: Any, **kwargs: Any) -> Any:
            with self._fresh():
                return func(*args, **kwargs)

        return update_wrapper(inside, func)


class _Managed(ContextDecorator):
    def __init__(self, start: Callable[[], Any]) -> None:
        self.start, self.steps = start, start()

    def __enter__(self) -> Any:
        try:
            return next(self.steps)
        except StopIteration:
            raise RuntimeError("generator didn't yield") from None

    def __exit__(self, kind: object, error: object, traceback: object) -> bool:
        try:
            next(self.steps) if error is None else self.steps.throw(error)
        except StopIteration:
            return error is not None
        raise RuntimeError("generator didn't stop")

    async def __aenter__(self) -> Any:
        return await self.steps.__anext__()

    async def __aexit__(self, kind: object, error: object, traceback: object) -> bool:
        try:
            await (self.steps.__anext__() if error is None else self.steps.athrow(error))
        except StopIteration:
            return error is not None
        raise RuntimeError("generator didn't stop")

    def _fresh(self) -> Any:
        return _Managed(self.start)


def contextmanager(func: Callable[..., Any]) -> Callable[..., _Managed]:
    return update_wrapper(lambda *args, **kwargs: _Managed(lambda: func(*args, **kwargs)), func)


asynccontextmanager = contextmanager


class ExitStack:
    def __init__(self) -> None:
        self.exits: list[Callable[..., Any]] = []

    def enter_context(self, manager: Any) -> Any:
        value = manager.__enter__()
        self.exits.append(lambda *details: manager.__exit__(*details))
        return value

    def callback(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Callable[..., Any]:
        self.exits.append(lambda *details: [function(*args, **kwargs), False][1])
        return function

    def close(self) -> None:
        self.__exit__(None, None, None)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        pending = error
        while self.exits:
            try:
                if self.exits.pop()(None if pending is None else type(pending), pending, None):
                    pending = None
            except BaseException as raised:
                pending = raised
        if pending is not None and pending is not error:
            raise pending
        return pending is None
