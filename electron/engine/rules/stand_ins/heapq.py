from typing import Any, Callable, Iterable, Iterator


def _rise(heap: list[Any], place: int, top: int) -> None:
    while place > top and heap[place] < heap[(place - 1) // 2]:
        parent = (place - 1) // 2
        heap[place], heap[parent] = heap[parent], heap[place]
        place = parent


def _sink(heap: list[Any], top: int) -> None:
    """Goes all the way down and then back up, which leaves equal items where CPython does."""
    place = top
    while 2 * place + 1 < len(heap):
        child = 2 * place + 1
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[place], heap[child] = heap[child], heap[place]
        place = child
    _rise(heap, place, top)


def heappush[T](heap: list[T], item: T) -> None:
    heap.append(item)
    _rise(heap, len(heap) - 1, 0)


def heappop[T](heap: list[T]) -> T:
    if len(heap) == 0:
        raise IndexError('index out of range')
    last = heap.pop()
    return heapreplace(heap, last) if len(heap) > 0 else last


def heapreplace[T](heap: list[T], item: T) -> T:
    if len(heap) == 0:
        raise IndexError('index out of range')
    least, heap[0] = heap[0], item
    _sink(heap, 0)
    return least


def heappushpop(heap: list[Any], item: Any) -> Any:
    return heapreplace(heap, item) if len(heap) > 0 and heap[0] < item else item


def heapify(heap: list[Any]) -> None:
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, top)


def nsmallest(n: int, iterable: Iterable[Any], key: Callable[[Any], Any] | None = None) -> list[Any]:
    return sorted(iterable, key=key)[: n if n > 0 else 0]


def nlargest(n: int, iterable: Iterable[Any], key: Callable[[Any], Any] | None = None) -> list[Any]:
    return sorted(iterable, key=key, reverse=True)[: n if n > 0 else 0]


class merge:
    def __init__(self, *iterables: Iterable[Any], key: Any = None, reverse: bool = False) -> None:
        self.key, self.reverse = key, reverse
        # Each source is asked for its next item only when that is needed.
        self.unread = list(enumerate(iterables))
        self.heads: dict[int, tuple[Any, Any, Any]] = {}

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        for number, source in [(number, iter(source)) for number, source in self.unread]:
            for item in source:
                self.heads[number] = (item if self.key is None else self.key(item), item, source)
                break
        self.unread = []
        if len(self.heads) == 0:
            raise StopIteration
        first = (max if self.reverse else min)(sorted(self.heads), key=lambda number: self.heads[number][0])
        _, item, source = self.heads.pop(first)
        self.unread = [(first, source)]
        return item
