# /// monty-playground
# format = 1
# ///

# %% [markdown]
# # Classes and dataclasses
#
# What a class may have, and what to write in place of the rest.
#
# Plain classes and dataclasses work.

# %%
from dataclasses import dataclass

@dataclass
class Point:
    x: int
    y: int

    def moved(self, by: int) -> 'Point':
        return Point(self.x + by, self.y + by)

Point(1, 2).moved(3)
#=> Point(x=4, y=5)

# %% [markdown]
# A method cannot have a decorator, so there is no `@property` or `@staticmethod`.

# %%
class Circle:
    @staticmethod
    def unit():
        return Circle()
#!> refused: [unresolved-reference] Name `staticmethod` used when not defined

# %% [markdown]
# Nor can a class extend a builtin, which rules out exceptions of your own.

# %%
class OutOfStock(Exception):
    pass
#!> TypeError: Monty does not support subclassing 'Exception': classes can only inherit from classes defined in Python and object

# %% Exercise: do without a property
class Square:
    def __init__(self, side: int):
        self.side = side

    @property
    def area(self) -> int:
        return self.side**2

size = Square(3).area
assert size == 9
#!> NotImplementedError: The monty syntax parser does not yet support method decorators (classmethod/staticmethod/property)
