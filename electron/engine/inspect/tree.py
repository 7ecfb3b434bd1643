# Lists variables and the parts of a value, a page at a time. It runs on Monty, in the same globals as describe.py.
from itertools import islice


def children(value: Dynamic, start: int, count: int) -> tuple[int, list[tuple[str, Dynamic]]]:
    "(total, [(label, child)])"
    kind = kind_of(value)
    stop = start + count
    if kind == 'mapping':
        return len(value), [(show(key, 60, False)[0], item) for key, item in islice(value.items(), start, stop)]
    if kind == 'sequence':
        items = value[start:stop] if isinstance(value, (list, tuple)) else islice(value, start, stop)
        return len(value), [(str(start + at), item) for at, item in enumerate(items)]
    # An instance has no __dict__, but its attributes cross the wire with it.
    names = [] if kind == 'leaf' else field_names(value) if kind == 'record' else __playground_attributes__(value)
    return len(names), [(name, getattr(value, name, None)) for name in names[start:stop]]


def rows(pairs: list[tuple[str, Dynamic]], distrusted: list[int] | None) -> list[Row]:
    described = []
    for at, (label, value) in enumerate(pairs):
        # If a __repr__ hangs, the last line printed says whose it was.
        print(f'\n@{at}')
        text = show(value, 160, distrusted is not None and at not in distrusted)[0]
        described.append((label, type(value).__name__, text, opens(value), str(id(value))))
    return described


def page(
    value: Dynamic, steps: list[int], start: int, count: int, distrusted: list[int] | None
) -> tuple[int, list[Row]]:
    for step in steps:
        value = children(value, step, 1)[1][0][1]
    total, pairs = children(value, start, count)
    return total, rows(pairs, distrusted)


def list_part(value: Dynamic, start: int, stop: int) -> tuple[int, str]:
    return len(value), repr(list(islice(value, start, stop)))


def keys(value: Dynamic) -> list[str]:
    return (
        [key for key in islice(value, 500) if isinstance(key, str) and len(key) < 200]
        if isinstance(value, dict)
        else []
    )


def own_names(namespace: Namespace) -> list[str]:
    return [name for name in namespace if not name.startswith('__playground_')]


def variables(namespace: Namespace, start: int, count: int, distrusted: list[int] | None) -> tuple[int, list[Row]]:
    names = own_names(namespace)
    return len(names), rows([(name, namespace[name]) for name in names[start : start + count]], distrusted)
