# /// monty-playground
# format = 1
# ///

# %% [markdown]
# # Living without generators and del
#
# Two things that Monty's parser refuses, and what replaces them.
#
# The parser refuses the whole snippet, even if the function is never called.

# %%
def countdown(n):
    while n:
        yield n
        n -= 1
#!> NotImplementedError: The monty syntax parser does not yet support yield expressions

# %% [markdown]
# Build a list. For an endless sequence, `itertools` is lazy.

# %%
from itertools import count, islice
list(islice(count(10, 5), 3))
#=> [10, 15, 20]

# %% [markdown]
# `del` is refused too; `pop` does its work.

# %%
stock = {'tea': 1, 'jam': 0}
del stock['jam']
#!> NotImplementedError: The monty syntax parser does not yet support the 'del' statement

# %%
stock = {'tea': 1, 'jam': 0}
stock.pop('jam')
stock
#=> {'tea': 1}

# %% [markdown]
# A generator expression is accepted, but it is really a list: it is computed at once, and `next` does not take
# it.

# %%
(n * n for n in range(4))
#=> [0, 1, 4, 9]

# %% Exercise: rewrite a generator
def evens(limit: int):
    for n in range(0, limit, 2):
        yield n

assert list(evens(7)) == [0, 2, 4, 6]
#!> NotImplementedError: The monty syntax parser does not yet support yield expressions
