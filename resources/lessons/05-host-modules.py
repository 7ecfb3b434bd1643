# /// monty-playground
# format = 2
# ///

# %% [module tools]
VERSION: str = '2'

# %% [module tools.mail]
_sent = []

def send(*, to: str, body: str) -> int:
    _sent.append(to)
    return len(_sent)

def sent_to() -> list[str]:
    return _sent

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
#-> tools.mail.send(to='ada@example.com', body='Hello') => 1
#=> ('2', 1)

# %% [markdown]
# The host keeps its own state, which the snippet cannot see. A host module cannot replace one that the sandbox
# has, such as `json`.

# %%
tools.mail.send(to='alan@example.com', body='Hello')
#-> tools.mail.send(to='alan@example.com', body='Hello') => 2
#=> 2

# %% [markdown]
# What crosses between the host and the sandbox is a copy. Changing a list that the host gave you changes nothing
# there.

# %%
tools.mail.sent_to().clear()
tools.mail.sent_to()
#-> tools.mail.sent_to() => ['ada@example.com', 'alan@example.com']
#-> tools.mail.sent_to() => ['ada@example.com', 'alan@example.com']
#=> ['ada@example.com', 'alan@example.com']

# %% [markdown] Exercise: import from a host module
# Get `greet` to run.
#
# Hint: `from tools.mail import send`
#
# Check:
#     import tools.mail
#     greet('grace@example.com')
#     assert tools.mail.sent_to()[-1] == 'grace@example.com'
#
# Solution:
#     from tools.mail import send
#
#     def greet(address: str) -> int:
#         return send(to=address, body='Hello')

# %% Exercise: import from a host module
def greet(address: str) -> int:
    return send(to=address, body='Hello')
#!> refused: [unresolved-reference] Name `send` used when not defined

# %% [markdown] Exercise: never mail twice
# A mail cannot be taken back, and a snippet may be run again. Make `announce` mail only those who have had no mail
# yet, each once, and give their addresses.
#
# Hint: `tools.mail.sent_to()` says who has had one.
#
# Hint: An address may also be in the list twice.
#
# Check:
#     import tools.mail
#     tools.mail.send(to='a@example.com', body='Hello')
#     assert announce(['a@example.com', 'b@example.com', 'b@example.com']) == ['b@example.com']
#     assert announce(['b@example.com']) == []
#     assert tools.mail.sent_to().count('b@example.com') == 1
#
# Solution:
#     import tools.mail
#
#     def announce(addresses: list[str]) -> list[str]:
#         mailed = tools.mail.sent_to()
#         fresh = [address for address in dict.fromkeys(addresses) if address not in mailed]
#         for address in fresh:
#             tools.mail.send(to=address, body='News')
#         return fresh

# %% Exercise: never mail twice
import tools.mail

def announce(addresses: list[str]) -> list[str]:
    for address in addresses:
        tools.mail.send(to=address, body='News')
    return addresses
