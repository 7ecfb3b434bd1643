from collections import deque
from typing import Any

from .heapq import heappop, heappush


class Empty(Exception):
    pass


class Full(Exception):
    pass


class Queue[T]:
    """Monty has no threads, so what would wait for ever raises at once."""

    def __init__(self, maxsize: int = 0) -> None:
        self.queue: Any = deque()
        self.maxsize = maxsize

    def full(self) -> bool:
        return 0 < self.maxsize <= len(self.queue)

    def _put(self, item: Any) -> None:
        self.queue.append(item)

    def _get(self) -> Any:
        return self.queue.popleft()

    def put(self, item: Any, block: bool = True, timeout: float | None = None) -> None:
        if self.full():
            raise Full
        self._put(item)

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        if self.empty():
            raise Empty
        return self._get()

    def put_nowait(self, item: Any) -> None:
        self.put(item)

    def get_nowait(self) -> Any:
        return self.get()

    def task_done(self) -> None:
        pass

    def qsize(self) -> int:
        return len(self.queue)

    def empty(self) -> bool:
        return len(self.queue) == 0


class LifoQueue[T](Queue):
    def _get(self) -> Any:
        return self.queue.pop()


class PriorityQueue[T](Queue):
    def __init__(self, maxsize: int = 0) -> None:
        self.queue, self.maxsize = [], maxsize

    def _put(self, item: Any) -> None:
        heappush(self.queue, item)

    def _get(self) -> Any:
        return heappop(self.queue)
