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
len(await list_invoices(customer='bo'))
#-> list_invoices(customer='bo') => [{'id': 1, 'total': '19.99'}, {'id': 2, 'total': '120.50'}]
#=> 2
