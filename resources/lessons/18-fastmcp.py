# /// monty-playground
# format = 2
# profile = "fastmcp"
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
# # Writing for FastMCP
#
# The rules of `execute` in FastMCP's Code Mode.
#
# The tools are the same as in the last lesson, and the rules are not.
#
# | | pydantic-ai | FastMCP |
# | --- | --- | --- |
# | A call | `await get_order(id=1)` | `await call_tool('get_order', {'id': 1})` |
# | Variables | Last | Go with the snippet |
# | A list or a number from a tool | As it is | Inside `{'result': …}` |
# | A tool's error | The nearest builtin exception | `Exception` |
# | `print` | Reaches the model | Does not |

# %%
await call_tool('open_orders', {})
#-> open_orders() => [1, 2, 3]
#=> {'result': [1, 2, 3]}

# %% [markdown]
# Look at the reply to this one. The model learns nothing of what was printed.

# %%
order = await call_tool('get_order', {'id': 2})
print(order['total'])
#-> get_order(id=2) => Order(id=2, placed=datetime.date(2025, 3, 2), total=25.0)
#> 25.0

# %% [markdown] Exercise: unwrap the result
# Make `count_open` give the number of open orders.
#
# Hint: It counts the keys of `{'result': …}`.
#
# Check:
#     assert await count_open() == 3
#
# Solution:
#     async def count_open():
#         return len((await call_tool('open_orders', {}))['result'])

# %% Exercise: unwrap the result
async def count_open():
    return len(await call_tool('open_orders', {}))

await count_open()
#-> open_orders() => [1, 2, 3]
#=> 1

# %% [markdown] Exercise: catch what really comes
# Make `totals` give each order's total by its id, with `None` for one that does not exist.
#
# Hint: Whatever the tool raised, the snippet gets a plain `Exception`.
#
# Check:
#     assert await totals([2, 8, 3]) == {2: 25.0, 8: None, 3: 37.5}
#     assert await totals([9]) == {9: None}
#
# Solution:
#     async def totals(ids):
#         found = {}
#         for id in ids:
#             try:
#                 found[id] = (await call_tool('get_order', {'id': id}))['total']
#             except Exception:
#                 found[id] = None
#         return found

# %% Exercise: catch what really comes
async def totals(ids):
    found = {}
    for id in ids:
        try:
            found[id] = (await call_tool('get_order', {'id': id}))['total']
        except LookupError:
            found[id] = None
    return found

await totals([1, 8])
#-> get_order(id=1) => Order(id=1, placed=datetime.date(2025, 3, 1), total=12.5)
#-> get_order(id=8) !> LookupError('no order 8')
#!> Exception: call_tool('get_order') failed: Error calling tool 'get_order': no order 8
