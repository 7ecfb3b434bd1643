#!/usr/bin/env python
# A comment above the header.

# /// monty-playground
# format = 1
# seed = 7
# [limits]
# max_feed_duration_secs = 0.5
# [stubs."tools.mail.send"]
# delay_ms = 20
# [stubs.flaky]
# raises = "TimeoutError('slow')"
# ///

# %% [stubs]
import random
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal, NamedTuple, NotRequired, TypedDict

LIMIT: int = 3
user_id: str
_ticks = []

class User(TypedDict):
    id: int
    name: str
    email: str
    born: date
    role: Literal['admin', 'guest']
    tags: NotRequired[list[str]]

class Point(NamedTuple):
    lat: float
    lon: float

@dataclass
class Order:
    id: str
    total: Decimal
    created_at: datetime
    lines: dict[str, int]

class Notebook:
    def __init__(self) -> None:
        self.notes = []
    def add(self, text: str) -> int:
        self.notes.append(text)
        return len(self.notes)

async def get_user(id: int) -> User: ...
def orders(city: str, limit: int = 2) -> list[Order]: ...
def locate(city: str) -> Point | None: ...
def flaky() -> int: ...
def unfinished() -> int:
    raise NotImplementedError('not written yet')
def tick() -> int:
    _ticks.append(1)
    return len(_ticks)
def roll() -> int:
    return random.randint(1, 1000)

# %% [module tools.mail]
async def send(*, to: str) -> str: ...

# %% [markdown]
# A **note**.

# %% Generated values
print(await get_user(4), user_id, LIMIT)
orders('Oslo'), locate('Lima')
#> {'id': 4, 'name': 'Jonas Eze', 'email': 'femi.haddad@example.com', 'born': datetime.date(2025, 1, 22), 'role': 'guest', 'tags': ['invoice', 'release', 'meeting']} 9852f12b 3
#=> ([Order(id='f16ccf98', total=Decimal('335.82'), created_at=datetime.datetime(2025, 4, 16, 14, 42), lines={'order': 88, 'meeting': 4}), Order(id='53035746', total=Decimal('374.08'), created_at=datetime.datetime(2025, 1, 13, 15, 58), lines={'order': 22, 'survey': 71})], Point(lat=28.9, lon=157.9))

# %% Random numbers
import random
[random.random(), random.randint(1, 100), roll(), roll()]
#=> [0.7124376338974682, 70, 730, 577]

# %%
import asyncio, sys
from tools import mail
print('to stderr', file=sys.stderr)
print('no newline', end='')
await asyncio.gather(mail.send(to='ada'), mail.send(to='bo'), get_user(1))
#2> to stderr
#> no newline
#\
#=> ['missing budget', 'shared survey', {'id': 1, 'name': 'Dev Berg', 'email': 'bo.novak@example.com', 'born': datetime.date(2025, 2, 19), 'role': 'guest', 'tags': ['survey', 'parcel', 'report']}]

# %%
book = Notebook()
book.add('a'), book.add('b'), tick(), tick()
#=> (1, 2, 1, 2)

# %%
kept = random.random()
flaky()
#!> TimeoutError: slow

# %% [skip-check]
print('\x1b[1m')
list(map(str, [kept, tick()]))
#>\ "\u001b[1m"
#=> ['0.9507485116206883', '3']

# %%
tick('no')
#!> refused: [too-many-positional-arguments] Too many positional arguments to function `tick`: expected 0, got 1

# %%
tick()
while True:
    pass
#!> TimeoutError: feed time limit exceeded: 500.020207ms > 500ms

# %%
while True:
    tick()
#!> stopped

# %%
from collections import Counter
class Money:
    def __repr__(self):
        return '<money>'
Counter('aab'), Money(), {3, 1}, 1e22, 10**30, b'\x00', 'it\'s', tick(), random.random()
#=> (Counter({'a': 2, 'b': 1}), <money>, {3, 1}, 1e+22, 1000000000000000000000000000000, b'\x00', "it's", 4, 0.2981997041236757)

# %%
del kept
#!> refused: [unresolved-reference] Name `kept` used when not defined

# %%
unfinished()
#!> NotImplementedError: not written yet

# %%
open('/data/sales.csv')
#!> PermissionError: Permission denied: '/data/sales.csv'

# %%
import os
os.getenv('HOME')
#!> RuntimeError: 'os.getenv' is not supported in this environment

# %%
{'a': 1}['b']
#!> KeyError: 'b'
