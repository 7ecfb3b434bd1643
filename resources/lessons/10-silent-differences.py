# /// monty-playground
# format = 1
# ///

# %% [markdown]
# # Silent differences
#
# Code that passes the check, runs, and gives another answer than CPython.
#
# `__bool__` is never called. CPython says `False` here.

# %%
class Empty:
    def __bool__(self):
        return False

bool(Empty())
#=> True

# %% [markdown]
# Nor is `__setattr__`, so a guard written there guards nothing.

# %%
class Frozen:
    def __setattr__(self, name, value):
        raise AttributeError(name)

frozen = Frozen()
frozen.x = 1
'no error'
#=> 'no error'

# %% [markdown]
# A generator expression is a list, so it is never used up. CPython's second sum is 0.

# %%
squares = (n * n for n in range(4))
sum(squares), sum(squares)
#=> (14, 14)

# %% Exercise: ask in so many words
class Basket:
    def __init__(self):
        self.items = []

    def __bool__(self):
        return len(self.items) > 0

basket = Basket()
message = 'full' if basket else 'empty'
assert message == 'empty'
#!> AssertionError: assert 'full' == 'empty'
