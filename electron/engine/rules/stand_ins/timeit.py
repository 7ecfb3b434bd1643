import time
from typing import Any

default_timer = time.perf_counter


def timeit(stmt: Any = 'pass', setup: str = 'pass', number: int = 1_000_000, globals: Any = None) -> float:
    names = dict(globals or {})
    exec(setup, names)
    start = time.perf_counter()
    for _ in range(number):
        exec(stmt, names) if isinstance(stmt, str) else stmt()
    return time.perf_counter() - start
