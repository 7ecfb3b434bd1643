# /// monty-playground
# format = 1
# ///

# %% [stubs]
import asyncio

async def fetch(page: int) -> str:
    await asyncio.sleep(0.1)
    if page > 3:
        raise ValueError('no such page')
    return f'page {page}'

# %% [markdown]
# # Async and gather
#
# Awaiting the host, and waiting for several calls at once.
#
# `await` works at the top level, with no `asyncio.run`.

# %%
await fetch(1)
#=> 'page 1'

# %% [markdown]
# Gathered calls overlap: these three take as long as one.

# %%
import asyncio
await asyncio.gather(fetch(1), fetch(2), fetch(3))
#=> ['page 1', 'page 2', 'page 3']

# %% [markdown]
# One failure fails the whole `gather`, and `return_exceptions` is not there to help.

# %%
await asyncio.gather(fetch(1), fetch(9), return_exceptions=True)
#!> NotImplementedError: gather() does not yet support keyword arguments

# %% Exercise: keep the pages that load
async def attempt(page: int) -> str | None:
    return await fetch(page)

pages = await asyncio.gather(attempt(1), attempt(9))
assert list(pages) == ['page 1', None]
#!> ValueError: no such page
