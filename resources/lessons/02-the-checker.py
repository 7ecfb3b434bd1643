# /// monty-playground
# format = 1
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

# %% Exercise: satisfy the checker
words = ['to', 'be', 'or', 'not']
lengths = list(map(len, words))
assert lengths == [2, 2, 2, 3]
#!> refused: [unresolved-reference] `map` runs, but Monty's checker does not know it; a host that type-checks will refuse this.
