# /// monty-playground
# format = 2
# ///

# %% [stubs]
from typing import TypedDict

class User(TypedDict):
    name: str
    email: str

def get_temperature(city: str) -> float:
    if city == 'Atlantis':
        raise KeyError(city)
    return 21.5

def get_user(id: int) -> User: ...

# %% [markdown]
# # Host functions
#
# The sandbox's only way out, and the stubs that describe it.
#
# When a snippet calls a name that it never defined, Monty pauses and asks its host. Here the Host stubs panel
# is the host: a stub's body answers the call.

# %%
get_temperature('London') * 2
#-> get_temperature('London') => 21.5
#=> 43.0

# %% [markdown]
# A stub with `...` for a body gets a generated value of its type.

# %%
get_user(7)
#-> get_user(7) => {'name': 'Bo Abara', 'email': 'hiro.costa@example.com'}
#=> {'name': 'Bo Abara', 'email': 'hiro.costa@example.com'}

# %% [markdown]
# The checker reads the same stubs.

# %%
get_temperature(51.5)
#!> refused: [invalid-argument-type] Argument to function `get_temperature` is incorrect: Expected `str`, found `float*`

# %% [markdown]
# A stub's types are for annotations. Monty never evaluates those, so the host need not supply `User`.

# %%
user: User = get_user(8)
user['email']
#-> get_user(8) => {'name': 'Dev Dunn', 'email': 'femi.costa@example.com'}
#=> 'femi.costa@example.com'

# %% [markdown]
# A host's exception arrives as the nearest builtin one, and can be caught. Each call pauses the sandbox, and a host
# usually allows a session only 1,000 such pauses, so do not ask twice for what you have. Open **Host calls** to see
# every call with its answer.

# %% [markdown] Exercise: survive a failing call
# Make `readings` leave out a city that the host does not know.
#
# Hint: A comprehension cannot catch an exception. Use a loop.
#
# Hint: Put the call in `try`, and catch `KeyError`.
#
# Check:
#     assert readings(['Oslo', 'Atlantis', 'Lima']) == {'Oslo': 21.5, 'Lima': 21.5}
#     assert readings(['Atlantis']) == {}
#
# Solution:
#     def readings(cities: list[str]) -> dict[str, float]:
#         found = {}
#         for city in cities:
#             try:
#                 found[city] = get_temperature(city)
#             except KeyError:
#                 pass
#         return found

# %% Exercise: survive a failing call
def readings(cities: list[str]) -> dict[str, float]:
    return {city: get_temperature(city) for city in cities}

readings(['Oslo', 'Atlantis'])
#-> get_temperature('Oslo') => 21.5
#-> get_temperature('Atlantis') !> KeyError('Atlantis')
#!> KeyError: 'Atlantis'

# %% [markdown] Exercise: sort by what the host says
# Monty cannot pause for the host inside a sort's `key` function. Make `by_name` give the ids in the order of their
# users' names.
#
# Hint: Ask the host first, and keep the names in a dict.
#
# Check:
#     ids = [4, 1, 3, 2, 5]
#     assert by_name(ids) == [n for _, n in sorted([(get_user(n)['name'], n) for n in ids])]
#
# Solution:
#     def by_name(ids: list[int]) -> list[int]:
#         names = {id: get_user(id)['name'] for id in ids}
#         return sorted(ids, key=lambda id: names[id])

# %% Exercise: sort by what the host says
def by_name(ids: list[int]) -> list[int]:
    return sorted(ids, key=lambda id: get_user(id)['name'])

by_name([1, 2])
#!> NotImplementedError: external function 'get_user' cannot suspend in this synchronous context

# %% [markdown] Exercise: ask only once
# Make `once_each` give `look_up(key)` for every key, and call `look_up` only once for a key that comes several times.
#
# Hint: Keep the answers in a dict.
#
# Hint: `dict.fromkeys(keys)` has each key once, in order.
#
# Check:
#     asked = []
#     answers = once_each(['a', 'b', 'a'], lambda key: asked.append(key) or key.upper())
#     assert answers == ['A', 'B', 'A']
#     assert asked == ['a', 'b']
#
# Solution:
#     def once_each(keys: list[str], look_up) -> list:
#         answers = {key: look_up(key) for key in dict.fromkeys(keys)}
#         return [answers[key] for key in keys]

# %% Exercise: ask only once
def once_each(keys: list[str], look_up) -> list:
    return [look_up(key) for key in keys]
