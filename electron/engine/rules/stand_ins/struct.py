import math
import re
from typing import Any, Iterator

from ..helpers.methods import from_bytes, to_bytes


class struct_error(Exception):
    pass


class Struct:
    """With no byte order given, it packs as a 64-bit Linux machine does."""

    def __init__(self, format: str) -> None:
        self.format = format
        self._order = 'big' if format[:1] in ('>', '!') else 'little'
        is_native = format[:1] not in ('<', '>', '!', '=')
        widths = {'xcbB?s': 1, 'hHe': 2, 'iIf': 4, 'lL': 8 if is_native else 4, 'qQd': 8, 'nNP': 8 if is_native else 0}
        self._fields: list[tuple[str, int, int]] = []
        self.size: int = 0
        for count, code in re.findall(r'\s*(\d*)(\S)', format[1:] if format[:1] in '@<>!=' else format):
            width = sum([size for codes, size in widths.items() if code in codes])
            if width == 0:
                raise struct_error('bad char in struct format')
            self.size += -self.size % width if is_native else 0
            for length in [int(count or 1)] if code == 's' else [width] * int(count or 1):
                self._fields += [] if code == 'x' else [(code, self.size, length)]
                self.size += length

    def pack(self, *values: Any) -> bytes:
        if len(values) != len(self._fields):
            raise struct_error(f'pack expected {len(self._fields)} items for packing (got {len(values)})')
        data = b''
        for (code, start, length), value in zip(self._fields, values):
            data = data.ljust(start, b'\0') + self._packed(code, length, value)
        return data.ljust(self.size, b'\0')

    def _packed(self, code: str, length: int, value: Any) -> bytes:
        if code in 'sc':
            if code == 'c' and not (isinstance(value, bytes) and len(value) == 1):
                raise struct_error('char format requires a bytes object of length 1')
            if not isinstance(value, bytes):
                raise struct_error("argument for 's' must be a bytes object")
            return value[:length].ljust(length, b'\0')
        if code in 'efd':
            if not isinstance(value, (int, float)):
                raise struct_error('required argument is not a float')
            return to_bytes(_float_bits(float(value), code), length, self._order)
        value = (1 if value else 0) if code == '?' else value
        if not isinstance(value, int):
            raise struct_error('required argument is not an integer')
        low = -(256**length // 2) if code.islower() else 0
        if not low <= value < low + 256**length:
            raise struct_error(f'{code!r} format requires {low} <= number <= {low + 256**length - 1}')
        return to_bytes(value, length, self._order, signed=low < 0)

    def unpack(self, buffer: Any) -> tuple[Any, ...]:
        if len(bytes(buffer)) != self.size:
            raise struct_error(f'unpack requires a buffer of {self.size} bytes')
        return tuple(
            [self._unpacked(code, bytes(buffer)[start : start + length]) for code, start, length in self._fields]
        )

    def _unpacked(self, code: str, data: bytes) -> Any:
        if code in 'sc':
            return data
        number = from_bytes(data, self._order, signed=code in 'bhilqn')
        return _float_from(number, code) if code in 'efd' else number != 0 if code == '?' else number

    def unpack_from(self, buffer: Any, offset: int = 0) -> tuple[Any, ...]:
        data = bytes(buffer)
        if len(data[offset:]) < self.size:
            needed = f'at least {self.size + offset} bytes for unpacking {self.size} bytes at offset {offset}'
            raise struct_error(f'unpack_from requires a buffer of {needed} (actual buffer size is {len(data)})')
        return self.unpack(data[offset:][: self.size])

    def iter_unpack(self, buffer: Any) -> Iterator[tuple[Any, ...]]:
        data = bytes(buffer)
        if len(data) % self.size != 0:
            raise struct_error(f'iterative unpacking requires a buffer of a multiple of {self.size} bytes')
        return iter([self.unpack_from(data, start) for start in range(0, len(data), self.size)])


# The bits of a float's exponent, and of its fraction.
_FLOAT_LAYOUTS = {'e': (5, 10), 'f': (8, 23), 'd': (11, 52)}


def _float_bits(value: float, code: str) -> int:
    wide, fine = _FLOAT_LAYOUTS[code]
    sign, infinity = int(math.copysign(1, value) < 0) << wide + fine, 2**wide - 1 << fine
    if not math.isfinite(value):
        return sign | infinity | (1 << fine - 1 if math.isnan(value) else 0)
    lowest = 2 - 2 ** (wide - 1)
    exponent = max(math.frexp(value)[1] - 1, lowest) if value != 0 else lowest
    # A fraction that rounds up to 2 carries into the exponent by itself.
    bits = (exponent - lowest << fine) + round(math.ldexp(abs(value), fine - exponent))
    if bits >= infinity:
        raise OverflowError(f'float too large to pack with {code} format')
    return sign | bits


def _float_from(bits: int, code: str) -> float:
    wide, fine = _FLOAT_LAYOUTS[code]
    sign, exponent, fraction = -1.0 if bits >> wide + fine else 1.0, bits >> fine & 2**wide - 1, bits % 2**fine
    if exponent == 2**wide - 1:
        return math.nan if fraction else sign * math.inf
    return sign * math.ldexp(fraction + (2**fine if exponent else 0), max(exponent, 1) + 1 - 2 ** (wide - 1) - fine)


def calcsize(format: str) -> int:
    return Struct(format).size


def pack(format: str, *values: Any) -> bytes:
    return Struct(format).pack(*values)


def unpack(format: str, buffer: Any) -> tuple[Any, ...]:
    return Struct(format).unpack(buffer)


def unpack_from(format: str, buffer: Any, offset: int = 0) -> tuple[Any, ...]:
    return Struct(format).unpack_from(buffer, offset)


def iter_unpack(format: str, buffer: Any) -> Iterator[tuple[Any, ...]]:
    return Struct(format).iter_unpack(buffer)
