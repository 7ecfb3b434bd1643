from typing import Any

from ..helpers.methods import sub_with


def html_escape(s: str, quote: bool = True) -> str:
    s = s.replace('&', '&amp;').replace('<', '&lt;').replace('>', '&gt;')
    return s.replace('"', '&quot;').replace("'", '&#x27;') if quote else s


# The names of the characters from 160 on, which HTML also accepts with no semicolon.
_LATIN_ENTITIES = """nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2
sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc Atilde Auml Aring
AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash
Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml
igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn
yuml""".split()

_OTHER_ENTITIES = """apos ' ndash – mdash — lsquo ‘ rsquo ’ ldquo “ rdquo ” bull • hellip … euro € trade ™ larr ← uarr ↑
rarr → darr ↓ harr ↔ minus − infin ∞ ne ≠ le ≤ ge ≥ hearts ♥ check ✓ dagger † permil ‰ alpha α beta β pi π""".split()


def html_unescape(s: str) -> str:
    """HTML names over 2,000 characters. A name that is not among the common ones raises, and is never left as it is."""
    bare: dict[str, str] = {name: chr(160 + at) for at, name in enumerate(_LATIN_ENTITIES)}
    for name, character in [('amp', '&'), ('lt', '<'), ('gt', '>'), ('quot', '"')]:
        bare[name] = bare[name.upper()] = character
    named = {**bare, **dict(zip(_OTHER_ENTITIES[::2], _OTHER_ENTITIES[1::2]))}

    def decoded(match: Any) -> str:
        name, ending = match.group(1), match.group(2)
        if name.startswith('#'):
            code = int(name[2:], 16) if name[1] in 'xX' else int(name[1:])
            if code == 0 or 0xD800 <= code <= 0xDFFF or code > 0x10FFFF:
                return '\ufffd'
            if 0x80 <= code < 0xA0:
                return '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ'[code - 0x80]
            is_dropped = (code < 32 and code not in (9, 10, 12, 13)) or code == 127 or 0xFDD0 <= code <= 0xFDEF
            return '' if is_dropped or code & 0xFFFE == 0xFFFE else chr(code)
        if ending and name not in named:
            raise NotImplementedError(f'this html_unescape does not know &{name};')
        if ending:
            return named[name]
        starts = [name[:length] for length in range(len(name), 1, -1) if name[:length] in bare]
        return bare[starts[0]] + name[len(starts[0]) :] if starts else match.group()

    return sub_with('&(#[0-9]+|#[xX][0-9a-fA-F]+|[A-Za-z][A-Za-z0-9]+)(;?)', decoded, s)
