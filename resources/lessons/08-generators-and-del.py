# /// monty-playground
# format = 2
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

# %% [markdown]
# A class with `__iter__` and `__next__` is as lazy as a generator. Use one where the items never end, or cost a host
# call each.

# %%
class Doubling:
    def __init__(self):
        self.n = 1

    def __iter__(self):
        return self

    def __next__(self) -> int:
        self.n *= 2
        return self.n

list(islice(Doubling(), 4))
#=> [2, 4, 8, 16]

# %% [markdown] Exercise: rewrite a generator
# Get `evens` to run.
#
# Hint: Append to a list where it yields, and return the list.
#
# Check:
#     assert list(evens(7)) == [0, 2, 4, 6]
#     assert list(evens(0)) == []
#
# Solution:
#     def evens(limit: int):
#         return list(range(0, limit, 2))

# %% Exercise: rewrite a generator
def evens(limit: int):
    for n in range(0, limit, 2):
        yield n
#!> NotImplementedError: The monty syntax parser does not yet support yield expressions

# %% [markdown] Exercise: do without del
# Make `drop_empty` remove, from the very dict that it is given, the items whose count is 0.
#
# Hint: `stock.pop(item)`
#
# Check:
#     shelf = {'tea': 0, 'jam': 2, 'bun': 0}
#     drop_empty(shelf)
#     assert shelf == {'jam': 2}
#     shelf = {'tea': 1}
#     drop_empty(shelf)
#     assert shelf == {'tea': 1}
#
# Solution:
#     def drop_empty(stock: dict[str, int]) -> None:
#         for item in list(stock):
#             if stock[item] == 0:
#                 stock.pop(item)

# %% Exercise: do without del
def drop_empty(stock: dict[str, int]) -> None:
    for item in list(stock):
        if stock[item] == 0:
            del stock[item]
#!> NotImplementedError: The monty syntax parser does not yet support the 'del' statement

# %% [markdown] Exercise: pages on demand
# `pages(fetch)` gives `fetch(1)`, `fetch(2)` and so on, up to the first page that is empty. Each fetch is costly, so
# none may happen before its page is asked for.
#
# Hint: A list would fetch them all. Write a class like `Doubling`, and have `pages` return one.
#
# Hint: `__next__` ends the items with `raise StopIteration`.
#
# Check:
#     asked = []
#     def fetch(number):
#         asked.append(number)
#         return [number] if number < 4 else []
#     assert next(iter(pages(fetch))) == [1]
#     assert asked == [1]
#     assert list(pages(fetch)) == [[1], [2], [3]]
#
# Solution:
#     class Pages:
#         def __init__(self, fetch):
#             self.fetch = fetch
#             self.number = 0
#
#         def __iter__(self):
#             return self
#
#         def __next__(self):
#             self.number += 1
#             page = self.fetch(self.number)
#             if not page:
#                 raise StopIteration
#             return page
#
#     def pages(fetch):
#         return Pages(fetch)

# %% Exercise: pages on demand
def pages(fetch):
    number = 1
    while page := fetch(number):
        yield page
        number += 1
#!> NotImplementedError: The monty syntax parser does not yet support yield expressions
