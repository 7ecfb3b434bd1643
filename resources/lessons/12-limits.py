# /// monty-playground
# format = 1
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

# %% Exercise: stay within the limits
n = 10**9
total = 0
for i in range(n + 1):
    total += i
assert total == 500000000500000000
#!> TimeoutError: feed time limit exceeded: 300.02037ms > 300ms
