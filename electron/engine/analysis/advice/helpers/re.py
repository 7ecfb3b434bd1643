import re
from typing import Any

from .methods import sub_with


def subn(pattern: Any, repl: Any, string: str, count: int = 0, flags: int = 0) -> tuple[str, int]:
    compiled = re.compile(pattern, flags) if isinstance(pattern, str) else pattern
    return sub_with(compiled, repl, string, count), len(compiled.findall(string)[: count or None])
