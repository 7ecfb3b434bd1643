# /// monty-playground
# format = 2
# ///

# %% [markdown]
# # How a session accumulates
#
# The interpreter and the checker each remember, and not the same things.
#
# The interpreter keeps every name that was bound, even by a snippet that then raised.

# %%
stock = 12
stock / int('0')
#!> ZeroDivisionError: division by zero

# %% [markdown]
# The checker keeps only snippets that passed and completed, so it has never heard of `stock`.

# %%
stock + 1
#!> refused: [unresolved-reference] Name `stock` used when not defined

# %% [skip-check]
stock + 1
#=> 13

# %% [markdown]
# It reads earlier snippets through a star import, which skips names that start with an underscore. The Context
# panel marks each such name, and Checker's view shows the text that ty reads.

# %%
_rate = 0.2

# %%
_rate
#!> refused: [unresolved-reference] Name `_rate` used when not defined

# %% [markdown]
# ## Changing the past
#
# Point at a snippet to see what you can do with it. **Edit** runs it again, and replays the snippets below it.
# **Rewind** takes the session back to just after it, and **Branch** does that in a new tab. A real host has none of
# these: there, what a failed snippet did stays done.

# %%
basket = ['tea']

# %%
basket.append('jam')
basket.append(basket[5])
#!> IndexError: list index out of range

# %%
basket
#=> ['tea', 'jam']

# %% [markdown] Exercise: tell the checker again
# The interpreter has `stock`, and the checker has not. Bind it to 12 again here, so that `left` is accepted.
#
# Hint: Put `stock = 12` above the function.
#
# Check:
#     assert left(2) == 10
#     stock = 50
#     assert left(5) == 45
#
# Solution:
#     stock = 12
#
#     def left(sold: int) -> int:
#         return stock - sold

# %% Exercise: tell the checker again
def left(sold: int) -> int:
    return stock - sold
#!> refused: [unresolved-reference] Name `stock` used when not defined

# %% [markdown] Exercise: all or nothing
# An agent that meets an error usually sends the same code again, so a step that fails half way does its first half
# twice. Make `restock` change `shelf` only if every count in the delivery can be read.
#
# Hint: Do all that can fail first, and only then change anything.
#
# Hint: Convert the whole delivery with a dict comprehension before the loop.
#
# Check:
#     shelf = {'tea': 1}
#     try:
#         restock(shelf, {'tea': '2', 'jam': 'some'})
#     except ValueError:
#         pass
#     assert shelf == {'tea': 1}
#     restock(shelf, {'tea': '2', 'jam': '4'})
#     assert shelf == {'tea': 3, 'jam': 4}
#
# Solution:
#     def restock(shelf: dict[str, int], delivery: dict[str, str]) -> None:
#         counts = {item: int(count) for item, count in delivery.items()}
#         for item, count in counts.items():
#             shelf[item] = shelf.get(item, 0) + count

# %% Exercise: all or nothing
def restock(shelf: dict[str, int], delivery: dict[str, str]) -> None:
    for item, count in delivery.items():
        shelf[item] = shelf.get(item, 0) + int(count)
