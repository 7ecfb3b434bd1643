import re
from typing import Any, Callable


def dedent(text: str) -> str:
    lines = text.split('\n')
    margins = [line[: len(line) - len(line.lstrip(' \t'))] for line in lines if line.strip()] or ['']
    width = min([len(margin) for margin in margins])
    while len({margin[:width] for margin in margins}) > 1:
        width -= 1
    return '\n'.join([line[width:] if line.strip() else '' for line in lines])


def indent(text: str, prefix: str, predicate: Callable[[str], Any] | None = None) -> str:
    lines = text.splitlines(True)
    return ''.join([prefix + line if (predicate(line) if predicate else line.strip()) else line for line in lines])


def _pieces(text: str, at_hyphens: bool) -> list[str]:
    """The words, the spaces between them, and the parts of words that a line may end after."""
    text = re.sub(r'[\t\n\x0b\x0c\r]', ' ', text.expandtabs())
    if at_hyphens:
        text = re.sub(r'(?:(?<=[^\W\d]{2})|(?<=[^\W\d]-[^\W\d]))-(?=[^\W\d]-?[^\W\d])', '-\n', text)
        text = re.sub(r"""(?<=[\w!"'&.,?])(-{2,})(?=\w)""", '\n\\1\n', text)
    return re.findall(' +|[^ \n]+', text)


def wrap(
    text: str,
    width: int = 70,
    *,
    initial_indent: str = '',
    subsequent_indent: str = '',
    break_long_words: bool = True,
    break_on_hyphens: bool = True,
    max_lines: int | None = None,
    placeholder: str = ' [...]',
) -> list[str]:
    if width <= 0:
        raise ValueError(f'invalid width {width!r} (must be > 0)')
    if (
        max_lines is not None
        and len((subsequent_indent if max_lines > 1 else initial_indent) + placeholder.lstrip()) > width
    ):
        raise ValueError('placeholder too large for max width')
    waiting = _pieces(text, break_on_hyphens)[::-1]
    lines: list[str] = []
    while waiting:
        margin = subsequent_indent if lines else initial_indent
        room = whole = width - len(margin)
        if lines and not waiting[-1].strip():
            waiting.pop()
        line: list[str] = []
        while waiting and len(waiting[-1]) <= room:
            room -= len(waiting[-1])
            line.append(waiting.pop())
        if waiting and len(waiting[-1]) > whole and (break_long_words or not line):
            word = waiting.pop()
            cut = (room if whole > 0 else 1) if break_long_words else len(word)
            hyphen = word.rfind('-', 0, cut) if break_long_words and break_on_hyphens and len(word) > cut else -1
            cut = hyphen + 1 if hyphen > 0 and word[:hyphen].strip('-') else cut
            line += [word[:cut]] if cut else []
            waiting += [word[cut:]] if word[cut:] else []
        if line and not line[-1].strip():
            line.pop()
        is_last = len(lines) + 1 == max_lines and ''.join(waiting).strip() != ''
        if line and is_last:
            while line and (not line[-1].strip() or len(''.join(line) + placeholder) > whole):
                line.pop()
            if not line and lines and len(lines[-1].rstrip() + placeholder) <= width:
                return [*lines[:-1], lines[-1].rstrip() + placeholder]
            return [*lines, margin + (''.join(line) + placeholder if line else placeholder.lstrip())]
        if line:
            lines.append(margin + ''.join(line))
    return lines


def fill(text: str, width: int = 70, **options: Any) -> str:
    return '\n'.join(wrap(text, width, **options))


def shorten(text: str, width: int, **options: Any) -> str:
    return fill(' '.join(text.split()), width, max_lines=1, **options)
