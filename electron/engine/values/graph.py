# Sends a value as a bounded graph, a page of its parts at a time. It runs on Monty, in the same globals as describe.py.
import json
from itertools import chain, islice

MAX_TEXT = 160
MAX_CELL_TEXT = 100_000
MAX_LABEL_TEXT = 1000
MAX_FIELDS = 101
MAX_COLUMN_ITEMS = 200_000
MAX_PLAIN_CHARS = 5_000_000
PLAIN_LEAVES = set('NoneType bool int float str Decimal date datetime'.split())


def attribute_names(value: Dynamic) -> list[str]:
    "An instance has no __dict__, but its attributes cross the wire with it."
    return __playground_attributes__(value)


def page(value: Dynamic, path: list[int], start: int, stop: int, depth: int, skips_repr_at: list[int] | None) -> str:
    "With a depth of 2 it has the parts of its parts too, as a table needs. `skips_repr_at` have no `__repr__` called."
    for index in path:
        value = parts_of(value, kind_of(value), index, index + 1)[2][0]
    kind = kind_of(value)
    size, labels, items = parts_of(value, kind, start, stop)
    parts = plain_repr(labels, items) if depth > 1 and skips_repr_at == [] and kind in ('sequence', 'mapping') else None
    if parts is None:
        parts = []
        may_be_columns = kind == 'mapping' and size < MAX_FIELDS
        for at, item in enumerate(items):
            # If a __repr__ hangs, the last line printed says whose it was.
            print(f'\n@{at}')
            trusted = skips_repr_at is not None and at not in skips_repr_at
            node = with_parts(item, trusted, may_be_columns) if depth > 1 else without_parts(item, MAX_TEXT, trusted)
            parts.append((label_of(kind, labels, start, at), node))
    return json.dumps((str(id(value)), type(value).__name__, '', kind, size, parts))


def plain_repr(labels: list[Dynamic], items: list[Dynamic]) -> str | None:
    "The fast path: the repr of plain data says all that there is to say, and Monty writes it natively."
    kinds = set(map(type, items))
    if kinds == {dict}:
        leaves = chain(chain.from_iterable(items), chain.from_iterable([item.values() for item in items]))
    else:
        leaves = chain.from_iterable(items) if kinds == {tuple} else items
    for kind in set(map(type, chain(labels, leaves))):
        if kind.__name__ not in PLAIN_LEAVES or hasattr(kind, '__doc__'):
            return None
    text = repr(dict(zip(labels, items, strict=True)) if labels else items)
    return text if len(text) < MAX_PLAIN_CHARS else None


def with_parts(value: Dynamic, trusted: bool, may_be_column: bool) -> Node:
    "The lists in a small dict may be a table's columns, so all of their items are wanted."
    kind = kind_of(value)
    if kind == 'leaf':
        return without_parts(value, MAX_CELL_TEXT, trusted)
    column = plain_repr([], value[:MAX_COLUMN_ITEMS]) if may_be_column and type(value) is list else None
    if column:
        return str(id(value)), 'list', '', kind, len(value), column
    size, labels, items = parts_of(value, kind, 0, MAX_FIELDS)
    parts = [
        (label_of(kind, labels, 0, at), without_parts(item, MAX_CELL_TEXT, trusted)) for at, item in enumerate(items)
    ]
    return str(id(value)), type(value).__name__, '', kind, size, parts


def without_parts(value: Dynamic, limit: int, trusted: bool) -> Node:
    kind = kind_of(value)
    size = len(value) if kind == 'sequence' or kind == 'mapping' else None
    return str(id(value)), type(value).__name__, show(value, limit, trusted)[0], kind, size, []


def label_of(kind: str, labels: list[Dynamic], start: int, at: int) -> str:
    if kind == 'mapping':
        return show(labels[at], MAX_LABEL_TEXT, False)[0]
    return str(start + at) if kind == 'sequence' else labels[at]


def own_variables(namespace: Namespace) -> Namespace:
    return {name: value for name, value in namespace.items() if not name.startswith('__playground_')}


def keys(value: Dynamic) -> list[str]:
    names = islice(value, 500) if isinstance(value, dict) else []
    return [name for name in names if isinstance(name, str) and len(name) < 200]
