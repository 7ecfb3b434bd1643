# /// monty-playground
# format = 1
# profile = "code-mode"
# seed = 3
# ///

# %% [stubs]
import random
_n = [0]
def count(by: int) -> int:
    _n[0] += by
    return _n[0]
def roll() -> int:
    return random.randint(1, 1000)
def weather(city: str) -> dict[str, float]: ...

# %%
import random
random.random()
#=> 0.8677521680526462

# %%
await call_tool('count', {'by': 2}), await call_tool('weather', {'city': 'Oslo'}), await call_tool('roll', {})
#=> ({'ok': True, 'output': 2, 'error': None, 'truncated': False}, {'ok': True, 'output': {'meeting': 22.5, 'invoice': 68.3, 'release': 38.0}, 'error': None, 'truncated': False}, {'ok': True, 'output': 164, 'error': None, 'truncated': False})

# %%
await call_tool('cuont', {'by': 2})
#!> refused: [unknown-tool] Unknown tool 'cuont'. Did you mean 'count'?

# %%
await call_tool('count', {'by': 5})
[][0]
#!> IndexError: list index out of range

# %%
import random
(await call_tool('count', {'by': 1}))['output'], (await call_tool('roll', {}))['output'], random.random()
#=> (8, 627, 0.7124376338974682)
