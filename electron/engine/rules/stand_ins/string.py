from typing import Any

from ..helpers.methods import sub_with

ascii_lowercase = 'abcdefghijklmnopqrstuvwxyz'
ascii_uppercase = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
ascii_letters = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'
digits = '0123456789'
hexdigits = '0123456789abcdefABCDEF'
octdigits = '01234567'
punctuation = '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~'
whitespace = ' \t\n\r\x0b\x0c'
printable = digits + ascii_letters + punctuation + whitespace


def capwords(s: str, sep: str | None = None) -> str:
    return (sep or ' ').join([word.capitalize() for word in s.split(sep)])


class Template:
    def __init__(self, template: str) -> None:
        self.template = template

    def substitute(self, mapping: dict[str, Any] | None = None, **more: Any) -> str:
        return self._filled({**(mapping or {}), **more}, is_safe=False)

    def safe_substitute(self, mapping: dict[str, Any] | None = None, **more: Any) -> str:
        return self._filled({**(mapping or {}), **more}, is_safe=True)

    def _filled(self, values: dict[str, Any], is_safe: bool) -> str:
        def fill_in(match: Any) -> str:
            name = (match.group(1) or '').strip('{}')
            if name == '$' or (is_safe and name not in values):
                return '$' if name == '$' else match.group()
            if not name:
                raise ValueError('Invalid placeholder in string')
            return str(values[name])

        return sub_with(r'\$(\$|[A-Za-z_][A-Za-z_0-9]*|\{[A-Za-z_][A-Za-z_0-9]*\})?', fill_in, self.template)
