# Methods and statements of builtin types that Monty lacks, as functions.
import re
from collections import Counter, deque
from datetime import timedelta
from typing import Any, Callable


def delete_item(holder: Any, key: Any) -> None:
    """`del holder[key]`."""
    if hasattr(holder, '__delitem__'):  # type: ignore
        holder.__delitem__(key)
    elif isinstance(holder, Counter):
        holder.pop(key, None)
    elif isinstance(holder, (list, deque)):
        places = list(range(len(holder)))[key]
        gone = set(places) if isinstance(places, list) else {places}
        kept = [item for place, item in enumerate(holder) if place not in gone]
        holder.clear()
        holder.extend(kept)
    else:
        holder.pop(key)


def move_to_end(items: dict[Any, Any], key: Any, last: bool = True) -> None:
    """`OrderedDict.move_to_end`."""
    items[key] = items.pop(key)
    for other in [] if last else list(items)[:-1]:
        items[other] = items.pop(other)


def pop_item[K, V](items: dict[K, V], last: bool = True) -> tuple[K, V]:
    """`OrderedDict.popitem`."""
    if not items:
        raise KeyError('dictionary is empty')
    if last:
        return items.popitem()
    key = next(iter(items))
    return key, items.pop(key)


def maketrans(old: Any, new: str | None = None, removed: str = '') -> dict[int, Any]:
    """`str.maketrans`."""
    if new is None:
        return {ord(key) if isinstance(key, str) else key: value for key, value in old.items()}
    if len(old) != len(new):
        raise ValueError('the first two maketrans arguments must have equal length')
    return {**{ord(a): ord(b) for a, b in zip(old, new)}, **{ord(character): None for character in removed}}


def translate(text: str, table: dict[int, Any]) -> str:
    """`str.translate`."""
    parts = [table.get(ord(character), character) for character in text]
    return ''.join([chr(part) if isinstance(part, int) else part or '' for part in parts])


def format_map(text: str, values: dict[str, Any]) -> str:
    """`str.format_map`."""
    return text.format(**values)


def to_bytes(number: int, length: int = 1, byteorder: str = 'big', *, signed: bool = False) -> bytes:
    """`int.to_bytes`."""
    if number < 0 and not signed:
        raise OverflowError("can't convert negative int to unsigned")
    if (number if number >= 0 else ~number) * (2 if signed else 1) >= 256**length:
        raise OverflowError('int too big to convert')
    parts = [number >> 8 * place & 255 for place in range(length)]
    return bytes(parts if byteorder == 'little' else parts[::-1])


def from_bytes(data: Any, byteorder: str = 'big', *, signed: bool = False) -> int:
    """`int.from_bytes`."""
    parts = list(data) if byteorder == 'little' else list(data)[::-1]
    number = sum([part << 8 * place for place, part in enumerate(parts)])
    return number - 256 ** len(parts) if signed and parts and parts[-1] > 127 else number


def duration(days: float = 0, seconds: float = 0, microseconds: float = 0, **more: float) -> timedelta:
    """`timedelta`, which on Monty takes only whole numbers."""
    sizes = {'microseconds': 1, 'milliseconds': 10**3, 'seconds': 10**6, 'minutes': 60 * 10**6}
    sizes.update({'hours': 3600 * 10**6, 'days': 86400 * 10**6, 'weeks': 604800 * 10**6})
    given = {'days': days, 'seconds': seconds, 'microseconds': microseconds, **more}
    whole = sum([int(amount) * sizes[unit] for unit, amount in given.items()])
    rest = sum([(amount - int(amount)) * sizes[unit] for unit, amount in given.items()])
    # A half goes to the even total.
    total = whole - whole % 2 + round(whole % 2 + rest)
    return timedelta(days=total // sizes['days'], microseconds=total % sizes['days'])


def print_to(*values: object, file: Any, sep: str = ' ', end: str = '\n', flush: bool = False) -> None:
    """`print`, which on Monty writes only to the standard streams."""
    file.write(sep.join([str(value) for value in values]) + end)


def is_iterable(value: Any) -> bool:
    """`isinstance(value, Iterable)`."""
    try:
        return hasattr(value, '__iter__') or iter(value) is not None  # type: ignore
    except TypeError:
        return False


def is_hashable(value: Any) -> bool:
    """`isinstance(value, Hashable)`."""
    try:
        return isinstance(value, tuple) or hash(value) is not None
    except TypeError:
        return False


def sub_with(pattern: Any, repl: str | Callable[[Any], str], string: str, count: int = 0, flags: int = 0) -> str:
    """`re.sub`, which on Monty takes no function."""
    compiled = re.compile(pattern, flags) if isinstance(pattern, str) else pattern
    if isinstance(repl, str):
        return compiled.sub(repl, string, count)
    parts, end = [], 0
    for match in list(compiled.finditer(string))[: count or None]:
        parts += [string[end : match.start()], repl(match) or '']
        end = match.end()
    return ''.join(parts) + string[end:]


async def settled(awaitable: Any) -> Any:
    """Its result or its exception, as with `gather(return_exceptions=True)`."""
    try:
        return await awaitable
    except Exception as error:
        return error
