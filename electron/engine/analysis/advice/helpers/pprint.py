from typing import Any


def _keys_of(value: Any, sorts: bool) -> list[Any]:
    return sorted(value) if sorts else list(value)


def _on_one_line(value: Any, sorts: bool) -> str:
    if type(value) is dict:
        keys = _keys_of(value, sorts)
        return '{' + ', '.join([f'{key!r}: {_on_one_line(value[key], sorts)}' for key in keys]) + '}'
    if type(value) not in (list, tuple):
        return repr(value)
    items = ', '.join([_on_one_line(item, sorts) for item in value])
    return f'[{items}]' if type(value) is list else f'({items}{"," if len(value) == 1 else ""})'


def pformat(value: Any, indent: int = 1, width: int = 80, *, sort_dicts: bool = True) -> str:
    def laid_out(value: Any, column: int, after: int) -> str:
        line = _on_one_line(value, sort_dicts)
        if column + len(line) + after <= width or type(value) not in (dict, list, tuple):
            return line
        closing = ',)' if type(value) is tuple and len(value) == 1 else line[-1]
        is_dict = type(value) is dict
        pairs = [(f'{key!r}: ', value[key]) for key in _keys_of(value, sort_dicts)] if is_dict else []
        parts = []
        for place, (label, item) in enumerate(pairs or [('', item) for item in value], 1):
            room = after + len(closing) if place == len(value) else 1
            parts.append(label + laid_out(item, column + indent + len(label), room))
        return line[0] + ' ' * (indent - 1) + (',\n' + ' ' * (column + indent)).join(parts) + closing

    return laid_out(value, 0, 0)


def pprint(value: Any, **options: Any) -> None:
    print(pformat(value, **options))
