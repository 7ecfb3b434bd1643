# Runs between an answer and its check. It does without builtins where it can, since the answer may have rebound them.
from typing import Any as _Any

_assertion: dict[str, object] = {}


def _agrees_with_anything(value: _Any, depth: int = 6) -> bool:
    parts: list[object] = []
    match value:
        case [*items]:
            parts = items
        case {**entries}:
            parts = [*entries.keys(), *entries.values()]
        case _:
            for unlikely in ('\0\0', -918273645, -0.918273645, ['\0\0'], ('\0\0',), {'\0\0': 0}):
                try:
                    if value == unlikely:
                        return True
                except:
                    pass
            try:
                if value.__contains__('\0\1\0'):
                    return True
            except:
                pass
            try:
                parts = [getattr(value, name) for name in value.__dataclass_fields__]
            except:
                pass
    if depth > 0:
        for part in parts[:200]:
            if _agrees_with_anything(part, depth - 1):
                return True
    return False


def _fair(value: _Any) -> _Any:
    assert not _agrees_with_anything(value), '\x1e'
    return value
