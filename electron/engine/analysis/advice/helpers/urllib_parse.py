import re
from typing import Any, Iterable, Iterator

from .methods import sub_with


def quote(string: str | bytes, safe: str = '/') -> str:
    data = string.encode() if isinstance(string, str) else string
    kept = [byte < 128 and (chr(byte).isalnum() or chr(byte) in '_.-~' + safe) for byte in data]
    return ''.join([chr(byte) if is_kept else f'%{byte:02X}' for byte, is_kept in zip(data, kept)])


def quote_plus(string: str | bytes, safe: str = '') -> str:
    return quote(string, safe + ' ').replace(' ', '+')


def unquote(string: str) -> str:
    def decoded(match: Any) -> str:
        return bytes.fromhex(match.group().replace('%', '')).decode('utf-8', 'replace')

    return sub_with('(?:%[0-9A-Fa-f]{2})+', decoded, string)


def unquote_plus(string: str) -> str:
    return unquote(string.replace('+', ' '))


def urlencode(query: Any, doseq: bool = False, safe: str = '', quote_via: Any = quote_plus) -> str:
    def quoted(value: Any) -> str:
        return quote_via(value if isinstance(value, bytes) else str(value), safe)

    parts = []
    for key, given in query.items() if isinstance(query, dict) else query:
        for value in given if doseq and isinstance(given, (list, tuple, set)) else [given]:
            parts.append(f'{quoted(key)}={quoted(value)}')
    return '&'.join(parts)


def parse_qsl(qs: str, keep_blank_values: bool = False) -> list[tuple[str, str]]:
    pairs = [part.partition('=') for part in qs.split('&') if part]
    return [(unquote_plus(name), unquote_plus(value)) for name, _, value in pairs if value or keep_blank_values]


def parse_qs(qs: str, keep_blank_values: bool = False) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for name, value in parse_qsl(qs, keep_blank_values):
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

    def __repr__(self) -> str:
        shown = ', '.join([f'{name}={value!r}' for name, value in self.parts.items()])
        return f'{"Parse" if "params" in self.parts else "Split"}Result({shown})'


def urlsplit(url: str) -> _Url:
    match: Any = re.match(r'(?s)(?:([A-Za-z][A-Za-z0-9+.-]*):)?(?://([^/?#]*))?([^?#]*)\??([^#]*)#?(.*)', url.lstrip())
    scheme, netloc, path, query, fragment = [part or '' for part in match.groups()]
    return _Url(scheme=scheme.lower(), netloc=netloc, path=path, query=query, fragment=fragment)


def urlparse(url: str) -> _Url:
    scheme, netloc, path, query, fragment = urlsplit(url)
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
