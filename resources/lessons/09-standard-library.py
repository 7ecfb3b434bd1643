# /// monty-playground
# format = 1
# ///

# %% [markdown]
# # The standard library
#
# A few modules, some of them in part.
#
# The modules for reshaping data are there.

# %%
import json
import re
from collections import Counter

words = re.findall(r'\w+', 'to be or not to be')
json.dumps(Counter(words).most_common(2))
#=> '[["to", 2], ["be", 2]]'

# %%
from datetime import date, timedelta
(date(2024, 2, 28) + timedelta(days=2)).isoformat()
#=> '2024-03-01'

# %% [markdown]
# Most others are not, and a module that is there may lack a member. **Can I use…?** measures each one on your
# worker.

# %%
import heapq
#!> refused: [import-not-found] Cannot resolve imported module `heapq`

# %%
from dataclasses import asdict
#!> ImportError: cannot import name 'asdict' from 'dataclasses' (unknown location)

# %% Exercise: do without operator
from operator import itemgetter
ranked = sorted([('b', 2), ('a', 9), ('c', 1)], key=itemgetter(1))
assert ranked[0] == ('c', 1)
#!> refused: [import-not-found] Cannot resolve imported module `operator`
