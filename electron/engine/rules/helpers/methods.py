# Methods and statements of builtin types that Monty lacks, as functions.
import re
import sys
from collections import Counter, deque, namedtuple
from datetime import timedelta
from typing import Any, Callable

from .objects import MISSING


def delete_item(holder: Any, key: Any) -> None:
    """`del holder[key]`."""
    if hasattr(type(holder), '__delitem__'):  # type: ignore
        holder.__delitem__(key)
    elif isinstance(holder, dict):
        holder.pop(key, None) if isinstance(holder, Counter) else holder.pop(key)
    elif not isinstance(holder, (list, deque)):
        wording = "doesn't" if isinstance(key, int) else 'does not'
        raise TypeError(f'{type(holder).__name__!r} object {wording} support item deletion')
    elif isinstance(key, slice):
        for place in sorted(range(len(holder))[key], reverse=True):
            holder.pop(place)
    elif not -len(holder) <= key < len(holder):
        raise IndexError(
            'list assignment index out of range' if isinstance(holder, list) else 'deque index out of range'
        )
    elif isinstance(holder, list):
        holder.pop(key)
    else:
        place = key % len(holder)
        holder.rotate(-place)
        holder.popleft()
        holder.rotate(place)


def still_bound[T](value: T, name: str, is_local: bool) -> T:
    """Reads a variable that may have been deleted."""
    if value is MISSING and is_local:
        message = f'cannot access local variable {name!r} where it is not associated with a value'
        raise UnboundLocalError(message)  # type: ignore
    if value is MISSING:
        raise NameError(f'name {name!r} is not defined')
    return value


def method_or(owner: Any, name: str, function: Callable[..., Any]) -> Any:
    """The object's own method of this name or, if it has none, the function that stands in for it."""
    if hasattr(owner, name):  # type: ignore
        return getattr(owner, name)  # type: ignore
    return lambda *args, **kwargs: function(owner, *args, **kwargs)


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


def translate(text: str, table: Any) -> str:
    """`str.translate`."""
    parts = []
    for character in text:
        try:
            parts.append(table[ord(character)])
        except LookupError:
            parts.append(character)
    return ''.join([chr(part) if isinstance(part, int) else part or '' for part in parts])


def difference_update(items: set[Any], *others: Any) -> None:
    for other in others:
        items -= set(other)


def intersection_update(items: set[Any], *others: Any) -> None:
    for other in others:
        items &= set(other)


def symmetric_difference_update(items: set[Any], other: Any) -> None:
    items ^= set(other)


def isocalendar(day: Any) -> Any:
    """`date.isocalendar`."""
    thursday = day + timedelta(days=3 - day.weekday())
    week = (thursday.toordinal() - thursday.replace(month=1, day=1).toordinal()) // 7 + 1
    return namedtuple('IsoCalendarDate', 'year week weekday')(thursday.year, week, day.weekday() + 1)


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


def duration(*args: float, **named: float) -> timedelta:
    """`timedelta`, which on Monty takes only whole numbers."""
    sizes = {'days': 86400 * 10**6, 'seconds': 10**6, 'microseconds': 1, 'milliseconds': 10**3}
    sizes.update({'minutes': 60 * 10**6, 'hours': 3600 * 10**6, 'weeks': 604800 * 10**6})
    given = {**dict(zip(sizes, args)), **named}
    whole = sum([int(amount) * sizes[unit] for unit, amount in given.items()])
    rest = sum([(amount - int(amount)) * sizes[unit] for unit, amount in given.items()])
    # A half goes to the even total.
    total = whole - whole % 2 + round(whole % 2 + rest)
    return timedelta(days=total // sizes['days'], microseconds=total % sizes['days'])


def write_to(file: Any, text: str) -> Any:
    """`file.write`, which Monty's standard streams lack."""
    if file is not sys.stdout and file is not sys.stderr:
        return file.write(text)
    print(text, end='', file=file)
    return len(text)


def flush_output(file: Any) -> Any:
    """`file.flush`. Monty's standard streams lack it, and keep nothing back."""
    return None if file is sys.stdout or file is sys.stderr else file.flush()


def print_to(
    *values: object, file: Any = None, sep: str | None = None, end: str | None = None, flush: bool = False
) -> None:
    """`print`, which on Monty writes only to the standard streams."""
    if file is None or file is sys.stdout or file is sys.stderr:
        return print(*values, sep=sep, end=end, file=sys.stdout if file is None else file)
    for place, value in enumerate(values):
        if place > 0:
            file.write(' ' if sep is None else sep)
        file.write(str(value))
    file.write('\n' if end is None else end)
    if flush:
        file.flush()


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
