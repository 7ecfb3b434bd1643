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
invoices = await list_invoices(customer='bo')
[each['id'] for each in invoices if each['total'] > 100]
#!> refused: [unsupported-operator] Operator `>` is not supported between objects of type `str` and `Literal[100]`
