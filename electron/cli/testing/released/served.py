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

# %% python_repl type_check false, max_duration_secs 2, max_memory 33554432
print('a')
1 + 1
#> a
#=> 2

# %% execute_code
await call_tool('count', {'by': 2})
#=> {'ok': True, 'output': 2, 'error': None, 'truncated': False}

# %% execute_code
await call_tool('count', {'by': 3})
#=> {'ok': True, 'output': 5, 'error': None, 'truncated': False}
