# /// monty-playground
# format = 1
# profile = "code-mode"
# ///

# %% [stubs]
def search(query: str) -> list[str]:
    return [f'{query}-1', f'{query}-2']

_priced = []

def priced() -> list[str]:
    return _priced

def price(item: str) -> int:
    _priced.append(item)
    if not item.startswith('tea'):
        raise KeyError(item)
    return len(item)

# %% [markdown]
# # Writing for python_repl and Code Mode
#
# The rules that a snippet meets inside an agent.
#
# Under both profiles each snippet gets a fresh sandbox, and the model reads only the reply. `python_repl` has
# no host functions, no type check, 2 s and 32 MiB; the toolbar switches to it. This session is in Code Mode, where
# the stubs are tools behind one function.

# %%
found = await call_tool('search', {'query': 'tea'})
found
#=> {'ok': True, 'output': ['tea-1', 'tea-2'], 'error': None, 'truncated': False}

# %% [markdown]
# Nothing is left of that program.

# %%
found
#!> refused: [unresolved-reference] Name `found` used when not defined

# %% [markdown]
# Mistakes that can be seen are rejected before any tool runs.

# %%
await call_tool('search', {'text': 'tea'})
#!> refused: [invalid-tool-arguments] Tool 'search': the required argument 'query' is missing.
#!> refused: [invalid-tool-arguments] Tool 'search': there is no argument 'text'; it takes 'query'.

# %% [markdown]
# A failed tool fails the program. Catching its exception does not let a later call run.

# %%
try:
    await call_tool('price', {'item': 'jam'})
except KeyError:
    print('trying tea')
await call_tool('price', {'item': 'tea'})
#> trying tea
#!> RuntimeError: not run, because an earlier call failed: KeyError: jam

# %% [markdown] Exercise: one program, several calls
# Put the summed price of all that a search for `'tea'` finds in `total`.
#
# Hint: Each call is `await call_tool('name', {...})`.
#
# Hint: The tool's own result is under `['output']`.
#
# Check:
#     assert total == 10
#     assert (await call_tool('priced', {}))['output'][-2:] == ['tea-1', 'tea-2']
#
# Solution:
#     total = 0
#     for item in (await call_tool('search', {'query': 'tea'}))['output']:
#         total += (await call_tool('price', {'item': item}))['output']

# %% Exercise: one program, several calls
total = 0
for item in search('tea'):
    total += price(item)
#!> refused: [not-a-function] Tools are not Python functions: write `await call_tool('search', {...})`.
#!> refused: [not-a-function] Tools are not Python functions: write `await call_tool('price', {...})`.

# %% [markdown] Exercise: look before you call
# Only tea has a price, and one failed call ends the program. Put the prices of the teas among `wanted` in `prices`,
# by name.
#
# Hint: Do not make the call that would fail: test `item.startswith('tea')` first.
#
# Check:
#     assert prices == {'tea-green': 9, 'tea-black': 9}
#     assert (await call_tool('priced', {}))['output'][-2:] == ['tea-green', 'tea-black']
#
# Solution:
#     wanted = ['tea-green', 'jam', 'tea-black']
#     prices = {}
#     for item in wanted:
#         if item.startswith('tea'):
#             prices[item] = (await call_tool('price', {'item': item}))['output']

# %% Exercise: look before you call
wanted = ['tea-green', 'jam', 'tea-black']
prices = {}
for item in wanted:
    try:
        prices[item] = (await call_tool('price', {'item': item}))['output']
    except KeyError:
        pass
#!> RuntimeError: not run, because an earlier call failed: KeyError: jam
