# Describes a value of any size inside a Monty worker. It runs under a globals dict of its own, so a snippet that
# shadows `repr` or `len` does not reach it, and it returns only short strings and numbers.
from itertools import islice

SCALARS = (type(None), bool, float)
BRACKETS = {'list': '[]', 'tuple': '()', 'set': '{}', 'dict': '{}'}
SEQUENCES = ('list', 'tuple', 'set', 'frozenset', 'deque', 'dict_keys', 'dict_values', 'dict_items')
# An old Monty's `type` is no class, and none of its classes has an __mro__.
CLASS = type(int)
HAS_MRO = hasattr(int, '__mro__')
# The classes whose instances were not shown, because that might have run the user's code.
passed_over: list[type] = []


def kind_of(value: Dynamic) -> str:
    if isinstance(value, dict):
        return 'mapping'
    if isinstance(value, tuple) and hasattr(value, '_fields'):
        return 'record'
    cls = type(value)
    # Only classes that a program defines have a __doc__.
    if hasattr(cls, '__doc__') and not isinstance(value, CLASS):
        return 'record' if hasattr(cls, '__dataclass_fields__') else 'object'
    # And only a host's classes lack an __mro__.
    if HAS_MRO and not hasattr(cls, '__mro__'):
        return 'object'
    return 'sequence' if cls.__name__ in SEQUENCES else 'leaf'


def field_names(value: Dynamic) -> list[str]:
    return value._fields if isinstance(value, tuple) else list(type(value).__dataclass_fields__)


def parts_of(value: Dynamic, kind: str, start: int, stop: int) -> tuple[int, list[Dynamic], list[Dynamic]]:
    "How many there are, and the labels and the values of some. A program that reads objects defines `attribute_names`."
    if kind == 'sequence':
        return (
            len(value),
            [],
            list(value[start:stop] if isinstance(value, (list, tuple)) else islice(value, start, stop)),
        )
    if kind == 'mapping':
        return len(value), list(islice(value, start, stop)), list(islice(value.values(), start, stop))
    names = [] if kind == 'leaf' else field_names(value) if kind == 'record' else attribute_names(value)
    names = [name for name in names if hasattr(value, name)]
    return len(names), names[start:stop], [getattr(value, name) for name in names[start:stop]]


def room_after(value: Dynamic, room: int, path: list[int], trusted: bool) -> int:
    "Negative if the value's repr would be longer than room, counting each part at its shortest."
    cls = type(value)
    if cls in SCALARS:
        return room - 3
    if cls is int:
        size = len(hex(value)) - 2
        return -1 if size > 3500 else room - size
    if cls is str or cls is bytes:
        return room - len(value) - 2
    kind = kind_of(value)
    if not trusted and kind != 'leaf' and hasattr(cls, '__doc__'):
        passed_over.append(cls)
        return -1
    if kind == 'leaf' or kind == 'object' or id(value) in path:
        return room - 3
    if len(path) > 150:
        return -1
    if kind == 'record':
        groups = [[getattr(value, name, None) for name in field_names(value)]]
    elif len(value) * 3 > room:
        return -1
    else:
        groups = [value.keys(), value.values()] if kind == 'mapping' else [value]
    path = path + [id(value)]
    for group in groups:
        for part in group:
            room = room_after(part, room - 2, path, trusted)
            if room < 0:
                return -1
    return room - 2


def show(value: Dynamic, limit: int, trusted: bool, depth: int = 0) -> tuple[str, bool]:
    "The text, and whether it was cut. A `__repr__` of the user's is called only if the value is trusted."
    if room_after(value, limit, [], trusted) >= 0:
        try:
            text = repr(value)
        except BaseException as error:
            return f'<{type(value).__name__}: repr raised {error!r}>'[: max(limit, 200)], False
        return (text, False) if len(text) <= limit else (text[: limit - 1] + '…', True)
    return sketch(value, min(limit, 2000), trusted, depth), True


def sketch(value: Dynamic, limit: int, trusted: bool, depth: int) -> str:
    "The start of a value that is too large to show whole."
    name = type(value).__name__
    kind = kind_of(value)
    if isinstance(value, (str, bytes)):
        return repr(value[:limit])[: limit - 1] + '…'
    if isinstance(value, int):
        return f'<int of about {int((len(hex(value)) - 2) * 1.20412):,} digits>'
    if kind == 'leaf' or kind == 'object':
        return f'<{name} object>'
    start, end = BRACKETS.get(name) or (
        name + {'mapping': '({', 'sequence': '([', 'record': '('}[kind],
        {'mapping': '})', 'sequence': '])', 'record': ')'}[kind],
    )
    parts = []
    for item in field_names(value) if kind == 'record' else value:
        if limit < 12 or depth > 5:
            parts.append('…')
            break
        if kind == 'sequence':
            text = show(item, limit, trusted, depth + 1)[0]
        elif kind == 'record':
            text = item + '=' + show(getattr(value, item, None), limit, trusted, depth + 1)[0]
        else:
            text = show(item, limit, trusted, depth + 1)[0] + ': ' + show(value[item], limit, trusted, depth + 1)[0]
        parts.append(text)
        limit -= len(text) + 2
    return start + ', '.join(parts) + end


def checksum(value: Dynamic) -> str:
    "Of the whole repr, without the addresses that differ between runs."
    import hashlib
    import re

    text = hex(value) if type(value) is int else repr(value)
    return hashlib.sha1(re.sub(' at 0x[0-9a-f]+>', '>', text).encode()).hexdigest()[:12]


def opens(value: Dynamic) -> bool:
    kind = kind_of(value)
    return kind == 'object' or kind == 'record' or (kind != 'leaf' and len(value) > 0)


def result(value: Dynamic, limit: int, trusted: bool) -> tuple[str, bool, bool] | None:
    return None if value is None else (*show(value, limit, trusted), opens(value))
