# Tools that are real Python for the frameworks, and stubs with bodies for the playground.
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, Literal

from typing_extensions import TypedDict


class Line(TypedDict):
    sku: str
    count: int


@dataclass
class Order:
    id: int
    total: Decimal
    placed: datetime
    lines: list[Line]


_sent = []


async def get_order(id: int) -> Order:
    """One order."""
    if id > 900:
        raise KeyError(f'order {id}')
    if id < 0:
        raise ValueError(f'no order {id}')
    return Order(id, Decimal('12.50'), datetime(2025, 3, 1, 9, 30), [{'sku': 'tea', 'count': id}])


async def add(a: int, b: float = 1.0) -> float:
    return a + b


async def send(to: str, urgent: bool = False, by: Literal['mail', 'sms'] = 'mail') -> str:
    _sent.append(to)
    return f'{len(_sent)}: {to} by {by}, {urgent}'


async def pack(lines: list[Line], note: str | None = None) -> dict[str, int]:
    return {line['sku']: line['count'] for line in lines}


async def shapes() -> dict[str, Any]:
    return {'pair': (1, 2.0), 'keys': {1: 'a', 2.5: 'b'}, 'day': date(2025, 3, 1), 'wait': timedelta(days=1, seconds=5)}


async def names() -> list[str]:
    return ['ada', 'zoë']


async def after(day: date, price: Decimal) -> str:
    return f'{day + timedelta(days=1)} {price * 2}'


async def nothing() -> None:
    return None


async def untyped(value):
    return value


def count() -> int:
    return len(_sent)
