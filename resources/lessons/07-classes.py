# /// monty-playground
# format = 2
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

# %% [markdown]
# ## Inheritance
#
# A class can extend your own classes, even several. There is no `super()`, so name the base and pass it `self`.

# %%
class Animal:
    def __init__(self, name: str):
        self.name = name

class Dog(Animal):
    def __init__(self, name: str, tricks: int):
        Animal.__init__(self, name)
        self.tricks = tricks

rex = Dog('Rex', 3)
rex.name, isinstance(rex, Animal)
#=> ('Rex', True)

# %% [markdown]
# ## match
#
# `match` works in full: on values, sequences, dicts and classes.

# %%
def describe(shape) -> str:
    match shape:
        case Point(x=0, y=0):
            return 'the origin'
        case [first, *rest]:
            return f'{describe(first)} and {len(rest)} more'
        case _:
            return 'something else'

describe([Point(0, 0), 1, 2])
#=> 'the origin and 2 more'

# %% [markdown] Exercise: do without a property
# Make `area` a method, so that it follows `side` when that changes.
#
# Hint: Remove the decorator. Callers then write `square.area()`.
#
# Check:
#     square = Square(3)
#     assert square.area() == 9
#     square.side = 5
#     assert square.area() == 25
#
# Solution:
#     class Square:
#         def __init__(self, side: int):
#             self.side = side
#
#         def area(self) -> int:
#             return self.side**2

# %% Exercise: do without a property
class Square:
    def __init__(self, side: int):
        self.side = side

    @property
    def area(self) -> int:
        return self.side**2
#!> NotImplementedError: The monty syntax parser does not yet support method decorators (classmethod/staticmethod/property)

# %% [markdown] Exercise: do without super
# Get `Savings` to run. It adds one for every ten that are paid in.
#
# Hint: Write `Account.pay_in(self, …)`.
#
# Check:
#     savings = Savings()
#     savings.pay_in(50)
#     assert savings.balance == 55
#     assert isinstance(savings, Account)
#
# Solution:
#     class Account:
#         def __init__(self):
#             self.balance = 0
#
#         def pay_in(self, amount: int) -> None:
#             self.balance += amount
#
#     class Savings(Account):
#         def pay_in(self, amount: int) -> None:
#             Account.pay_in(self, amount + amount // 10)

# %% Exercise: do without super
class Account:
    def __init__(self):
        self.balance = 0

    def pay_in(self, amount: int) -> None:
        self.balance += amount

class Savings(Account):
    def pay_in(self, amount: int) -> None:
        super().pay_in(amount + amount // 10)
#!> refused: [unresolved-reference] Name `super` used when not defined

# %% [markdown] Exercise: evaluate a formula
# A tool gives formulas as nested data: a number, `{'sum': [...]}` or `{'times': [a, b]}`. Finish `evaluate` with
# `match`. For anything else it raises `ValueError`.
#
# Hint: `case {'sum': parts}:` matches a dict that has that key.
#
# Hint: Call `evaluate` on each part.
#
# Check:
#     assert evaluate({'sum': [1, {'times': [2, {'sum': [3, 4]}]}]}) == 15
#     assert evaluate({'sum': []}) == 0
#     try:
#         evaluate({'minus': 1})
#         assert False, 'An unknown formula should raise ValueError.'
#     except ValueError:
#         pass
#
# Solution:
#     def evaluate(formula) -> int:
#         match formula:
#             case int():
#                 return formula
#             case {'sum': parts}:
#                 return sum(evaluate(part) for part in parts)
#             case {'times': [a, b]}:
#                 return evaluate(a) * evaluate(b)
#         raise ValueError(f'not a formula: {formula}')

# %% Exercise: evaluate a formula
def evaluate(formula) -> int:
    match formula:
        case int():
            return formula
    return 0
