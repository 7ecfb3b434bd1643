import re
from typing import Any

from ..helpers.methods import sub_with


def re_subn(pattern: Any, repl: Any, string: str, count: int = 0, flags: int = 0) -> tuple[str, int]:
    compiled = re.compile(pattern, flags) if isinstance(pattern, str) else pattern
    return sub_with(compiled, repl, string, count), len(compiled.findall(string)[: count or None])
