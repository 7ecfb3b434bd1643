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
await list_invoices(customer='ada', state='paid')
#!> refused: [unknown-argument] Argument `state` does not match any known parameter of function `list_invoices`
