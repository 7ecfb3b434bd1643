# /// monty-playground
# format = 1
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
#=> 43.0

# %% [markdown]
# A stub with `...` for a body gets a generated value of its type.

# %%
get_user(7)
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
#=> 'femi.costa@example.com'

# %% Exercise: survive a failing call
readings = {}
for city in ['Oslo', 'Atlantis', 'Lima']:
    readings[city] = get_temperature(city)
assert sorted(readings) == ['Lima', 'Oslo']
#!> KeyError: 'Atlantis'
