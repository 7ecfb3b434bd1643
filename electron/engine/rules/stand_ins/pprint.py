import re
from typing import Any

from ..helpers.methods import print_to


def _sorted_safely(items: Any) -> list[Any]:
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=lambda item: (str(type(item)), item))


class PrettyPrinter:
    def __init__(
        self,
        indent: int = 1,
        width: int = 80,
        depth: int | None = None,
        stream: Any = None,
        *,
        compact: bool = False,
        sort_dicts: bool = True,
    ) -> None:
        self.indent, self.width, self.depth, self.stream = indent, width, depth, stream
        self.compact, self.sort_dicts = compact, sort_dicts

    def pprint(self, object: Any) -> None:
        print_to(self.pformat(object), file=self.stream)

    def pformat(self, object: Any) -> str:
        return self._laid_out(object, 0, 0, 0)

    def _pairs(self, value: Any) -> list[tuple[Any, Any]]:
        return [(key, value[key]) for key in (_sorted_safely(value) if self.sort_dicts else value)]

    def _on_one_line(self, value: Any, level: int) -> str:
        if type(value) not in (dict, list, tuple) or len(value) == 0:
            return repr(value)
        if self.depth is not None and level >= self.depth:
            inside = '...'
        elif type(value) is dict:
            inside = ', '.join([f'{key!r}: {self._on_one_line(item, level + 1)}' for key, item in self._pairs(value)])
        else:
            inside = ', '.join([self._on_one_line(item, level + 1) for item in value])
        return {dict: '{%s}', list: '[%s]', tuple: '(%s,)' if len(value) == 1 else '(%s)'}[type(value)] % inside

    def _laid_out(self, value: Any, column: int, after: int, level: int) -> str:
        """`after` is how many characters must still fit on its last line."""
        line = self._on_one_line(value, level)
        kind = type(value)
        if column + len(line) + after <= self.width:
            return line
        if kind is str:
            return self._broken(value, column, after, level)
        if hasattr(kind, '__dataclass_fields__') and line.startswith(f'{kind.__name__}('):  # type: ignore
            parts = [(f'{name}=', getattr(value, name)) for name in kind.__dataclass_fields__]  # type: ignore
            return f'{kind.__name__}({self._joined(parts, column + len(kind.__name__) + 1, after, level, False)})'
        if kind not in (dict, list, tuple, set):
            if kind.__name__.split('.')[-1] in ('bytes', 'frozenset', 'deque', 'Counter', 'defaultdict', 'OrderedDict'):
                raise NotImplementedError(f'this pprint cannot break a long {kind.__name__} over lines')
            return line
        closing = ',)' if kind is tuple and len(value) == 1 else line[-1]
        if kind is dict:
            parts = [(f'{key!r}: ', item) for key, item in self._pairs(value)]
        else:
            parts = [('', item) for item in (_sorted_safely(value) if kind is set else value)]
        inside = self._joined(
            parts, column + self.indent, after + len(closing), level, self.compact and kind is not dict
        )
        return line[0] + ' ' * (self.indent - 1) + inside + closing

    def _joined(self, parts: list[tuple[str, Any]], column: int, after: int, level: int, is_compact: bool) -> str:
        lines: list[str] = []
        is_open = False
        for place, (label, item) in enumerate(parts, 1):
            room, short = after if place == len(parts) else 1, self._on_one_line(item, level + 1)
            if is_open and column + len(lines[-1]) + 2 + len(short) + room <= self.width:
                lines[-1] += ', ' + short
            else:
                lines.append(label + self._laid_out(item, column + len(label), room, level + 1))
                is_open = is_compact and column + len(short) + room <= self.width
        return (',\n' + ' ' * column).join(lines)

    def _broken(self, text: str, column: int, after: int, level: int) -> str:
        column, after = (column + 1, after + 1) if level == 0 else (column, after)
        pieces: list[str] = []
        lines = text.splitlines(True)
        for number, line in enumerate(lines, 1):
            words, current = re.findall(r'\S+\s*|\s+', line), ''
            for place, word in enumerate(words, 1):
                room = self.width - column - (after if number == len(lines) and place == len(words) else 0)
                if current and len(repr(current + word)) > room:
                    pieces, current = [*pieces, repr(current)], ''
                current += word
            pieces.append(repr(current))
        joined = ('\n' + ' ' * column).join(pieces or ["''"])
        return f'({joined})' if level == 0 and len(pieces) > 1 else joined


def pformat(object: Any, *args: Any, **options: Any) -> str:
    return PrettyPrinter(*args, **options).pformat(object)


def pprint(object: Any, stream: Any = None, *args: Any, **options: Any) -> None:
    print_to(pformat(object, *args, **options), file=stream)


def pp(object: Any, *args: Any, sort_dicts: bool = False, **options: Any) -> None:
    pprint(object, *args, sort_dicts=sort_dicts, **options)
