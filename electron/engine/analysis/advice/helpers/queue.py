from collections import deque
from typing import Any

from .heapq import heappop, heappush


class Queue[T]:
    """Monty has no threads, so it never waits."""

    def __init__(self, maxsize: int = 0) -> None:
        self.queue: Any = deque()
        self.maxsize = maxsize

    def full(self) -> bool:
        return 0 < self.maxsize <= len(self.queue)

    def put(self, item: Any) -> None:
        self.queue.append(item)

    def get(self) -> Any:
        return self.queue.popleft()

    def put_nowait(self, item: Any) -> None:
        self.put(item)

    def qsize(self) -> int:
        return len(self.queue)

    def empty(self) -> bool:
        return len(self.queue) == 0


class LifoQueue[T](Queue):
    def get(self) -> Any:
        return self.queue.pop()


class PriorityQueue[T](Queue):
    def __init__(self, maxsize: int = 0) -> None:
        self.queue, self.maxsize = [], maxsize

    def put(self, item: Any) -> None:
        heappush(self.queue, item)

    def get(self) -> Any:
        return heappop(self.queue)
