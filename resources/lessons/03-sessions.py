# /// monty-playground
# format = 1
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

# %% Exercise: tell the checker again
# Bind `stock` to 12 here, so that the checker knows it.
assert stock * 2 == 24
#!> refused: [unresolved-reference] Name `stock` used when not defined
