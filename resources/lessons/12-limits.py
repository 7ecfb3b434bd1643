# /// monty-playground
# format = 2
# type-check = "warn"
# [limits]
# max_feed_duration_secs = 0.3
# max_memory = 16777216
# ///

# %% [markdown]
# # Limits and the sandbox
#
# Time, memory, recursion, and the doors that are shut.
#
# This session has 0.3 s a snippet and 16 MiB; the status bar changes them. A program cannot catch
# running out of time.

# %%
try:
    while True:
        pass
except Exception:
    print('caught')
#!> TimeoutError: feed time limit exceeded: 300.075333ms > 300ms

# %% [markdown]
# Memory is counted for the whole session, and recursion is limited too.

# %%
def depth(n: int) -> int:
    return depth(n + 1)

depth(0)
#!> RecursionError: maximum recursion depth exceeded

# %% [markdown]
# Files and variables are the host's to give. This one mounts nothing, so it refuses. Add `/notes.txt` in the **Files**
# tab, and the same snippet opens it. **Host calls** lists each attempt.

# %%
open('notes.txt')
#!> PermissionError: Permission denied: '/notes.txt'

# %%
import socket
#!> ModuleNotFoundError: No module named 'socket'

# %% [markdown]
# After a limit the playground takes the session back to before the snippet. A real host should start a new one.

# %% [markdown] Exercise: stay within the limits
# Make `total` give the sum of 0 to `n` in time.
#
# Hint: The first and the last number add up to `n`, and so do the next two.
#
# Check:
#     assert total(4) == 10
#     assert total(10**9) == 500000000500000000
#
# Solution:
#     def total(n: int) -> int:
#         return n * (n + 1) // 2

# %% Exercise: stay within the limits
def total(n: int) -> int:
    result = 0
    for i in range(n + 1):
        result += i
    return result

total(10**9)
#!> TimeoutError: feed time limit exceeded: 300.034643ms > 300ms

# %% [markdown] Exercise: too deep
# Make `innermost` work for lists that are nested thousands deep.
#
# Hint: A loop has no depth: `while isinstance(value, list):`.
#
# Check:
#     deep = 7
#     for _ in range(3000):
#         deep = [deep]
#     assert innermost(deep) == 7
#     assert innermost('a') == 'a'
#
# Solution:
#     def innermost(value):
#         while isinstance(value, list):
#             value = value[0]
#         return value

# %% Exercise: too deep
def innermost(value):
    return innermost(value[0]) if isinstance(value, list) else value

# %% [markdown] Exercise: a list that nobody asked for
# In CPython this uses almost no memory. Here the generator expression is a list of long strings. Make `size` fit in
# 16 MiB.
#
# Hint: Use a loop, so that only one line exists at a time.
#
# Check:
#     assert size(3) == 3000
#     assert size(8000) == 30890000
#
# Solution:
#     def size(rows: int) -> int:
#         total = 0
#         for n in range(rows):
#             total += len(str(n) * 1000)
#         return total

# %% Exercise: a list that nobody asked for
def size(rows: int) -> int:
    return sum(len(line) for line in (str(n) * 1000 for n in range(rows)))

size(8000)
#!> MemoryError: memory limit exceeded: 16791259 bytes > 16777216 bytes
