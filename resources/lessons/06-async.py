# /// monty-playground
# format = 2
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
#-> fetch(1) => 'page 1'
#=> 'page 1'

# %% [markdown]
# Gathered calls overlap: these three take as long as one.

# %%
import asyncio
await asyncio.gather(fetch(1), fetch(2), fetch(3))
#-> fetch(1) => 'page 1'
#-> fetch(2) => 'page 2'
#-> fetch(3) => 'page 3'
#=> ['page 1', 'page 2', 'page 3']

# %% [markdown]
# One failure fails the whole `gather`, and `return_exceptions` is not there to help.

# %%
await asyncio.gather(fetch(1), fetch(9), return_exceptions=True)
#-> fetch(1) => 'page 1'
#-> fetch(9) !> ValueError('no such page')
#!> NotImplementedError: gather() does not yet support keyword arguments

# %% [markdown]
# Without `await`, a call gives something to wait for and not its result. The verdict warns of that, and offers to add
# it.

# %% [markdown] Exercise: add the await
# Make `shout` give the page in capitals.
#
# Hint: `await` binds less tightly than `.upper()`, so it needs brackets.
#
# Check:
#     assert await shout(2) == 'PAGE 2'
#     assert await shout(3) == 'PAGE 3'
#
# Solution:
#     async def shout(page: int) -> str:
#         return (await fetch(page)).upper()

# %% Exercise: add the await
async def shout(page: int) -> str:
    return fetch(page).upper()
#!> refused: [unresolved-attribute] Object of type `CoroutineType[Any, Any, str]` has no attribute `upper`

# %% [markdown] Exercise: keep the pages that load
# Make `load` fetch all the pages at once, with `None` in the place of one that fails.
#
# Hint: Write a small `async def` that awaits one fetch inside `try`.
#
# Hint: Gather calls to that function.
#
# Check:
#     assert await load([1, 9, 3]) == ['page 1', None, 'page 3']
#     assert await load([7]) == [None]
#
# Solution:
#     import asyncio
#
#     async def attempt(page: int) -> str | None:
#         try:
#             return await fetch(page)
#         except ValueError:
#             return None
#
#     async def load(pages: list[int]) -> list[str | None]:
#         return list(await asyncio.gather(*[attempt(page) for page in pages]))

# %% Exercise: keep the pages that load
import asyncio

async def load(pages: list[int]) -> list[str | None]:
    return list(await asyncio.gather(*[fetch(page) for page in pages]))

await load([1, 9])
#-> fetch(1) => 'page 1'
#-> fetch(9) !> ValueError('no such page')
#!> ValueError: no such page

# %% [markdown] Exercise: a few at a time
# A service may allow only so many calls at once, and Monty has no `Semaphore`. Make `in_batches` await `work` for
# every item, with at most `size` going at a time.
#
# Hint: Gather one slice of the items at a time.
#
# Hint: `range(0, len(items), size)` gives the start of each slice.
#
# Check:
#     import asyncio
#     going, at_once = [], []
#     async def work(n):
#         going.append(n)
#         at_once.append(len(going))
#         await asyncio.sleep(0.01)
#         going.remove(n)
#         return n * 10
#     assert await in_batches(work, [1, 2, 3, 4, 5], 2) == [10, 20, 30, 40, 50]
#     assert max(at_once) == 2
#
# Solution:
#     import asyncio
#
#     async def in_batches(work, items: list[int], size: int) -> list:
#         results = []
#         for start in range(0, len(items), size):
#             results += await asyncio.gather(*[work(item) for item in items[start : start + size]])
#         return results

# %% Exercise: a few at a time
import asyncio

async def in_batches(work, items: list[int], size: int) -> list:
    return list(await asyncio.gather(*[work(item) for item in items]))
