// The Python that describes values inside a worker. It runs under a globals dict of its own, so a snippet that shadows
// `repr` or `len` does not reach it, and it returns only short strings and numbers.

export const ATTRIBUTES = '__playground_attributes__'

/** `show(value, limit, trusted)` gives `(text, was_cut)`. Only a trusted value's own `__repr__` is called. */
export const REPR_PROGRAM = `
SCALARS = (type(None), bool, float)
BRACKETS = {'list': '[]', 'tuple': '()', 'set': '{}', 'dict': '{}'}
SEQUENCES = ('list', 'tuple', 'set', 'frozenset', 'deque', 'dict_keys', 'dict_values', 'dict_items')

def kind_of(value):
    if isinstance(value, dict):
        return 'mapping'
    if isinstance(value, tuple) and hasattr(value, '_fields'):
        return 'record'
    cls = type(value)
    # Only classes that a program defines have a __doc__.
    if hasattr(cls, '__doc__') and not isinstance(value, type):
        return 'record' if hasattr(cls, '__dataclass_fields__') else 'object'
    # And only a host's classes lack an __mro__.
    if not hasattr(cls, '__mro__'):
        return 'object'
    return 'sequence' if cls.__name__ in SEQUENCES else 'leaf'

def field_names(value):
    return value._fields if isinstance(value, tuple) else list(type(value).__dataclass_fields__)

def room_after(value, room, path, trusted):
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

def show(value, limit, trusted, depth=0):
    if room_after(value, limit, [], trusted) >= 0:
        try:
            text = repr(value)
        except BaseException as error:
            return f'<{type(value).__name__}: repr raised {error!r}>'[:max(limit, 200)], False
        return (text, False) if len(text) <= limit else (text[:limit - 1] + '…', True)
    return sketch(value, min(limit, 2000), trusted, depth), True

def sketch(value, limit, trusted, depth):
    "The start of a value that is too large to spell out."
    name = type(value).__name__
    kind = kind_of(value)
    if isinstance(value, (str, bytes)):
        return repr(value[:limit])[:limit - 1] + '…'
    if isinstance(value, int):
        return f'<int of about {int((len(hex(value)) - 2) * 1.20412):,} digits>'
    if kind == 'leaf' or kind == 'object':
        return f'<{name} object>'
    start, end = BRACKETS.get(name) or (name + {'mapping': '({', 'sequence': '([', 'record': '('}[kind],
                                        {'mapping': '})', 'sequence': '])', 'record': ')'}[kind])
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

def opens(value):
    kind = kind_of(value)
    return kind == 'object' or kind == 'record' or (kind != 'leaf' and len(value) > 0)

def result(value, limit, trusted):
    return None if value is None else (*show(value, limit, trusted), opens(value))
`

export const TREE_PROGRAM = `
from itertools import islice

def children(value, start, count):
    "(total, [(label, child)])"
    kind = kind_of(value)
    stop = start + count
    if kind == 'mapping':
        return len(value), [(show(key, 60, False)[0], item) for key, item in islice(value.items(), start, stop)]
    if kind == 'sequence':
        items = value[start:stop] if isinstance(value, (list, tuple)) else islice(value, start, stop)
        return len(value), [(str(start + at), item) for at, item in enumerate(items)]
    # An instance has no __dict__, but its attributes cross the wire with it.
    names = [] if kind == 'leaf' else field_names(value) if kind == 'record' else ${ATTRIBUTES}(value)
    return len(names), [(name, getattr(value, name, None)) for name in names[start:stop]]

def rows(pairs, distrusted):
    described = []
    for at, (label, value) in enumerate(pairs):
        # If a __repr__ hangs, the last line printed says whose it was.
        print(f'\\n@{at}')
        text = show(value, 160, distrusted is not None and at not in distrusted)[0]
        described.append((label, type(value).__name__, text, opens(value), str(id(value))))
    return described

def page(value, steps, start, count, distrusted):
    for step in steps:
        value = children(value, step, 1)[1][0][1]
    total, pairs = children(value, start, count)
    return total, rows(pairs, distrusted)

def keys(value):
    return [key for key in islice(value, 500) if isinstance(key, str) and len(key) < 200] if isinstance(value, dict) else []

def own_names(namespace):
    return [name for name in namespace if not name.startswith('__playground_')]

def variables(namespace, start, count, distrusted):
    names = own_names(namespace)
    return len(names), rows([(name, namespace[name]) for name in names[start:start + count]], distrusted)
`
