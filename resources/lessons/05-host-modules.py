# /// monty-playground
# format = 1
# ///

# %% [module tools]
VERSION: str = '2'

# %% [module tools.mail]
_sent = []

def send(*, to: str, body: str) -> int:
    _sent.append(to)
    return len(_sent)

# %% [markdown]
# # Host modules
#
# Grouping a host's functions behind an import.
#
# Each tab in the stubs panel after the first is a module. Unlike global stubs, its names must be imported.

# %%
send(to='ada@example.com', body='Hello')
#!> refused: [unresolved-reference] Name `send` used when not defined

# %%
import tools.mail
tools.VERSION, tools.mail.send(to='ada@example.com', body='Hello')
#=> ('2', 1)

# %% [markdown]
# The host keeps its own state, which the snippet cannot see. A host module cannot replace one that the sandbox
# has, such as `json`.

# %%
tools.mail.send(to='alan@example.com', body='Hello')
#=> 2

# %% Exercise: import from a host module
number = send(to='grace@example.com', body='Hello')
assert number >= 1
#!> refused: [unresolved-reference] Name `send` used when not defined
