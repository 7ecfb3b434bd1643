# A tool for each kind of parameter, which gives back what it was given. They are real Python for the frameworks, and
# stubs with bodies for the playground.
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum, IntEnum
from pathlib import Path
from typing import Annotated, Literal, NotRequired
from uuid import UUID

from pydantic import BaseModel, Field
from typing_extensions import TypedDict


class Colour(str, Enum):  # noqa: UP042
    RED = 'red'
    TEAL = 'teal'


class Rank(IntEnum):
    LOW = 1
    HIGH = 2


class Size(Enum):
    SMALL = 's'
    LARGE = 'l'


class Line(TypedDict):
    sku: str
    count: NotRequired[int]


@dataclass
class Point:
    x: int
    y: int = 0


class Refund(BaseModel):
    order: int
    cents: Annotated[int, Field(gt=0, le=50)] = 1


async def integer(value: int) -> str:
    return repr(value)


async def real(value: float) -> str:
    return repr(value)


async def text(value: str) -> str:
    return repr(value)


async def flag(value: bool) -> str:
    return repr(value)


async def data(value: bytes) -> str:
    return repr(value)


async def money(value: Decimal) -> str:
    return str(value)


async def day(value: date) -> str:
    return value.isoformat()


async def moment(value: datetime) -> str:
    return value.isoformat()


async def clock(value: time) -> str:
    return value.isoformat()


async def span(value: timedelta) -> float:
    return value.total_seconds()


async def place(value: Path) -> bool:
    return value is None


async def key(value: UUID) -> str:
    return str(value)


async def colour(value: Colour = Colour.RED) -> bool:
    return value == Colour.RED


async def rank(value: Rank) -> bool:
    return value == Rank.LOW


async def size(value: Size) -> bool:
    return value == Size.SMALL


async def choice(value: Literal['red', 'x', 1]) -> str:
    return repr(value)


async def maybe(value: int | None = None) -> str:
    return repr(value)


async def either(value: int | str | list[int]) -> str:
    return repr(value)


async def mixed(value: Literal['red'] | Line | dict[str, float] | None) -> str:
    return repr(value)


async def several(value: list[int]) -> str:
    return repr(value)


async def pair(value: tuple[int, str]) -> str:
    return repr(value)


async def distinct(value: set[int]) -> list[int]:
    return sorted(value)


async def table(value: dict[str, int]) -> str:
    return repr(value)


async def bounded(value: Annotated[int, Field(gt=0, le=50, description='In "cents".')]) -> int:
    """Takes a "small" number."""
    return value


async def share(value: Annotated[float | None, Field(ge=0, lt=2.5)] = None) -> str:
    return repr(value)


async def code(value: Annotated[str, Field(min_length=2, max_length=10, pattern='^[a-z]+$')]) -> str:
    return value


async def few(value: Annotated[list[int], Field(min_length=1, max_length=2)]) -> int:
    return len(value)


async def lines(value: list[Line], note: str = 'none') -> int:
    return len(value)


async def point(value: Point) -> list[int]:
    return [value.x, value.y]


async def refund(value: Refund) -> int:
    return value.cents
