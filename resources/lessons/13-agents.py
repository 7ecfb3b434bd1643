# /// monty-playground
# format = 1
# profile = "code-mode"
# ///

# %% [stubs]
def search(query: str) -> list[str]:
    return [f'{query}-1', f'{query}-2']

def price(item: str) -> int:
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

# %% Exercise: one program, several calls
total = 0
for item in search('tea'):
    total += price(item)
assert total == 10
#!> refused: [not-a-function] Tools are not Python functions: write `await call_tool('search', {...})`.
#!> refused: [not-a-function] Tools are not Python functions: write `await call_tool('price', {...})`.
