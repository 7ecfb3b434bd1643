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
await call_tool('count', {'by': 1})
#=> {'ok': True, 'output': 1, 'error': None, 'truncated': False}

# %%
await call_tool('roll', {})
#=> {'ok': True, 'output': 164, 'error': None, 'truncated': False}

# %%
await call_tool('roll', {})
#=> {'ok': True, 'output': 627, 'error': None, 'truncated': False}
