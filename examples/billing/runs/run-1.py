# /// monty-playground
# format = 2
# profile = "pydantic-ai"
# answers = "recorded"
# ///

# %% [stubs]
import asyncio
from typing import Any, TypedDict, NotRequired, Literal

class Invoice(TypedDict):
    id: int
    total: str

async def list_invoices(*, customer: str, status: str = 'open') -> list[Invoice]:
    """A customer's invoices."""
    raise NotImplementedError()

# %%
rows = await list_invoices(customer='ada')
#-> list_invoices(customer='ada') => [{'id': 1, 'total': '19.99'}, {'id': 2, 'total': '120.50'}]

# %%
owed = 0
for row in rows:
    owed += row['total']
owed
#!> TypeError: unsupported operand type(s) for +=: 'int' and 'str'
