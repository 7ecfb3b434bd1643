from typing import Any, NoReturn


def sys_exit(status: Any = None) -> NoReturn:
    if status is None:
        raise SystemExit()
    raise SystemExit(status)


def setrecursionlimit(limit: int) -> None:
    """The host sets the limit, and a snippet that goes beyond it raises RecursionError."""
