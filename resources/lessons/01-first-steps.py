# /// monty-playground
# format = 1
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
# An exercise fails as given. Edit it until it runs, and leave its `assert` lines in.

# %% Exercise: the dearest item
dearest = ''  # Find it in `prices`.
assert dearest == 'scone'
#!> AssertionError: assert '' == 'scone'
