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
found = await list_invoices(customer='eli')
#-> list_invoices(customer='eli') => [{'id': 1, 'total': '19.99'}, {'id': 2, 'total': '120.50'}]

# %%
round(found[0]['total'] * 1.2 + 5, 2)
#!> TypeError: can't multiply sequence by non-int of type 'float'
