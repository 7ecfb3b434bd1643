# /// monty-playground
# format = 2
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

# %% [markdown]
# The worst kind is a gap that your own `except` hides. Here `re.sub` cannot take a function, and the program goes on
# as if there had been nothing to change.
#
# Turn on **Compare with CPython** in the status bar, and run this lesson again: each cell then shows what CPython
# gives.

# %%
import re

def masked(text: str) -> str:
    try:
        return re.sub(r'\d', lambda match: '*', text)
    except Exception:
        return text

masked('card 1234')
#=> 'card 1234'

# %% [markdown] Exercise: ask in so many words
# Make `state` tell an empty basket from a full one.
#
# Hint: Test `basket.items`, which is a list.
#
# Check:
#     basket = Basket()
#     assert state(basket) == 'empty'
#     basket.items.append('tea')
#     assert state(basket) == 'full'
#
# Solution:
#     class Basket:
#         def __init__(self):
#             self.items = []
#
#     def state(basket: Basket) -> str:
#         return 'full' if basket.items else 'empty'

# %% Exercise: ask in so many words
class Basket:
    def __init__(self):
        self.items = []

    def __bool__(self):
        return len(self.items) > 0

def state(basket: Basket) -> str:
    return 'full' if basket else 'empty'

# %% [markdown] Exercise: stop at the first
# In CPython `any` stops at the first true item. Here every server is tried. Make `reached` stop at the first that
# answers.
#
# Hint: Use a `for` loop with `return`.
#
# Check:
#     tried = []
#     assert reached(['a', 'b', 'c'], lambda name: tried.append(name) or name == 'b') == True
#     assert tried == ['a', 'b']
#     assert reached(['a'], lambda name: False) == False
#
# Solution:
#     def reached(servers: list[str], ping) -> bool:
#         for server in servers:
#             if ping(server):
#                 return True
#         return False

# %% Exercise: stop at the first
def reached(servers: list[str], ping) -> bool:
    return any(ping(server) for server in servers)

# %% [markdown] Exercise: inherit the fields
# In CPython `Parcel('tea', 3)` has a name and a weight. Make it so here, and keep `Parcel` an `Item`.
#
# Hint: A Monty dataclass has only the fields that it declares itself.
#
# Hint: Repeat `name` above `weight`.
#
# Check:
#     assert repr(Parcel('tea', 3)) == "Parcel(name='tea', weight=3)"
#     assert isinstance(Parcel(), Item)
#
# Solution:
#     from dataclasses import dataclass
#
#     @dataclass
#     class Item:
#         name: str = ''
#
#     @dataclass
#     class Parcel(Item):
#         name: str = ''
#         weight: int = 0

# %% Exercise: inherit the fields
from dataclasses import dataclass

@dataclass
class Item:
    name: str = ''

@dataclass
class Parcel(Item):
    weight: int = 0
