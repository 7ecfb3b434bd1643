from time import perf_counter
from typing import Any


def timeit(stmt: Any = 'pass', setup: str = 'pass', number: int = 1_000_000, globals: Any = None) -> float:
    names = dict(globals or {})
    exec(setup, names)
    start = perf_counter()
    for _ in range(number):
        exec(stmt, names) if isinstance(stmt, str) else stmt()
    return perf_counter() - start
