# /// monty-playground
# format = 2
# ///

# %% [markdown]
# # What the checker sees
#
# Why a snippet is refused, and why some refusals are wrong.
#
# A host can have Monty check each snippet with ty. Any error refuses all of it, so this one prints nothing.

# %%
print('starting')
count: int = 'three'
#!> refused: [invalid-assignment] Object of type `Literal["three"]` is not assignable to `int`

# %% [markdown]
# The checker's idea of the library is not the interpreter's. `map` runs, but the checker does not know it.

# %%
list(map(str, [1, 2]))
#!> refused: [unresolved-reference] `map` runs, but Monty's checker does not know it; a host that type-checks will refuse this.

# %% [markdown]
# **Run anyway** skips the check.

# %% [skip-check]
list(map(str, [1, 2]))
#=> ['1', '2']

# %% [markdown]
# It errs the other way too: this passes the check, and fails when it runs. The verdict under the prompt weighs
# both.

# %%
sorted(['b', 'A'], key=str.lower)
#!> AttributeError: type object 'str' has no attribute 'lower'

# %% [markdown]
# The toolbar says what an objection does here.
#
# | Type check | An objection |
# | --- | --- |
# | Block | Refuses the snippet, as on a host that checks |
# | Warn | Is shown, and the snippet runs |
# | Off | Is not looked for |
#
# The objection that real code meets most is about `None`. The checker wants it ruled out before the value is used.

# %%
import re
re.search(r'\d+', 'room 12').group()
#!> refused: [unresolved-attribute] Attribute `group` is not defined on `None` in union `Match[str] | None`

# %% [markdown] Exercise: satisfy the checker
# This runs, but a host that checks would refuse it. Write it without `map`.
#
# Hint: A list comprehension does what `map` does: `[… for word in words]`.
#
# Check:
#     assert lengths(['to', 'be', 'or', 'not']) == [2, 2, 2, 3]
#     assert lengths([]) == []
#
# Solution:
#     def lengths(words: list[str]) -> list[int]:
#         return [len(word) for word in words]

# %% Exercise: satisfy the checker
def lengths(words: list[str]) -> list[int]:
    return list(map(len, words))
#!> refused: [unresolved-reference] `map` runs, but Monty's checker does not know it; a host that type-checks will refuse this.

# %% [markdown] Exercise: rule out None
# The checker is right this time. Make `room` give `None` for a text with no number in it.
#
# Hint: Keep the match in a variable, and test it with `if` before you use it.
#
# Check:
#     assert room('in room 12, at 9') == 12
#     assert room('the hall') == None
#
# Solution:
#     import re
#
#     def room(text: str) -> int | None:
#         match = re.search(r'\d+', text)
#         return int(match.group()) if match else None

# %% Exercise: rule out None
import re

def room(text: str) -> int | None:
    return int(re.search(r'\d+', text).group())
#!> refused: [unresolved-attribute] Attribute `group` is not defined on `None` in union `Match[str] | None`

# %% [markdown] Exercise: rows of mixed values
# From the rows below, the checker concludes that any value may be a `str` or an `int`, so it refuses the sum. Keep
# the rows, and get `units` to run.
#
# Hint: Say that you know better: annotate `rows` as `list[dict[str, Any]]`, with `Any` from `typing`.
#
# Check:
#     assert units() == 5
#     rows.append({'item': 'bun', 'units': 10})
#     assert units() == 15
#
# Solution:
#     from typing import Any
#
#     rows: list[dict[str, Any]] = [{'item': 'tea', 'units': 2}, {'item': 'jam', 'units': 3}]
#
#     def units() -> int:
#         return sum(row['units'] for row in rows)

# %% Exercise: rows of mixed values
rows = [{'item': 'tea', 'units': 2}, {'item': 'jam', 'units': 3}]

def units() -> int:
    return sum(row['units'] for row in rows)
#!> refused: [no-matching-overload] No overload of function `sum` matches arguments
