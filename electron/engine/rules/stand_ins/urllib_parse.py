import re
from typing import Any, Iterable, Iterator

from ..helpers.methods import sub_with


def _encoded(text: str, encoding: str | None, errors: str | None) -> bytes:
    """Monty has no Latin-1, in which each byte is a character's number."""
    is_latin = (encoding or '').lower().replace('_', '-') in ('latin-1', 'latin1', 'iso-8859-1')
    return bytes([ord(each) for each in text]) if is_latin else text.encode(encoding or 'utf-8', errors or 'strict')


def quote(string: str | bytes, safe: str = '/', encoding: str | None = None, errors: str | None = None) -> str:
    data = _encoded(string, encoding, errors) if isinstance(string, str) else string
    kept = [byte < 128 and (chr(byte).isalnum() or chr(byte) in '_.-~' + safe) for byte in data]
    return ''.join([chr(byte) if is_kept else f'%{byte:02X}' for byte, is_kept in zip(data, kept)])


def quote_plus(string: str | bytes, safe: str = '', encoding: str | None = None, errors: str | None = None) -> str:
    return quote(string, safe + ' ', encoding, errors).replace(' ', '+')


def unquote_to_bytes(string: str) -> bytes:
    parts = re.findall('%[0-9A-Fa-f]{2}|[^%]+|%', string)
    return b''.join([bytes.fromhex(part[1:]) if len(part) == 3 and part[0] == '%' else part.encode() for part in parts])


def unquote(string: str, encoding: str = 'utf-8', errors: str = 'replace') -> str:
    def decoded(match: Any) -> str:
        data = unquote_to_bytes(match.group())
        is_latin = _encoded('é', encoding, 'ignore') == b'\xe9'
        return ''.join([chr(byte) for byte in data]) if is_latin else data.decode(encoding, errors)

    return sub_with('[\x00-\x7f]+', decoded, string) if '%' in string else string


def unquote_plus(string: str, encoding: str = 'utf-8', errors: str = 'replace') -> str:
    return unquote(string.replace('+', ' '), encoding, errors)


def urlencode(
    query: Any,
    doseq: bool = False,
    safe: str = '',
    encoding: str | None = None,
    errors: str | None = None,
    quote_via: Any = quote_plus,
) -> str:
    def quoted(value: Any) -> str:
        return quote_via(value, safe) if isinstance(value, bytes) else quote_via(str(value), safe, encoding, errors)

    parts = []
    for key, given in query.items() if isinstance(query, dict) else query:
        for value in given if doseq and isinstance(given, (list, tuple, set, range, dict)) else [given]:
            parts.append(f'{quoted(key)}={quoted(value)}')
    return '&'.join(parts)


def parse_qsl(
    qs: str,
    keep_blank_values: bool = False,
    strict_parsing: bool = False,
    encoding: str = 'utf-8',
    errors: str = 'replace',
    *,
    separator: str = '&',
) -> list[tuple[str, str]]:
    pairs = [part.partition('=') for part in qs.split(separator) if part or (strict_parsing and qs)]
    for name, sign, _ in pairs:
        if strict_parsing and not sign:
            raise ValueError(f'bad query field: {name!r}')
    kept = [(name, value) for name, _, value in pairs if value or keep_blank_values]
    return [(unquote_plus(name, encoding, errors), unquote_plus(value, encoding, errors)) for name, value in kept]


def parse_qs(qs: str, *args: Any, **options: Any) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for name, value in parse_qsl(qs, *args, **options):
        values.setdefault(name, []).append(value)
    return values


class _Url:
    """What `urlsplit` and `urlparse` give. Only the second has `params`."""

    def __init__(self, **parts: str) -> None:
        self.parts = parts
        self.scheme, self.netloc, self.path = parts['scheme'], parts['netloc'], parts['path']
        self.params, self.query, self.fragment = parts.get('params', ''), parts['query'], parts['fragment']
        login, at, address = self.netloc.rpartition('@')
        self.username = login.partition(':')[0] if at else None
        self.password = login.partition(':')[2] if ':' in login else None
        host, _, port = address[1:].partition(']') if address.startswith('[') else address.partition(':')
        self.hostname = host.lower() or None
        self.port = int(port.lstrip(':')) if port.lstrip(':').isdigit() else None

    def _replace(self, **changes: str) -> Any:
        return _Url(**{**self.parts, **changes})

    def geturl(self) -> str:
        return urlunparse([self.scheme, self.netloc, self.path, self.params, self.query, self.fragment])

    def __iter__(self) -> Iterator[str]:
        return iter(self.parts.values())

    def __getitem__(self, index: Any) -> Any:
        return tuple(self)[index]

    def _asdict(self) -> dict[str, str]:
        return dict(self.parts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (tuple, _Url)) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        shown = ', '.join([f'{name}={value!r}' for name, value in self.parts.items()])
        return f'{"Parse" if "params" in self.parts else "Split"}Result({shown})'


def urlsplit(url: str, scheme: str = '', allow_fragments: bool = True) -> _Url:
    match: Any = re.match(r'(?s)(?:([A-Za-z][A-Za-z0-9+.-]*):)?(?://([^/?#]*))?([^?#]*)\??([^#]*)#?(.*)', url.lstrip())
    own, netloc, path, query, fragment = [part or '' for part in match.groups()]
    if not allow_fragments and '#' in url:
        path, _, query = url.lstrip()[match.start(3) :].partition('?')
        fragment = ''
    return _Url(scheme=own.lower() or scheme, netloc=netloc, path=path, query=query, fragment=fragment)


def urlparse(url: str, scheme: str = '', allow_fragments: bool = True) -> _Url:
    scheme, netloc, path, query, fragment = urlsplit(url, scheme, allow_fragments)
    folder, slash, last = path.rpartition('/')
    name, _, params = last.partition(';') if scheme in ('', 'http', 'https', 'ftp') else (last, '', '')
    return _Url(scheme=scheme, netloc=netloc, path=folder + slash + name, params=params, query=query, fragment=fragment)


def urlunsplit(parts: Iterable[str]) -> str:
    scheme, netloc, path, query, fragment = parts
    if netloc or path.startswith('//') or (scheme in ('http', 'https', 'ftp', 'file') and path[:1] in '/'):
        path = f'//{netloc}{"/" if path[:1] not in "/" else ""}{path}'
    return (scheme and f'{scheme}:') + path + (query and f'?{query}') + (fragment and f'#{fragment}')


def urlunparse(parts: Iterable[str]) -> str:
    scheme, netloc, path, params, query, fragment = parts
    return urlunsplit([scheme, netloc, f'{path};{params}' if params else path, query, fragment])


def urljoin(base: str, url: str) -> str:
    start, goal = urlsplit(base), urlsplit(url)
    if not base or not url or goal.scheme not in ('', start.scheme):
        return url or base
    if goal.netloc:
        return goal._replace(scheme=start.scheme).geturl()
    if not goal.path:
        return start._replace(query=goal.query or start.query, fragment=goal.fragment).geturl()
    steps = goal.path.split('/')
    if steps[0]:
        steps = start.path.split('/')[:-1] + steps
        steps = steps[:1] + [step for step in steps[1:-1] if step] + steps[1:][-1:]
    kept: list[str] = []
    for step in steps:
        kept = kept[:-1] if step == '..' else kept if step == '.' else [*kept, step]
    path = '/'.join([*kept, ''] if steps[-1] in ('.', '..') else kept) or '/'
    return start._replace(path=path, query=goal.query, fragment=goal.fragment).geturl()
