# A tools.py as people write one: a database, models, async functions, and tools that go wrong.
import asyncio
import collections
import datetime
import decimal
import enum
import json
import os
import pathlib
import sqlite3
import subprocess
import time
import uuid
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, Field

print('noise at import')
_db = sqlite3.connect(':memory:')
_db.execute('create table books (title text, year int)')


class Shelf(enum.Enum):
    NEW = 'new'
    OLD = 'old'


class Book(BaseModel):
    title: str
    year: Annotated[int, Field(gt=0)] = 2000
    added: datetime.date = Field(default=datetime.date(2025, 1, 2))


@dataclass
class Loan:
    book: Book
    fee: decimal.Decimal


class Overdue(KeyError):
    pass


def add_book(title: str, year: int = 2000) -> int:
    """Adds a "book", and counts them."""
    print('adding', title)
    _db.execute('insert into books values (?, ?)', (title, year))
    return _db.execute('select count(*) from books').fetchone()[0]


async def lend(book: Book, shelf: Shelf = Shelf.NEW) -> Loan:
    await asyncio.sleep(0)
    return Loan(book if shelf is Shelf.NEW else Book(title='old'), decimal.Decimal('1.50'))


def echo(*args, **kwargs):
    return args, kwargs, [type(each).__name__ for each in args]


def sample(name: str):
    zone = datetime.timezone(datetime.timedelta(hours=2))
    return {
        'plain': [12.0, -(10**30), float('inf'), b'\xff', {3}, (None, True), {2: 'a', 1: 'é'}, 1 + 2j],
        'times': [datetime.datetime(2025, 1, 2, 3, tzinfo=zone), datetime.timedelta(1, 2), datetime.time(1, 2)],
        'more': [collections.namedtuple('P', 'x')(1), pathlib.Path('/a'), enum.StrEnum('S', 'a').a, ValueError('v')],
        'enum': Shelf.NEW,
        'uuid': [uuid.UUID(int=1)],
        'model': Book(title='a'),
    }[name]


def fail(name: str) -> None:
    raise {
        'own': Overdue('late'),
        'number': KeyError(3),
        'database': sqlite3.OperationalError('locked'),
        'json': json.JSONDecodeError('bad', 'x', 0),
        'network': ConnectionError('down'),
    }[name]


def block(seconds: float) -> int:
    time.sleep(seconds)
    return os.getpid()


async def wait(seconds: float) -> None:
    await asyncio.sleep(seconds)


def start_child() -> int:
    return subprocess.Popen(['sleep', '600']).pid


def crash() -> None:
    os._exit(3)
