from math import gcd
from typing import Any


class Fraction:
    """With a float, arithmetic gives a float."""

    def __init__(self, numerator: Any = 0, denominator: Any = 1) -> None:
        (a, b), (c, d) = _ratio_of(numerator), _ratio_of(denominator)
        if c == 0:
            raise ZeroDivisionError(f'Fraction({a * d}, 0)')
        divisor = gcd(a * d, b * c) * (1 if c > 0 else -1)
        self.numerator: int = a * d // divisor
        self.denominator: int = b * c // divisor

    def as_integer_ratio(self) -> tuple[int, int]:
        return self.numerator, self.denominator

    def __add__(self, other: Any) -> Any:
        if isinstance(other, float):
            return float(self) + other
        c, d = _ratio_of(other)
        return Fraction(self.numerator * d + c * self.denominator, self.denominator * d)

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, float):
            return float(self) * other
        c, d = _ratio_of(other)
        return Fraction(self.numerator * c, self.denominator * d)

    def __truediv__(self, other: Any) -> Any:
        return float(self) / other if isinstance(other, float) else Fraction(self, other)

    def __rtruediv__(self, other: Any) -> Any:
        return other / float(self) if isinstance(other, float) else Fraction(other, self)

    def __pow__(self, power: Any) -> Any:
        if not isinstance(power, int):
            return float(self) ** float(power)
        top, bottom = self.numerator ** abs(power), self.denominator ** abs(power)
        return Fraction(top, bottom) if power >= 0 else Fraction(bottom, top)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __abs__(self) -> Any:
        return Fraction(abs(self.numerator), self.denominator)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __float__(self) -> float:
        return self.numerator / self.denominator

    def __int__(self) -> int:
        return abs(self.numerator) // self.denominator * (1 if self.numerator > 0 else -1)

    def __bool__(self) -> bool:
        return self.numerator != 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (int, float, Fraction)) and self.as_integer_ratio() == _ratio_of(other)

    def __lt__(self, other: Any) -> bool:
        return (self - Fraction(other)).numerator < 0

    def __le__(self, other: Any) -> bool:
        return (self - Fraction(other)).numerator <= 0

    def __gt__(self, other: Any) -> bool:
        return (self - Fraction(other)).numerator > 0

    def __ge__(self, other: Any) -> bool:
        return (self - Fraction(other)).numerator >= 0

    def __hash__(self) -> int:
        return hash(self.numerator if self.denominator == 1 else float(self))

    def __repr__(self) -> str:
        return f'Fraction({self.numerator}, {self.denominator})'

    def __str__(self) -> str:
        return f'{self.numerator}/{self.denominator}'.removesuffix('/1')


def _ratio_of(number: Any) -> tuple[int, int]:
    if isinstance(number, str):
        top, _, bottom = number.strip().partition('/')
        whole, _, places = top.partition('.')
        return int(whole + places), int(bottom or 1) * 10 ** len(places)
    scale = 1
    while isinstance(number, float) and number % 1 != 0:
        number, scale = number * 2, scale * 2
    return (int(number), scale) if isinstance(number, (int, float)) else number.as_integer_ratio()
