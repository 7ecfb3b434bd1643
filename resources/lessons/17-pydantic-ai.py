# /// monty-playground
# format = 2
# profile = "pydantic-ai"
# ///

# %% [stubs]
from dataclasses import dataclass
from datetime import date

@dataclass
class Order:
    id: int
    placed: date
    total: float

async def get_order(id: int) -> Order:
    if id > 3:
        raise LookupError(f'no order {id}')
    return Order(id, date(2025, 3, id), id * 12.5)

async def open_orders() -> list[int]:
    return [1, 2, 3]

# %% [markdown]
# # Writing for pydantic-ai
#
# The rules of `run_code` in pydantic-ai's Code Mode.
#
# Each tool is an `async` function that takes keywords only. Variables last from one snippet to the next. Open **Reply
# to the model** below a cell to read exactly what the model would be sent.
#
# A result arrives as JSON data. The tool returns a dataclass with a date in it, and the snippet gets a dict with
# text.

# %%
await get_order(id=1)
#-> get_order(id=1) => Order(id=1, placed=datetime.date(2025, 3, 1), total=12.5)
#=> {'id': 1, 'placed': '2025-03-01', 'total': 12.5}

# %% [markdown]
# Only the first snippet of a session is type-checked. After that a mistake is found when it runs, and the model is
# asked to try again.

# %%
await get_order(1)
#!> TypeError: get_order() does not accept positional arguments; use keyword arguments

# %% [markdown]
# This host gives the sandbox no clock and no randomness, so that a run can be replayed. A tool must supply them.

# %%
from datetime import date
date.today()
#!> RuntimeError: 'date.today' is not supported in this environment

# %% [markdown] Exercise: keywords and dicts
# Make `total_of` give an order's total.
#
# Hint: Pass `id=id`.
#
# Hint: The order is a dict: `['total']`.
#
# Check:
#     assert await total_of(2) == 25.0
#     assert await total_of(3) == 37.5
#
# Solution:
#     async def total_of(id: int) -> float:
#         return (await get_order(id=id))['total']

# %% Exercise: keywords and dicts
async def total_of(id: int) -> float:
    return (await get_order(id)).total

await total_of(1)
#!> TypeError: get_order() does not accept positional arguments; use keyword arguments

# %% [markdown] Exercise: no clock, and dates as text
# Make `age_of` give an order's age in days. The caller knows today's date, and passes it as ISO text.
#
# Hint: Read both dates with `date.fromisoformat`.
#
# Check:
#     assert await age_of(1, '2025-03-11') == 10
#     assert await age_of(3, '2025-04-03') == 31
#
# Solution:
#     from datetime import date
#
#     async def age_of(id: int, today: str) -> int:
#         order = await get_order(id=id)
#         return (date.fromisoformat(today) - date.fromisoformat(order['placed'])).days

# %% Exercise: no clock, and dates as text
from datetime import date

async def age_of(id: int, today: str) -> int:
    order = await get_order(id=id)
    return (date.today() - order['placed']).days

# %% [markdown] Exercise: many calls, a small reply
# Code Mode exists so that the model need not read every result. Write `overview`: for the ids that it is given,
# `{'total': …, 'missing': [...]}` has the sum of the orders that exist and the ids of those that do not.
#
# Hint: A tool's exception arrives as the nearest builtin one. Here that is `LookupError`.
#
# Check:
#     assert await overview([1, 7, 3, 9]) == {'total': 50.0, 'missing': [7, 9]}
#     assert await overview([2]) == {'total': 25.0, 'missing': []}
#
# Solution:
#     async def overview(ids: list[int]) -> dict:
#         total, missing = 0, []
#         for id in ids:
#             try:
#                 total += (await get_order(id=id))['total']
#             except LookupError:
#                 missing.append(id)
#         return {'total': total, 'missing': missing}

# %% Exercise: many calls, a small reply
async def overview(ids: list[int]) -> dict:
    return {'total': 0, 'missing': []}
