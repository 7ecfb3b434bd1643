# /// monty-playground
# format = 1
# profile = "python_repl"
# seed = 11
# ///

# %%
import random
n = 1
random.random()
#=> 0.8709621157963213

# %% [markdown]
# In this format a note moves the seed of the snippets below it.

# %%
import random
random.random()
#=> 0.5986925333501067

# %%
n
#!> NameError: name 'n' is not defined

# %%
return [1, (2, 3)]
#=> [1, (2, 3)]

# %%
len('x' * 10**9)
#!> MemoryError: memory limit exceeded: 1000047854 bytes > 33554432 bytes
