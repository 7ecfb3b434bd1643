# /// monty-playground
# format = 2
# ///

# %% [markdown]
# # First steps
#
# Snippets, values, printing and errors.
#
# Monty is a Python interpreter made for code that a model wrote. It has no network or packages, a smaller language,
# and only the files that its host mounts. The results below are recorded: choose **Run All** to get your own, then
# edit any snippet.

# %%
prices = {'tea': 2.5, 'scone': 3.0}
sum(prices.values())
#=> 5.5

# %% [markdown]
# The last expression is the snippet's value, and it is what a host gets back. What you print travels
# separately.

# %%
for name, price in prices.items():
    print(f'{name:<6}{price:>5.2f}')
#> tea    2.50
#> scone  3.00

# %% [markdown]
# An error ends the snippet, not the session.

# %%
prices['jam']
#!> KeyError: 'jam'

# %% [markdown]
# ## Exercises
#
# An exercise fails as it is given. Choose **Try it**, fix the code in the prompt, and run it. You can also write
# your answer as a new snippet. Either way it is then checked on inputs that you have not seen, so it must really
# work.
#
# While you type, the line below the prompt gives a **verdict**: whether the snippet would run. Dimmed text at the end
# of a line is that line's value in a trial run.

# %% [markdown] Exercise: the dearest item
# Make `dearest` give the name of the item that costs most.
#
# Hint: `max` goes through the keys of a dict, and takes a `key=` function to compare them by.
#
# Hint: `key=lambda name: prices[name]` compares the names by their prices.
#
# Check:
#     assert dearest({'tea': 2.5, 'scone': 3.0}) == 'scone'
#     assert dearest({'cake': 9.0, 'jam': 1.0, 'toast': 2.0}) == 'cake'
#
# Solution:
#     def dearest(prices: dict[str, float]) -> str:
#         return max(prices, key=lambda name: prices[name])

# %% Exercise: the dearest item
def dearest(prices: dict[str, float]) -> str:
    return ''

# %% [markdown] Exercise: a price that may be missing
# A host shows an uncaught error to the model and loses the rest of the snippet. Make `cost` count an item that has no
# price as free.
#
# Hint: `prices.get(item, 0)` gives 0 where there is no price.
#
# Check:
#     assert cost(['tea', 'jam', 'tea'], {'tea': 2.5}) == 5.0
#     assert cost([], {}) == 0
#
# Solution:
#     def cost(order: list[str], prices: dict[str, float]) -> float:
#         return sum(prices.get(item, 0) for item in order)

# %% Exercise: a price that may be missing
def cost(order: list[str], prices: dict[str, float]) -> float:
    return sum(prices[item] for item in order)

cost(['tea', 'jam'], {'tea': 2.5})
#!> KeyError: 'jam'

# %% [markdown] Exercise: a receipt
# Write `receipt`. It gives one line for each different item, in the order of first mention, such as `2 x tea 5.00`,
# and last a line such as `total 8.00`.
#
# Hint: `collections.Counter(order)` counts the items and keeps their order.
#
# Hint: `f'{amount:.2f}'` gives two decimal places.
#
# Check:
#     assert receipt(['tea', 'scone', 'tea'], {'tea': 2.5, 'scone': 3.0}) == ['2 x tea 5.00', '1 x scone 3.00', 'total 8.00']
#     assert receipt([], {}) == ['total 0.00']
#
# Solution:
#     from collections import Counter
#
#     def receipt(order: list[str], prices: dict[str, float]) -> list[str]:
#         lines = [f'{count} x {item} {count * prices[item]:.2f}' for item, count in Counter(order).items()]
#         return [*lines, f'total {sum(prices[item] for item in order):.2f}']

# %% Exercise: a receipt
def receipt(order: list[str], prices: dict[str, float]) -> list[str]:
    return []
