# /// monty-playground
# format = 2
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

# %% [markdown]
# ## Which modules exist
#
# | For | Monty has | It lacks |
# | --- | --- | --- |
# | Data | `json`, `csv`, `re`, `base64`, `hashlib` | `io`, `struct`, `pickle`, `urllib` |
# | Collections | `collections`, `itertools`, `functools`, `bisect`, `copy` | `heapq`, `operator`, `queue` |
# | Numbers | `math`, `statistics`, `decimal`, `random` | `fractions`, `cmath` |
# | Text | `unicodedata` | `string`, `textwrap`, `pprint` |
# | Time | `datetime`, `time` | `calendar`, `zoneinfo` |
# | Structure | `dataclasses`, `typing`, `asyncio` | `enum`, `abc`, `contextlib`, `logging` |
# | The outside | `os`, `pathlib`, `sys`, each in part | `socket`, `subprocess`, `threading` |
#
# **Monty versus Python**, in the Help menu, has the whole list for your worker. The makers keep their own account at
# [github.com/pydantic/monty](https://github.com/pydantic/monty).

# %% [markdown] Exercise: do without operator
# Make `ranked` sort the pairs by their second item.
#
# Hint: A `lambda` does what `itemgetter` does.
#
# Check:
#     assert ranked([('b', 2), ('a', 9), ('c', 1)]) == [('c', 1), ('b', 2), ('a', 9)]
#     assert ranked([('x', 1), ('y', 0)]) == [('y', 0), ('x', 1)]
#
# Solution:
#     def ranked(pairs: list[tuple[str, int]]) -> list[tuple[str, int]]:
#         return sorted(pairs, key=lambda pair: pair[1])

# %% Exercise: do without operator
from operator import itemgetter

def ranked(pairs: list[tuple[str, int]]) -> list[tuple[str, int]]:
    return sorted(pairs, key=itemgetter(1))
#!> refused: [import-not-found] Cannot resolve imported module `operator`

# %% [markdown] Exercise: CSV without io
# Make `total` add up the `amount` column of some CSV text.
#
# Hint: `csv` reads any list of lines.
#
# Check:
#     assert total('name,amount\n"Lee, A",3\nBo,4\n') == 7
#     assert total('name,amount\n') == 0
#
# Solution:
#     import csv
#
#     def total(text: str) -> int:
#         return sum(int(row['amount']) for row in csv.DictReader(text.splitlines()))

# %% Exercise: CSV without io
import csv
import io

def total(text: str) -> int:
    return sum(int(row['amount']) for row in csv.DictReader(io.StringIO(text)))
#!> ModuleNotFoundError: No module named 'io'

# %% [markdown] Exercise: the shortest route without heapq
# `distance` finds the length of the shortest route, or `None`. `roads` maps each town to its neighbours and their
# distances. Get it to run with the modules that exist.
#
# Hint: A list that is kept in order serves as a heap.
#
# Hint: Add with `bisect.insort`, and take the least with `pop(0)`.
#
# Check:
#     roads = {'a': {'b': 7, 'c': 2}, 'c': {'b': 3, 'a': 2}, 'b': {'d': 1}}
#     assert distance(roads, 'a', 'd') == 6
#     assert distance(roads, 'd', 'a') == None
#
# Solution:
#     import bisect
#
#     def distance(roads: dict[str, dict[str, int]], start: str, goal: str) -> int | None:
#         waiting, seen = [(0, start)], set()
#         while waiting:
#             length, town = waiting.pop(0)
#             if town == goal:
#                 return length
#             if town not in seen:
#                 seen.add(town)
#                 for other, step in roads.get(town, {}).items():
#                     bisect.insort(waiting, (length + step, other))
#         return None

# %% Exercise: the shortest route without heapq
import heapq

def distance(roads: dict[str, dict[str, int]], start: str, goal: str) -> int | None:
    waiting, seen = [(0, start)], set()
    while waiting:
        length, town = heapq.heappop(waiting)
        if town == goal:
            return length
        if town not in seen:
            seen.add(town)
            for other, step in roads.get(town, {}).items():
                heapq.heappush(waiting, (length + step, other))
    return None
#!> refused: [import-not-found] Cannot resolve imported module `heapq`
