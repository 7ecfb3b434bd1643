# /// monty-playground
# format = 2
# ///

# %% [markdown]
# # Porting a program
#
# Letting Fix all do the rewriting, and checking what it did.
#
# This is ordinary Python, and Monty lacks three things in it: `string`, `@property` and `translate`. Run it, and
# choose **Fix all** below it. The rewritten program goes to the prompt, with a report above it.

# %%
import string

class Word:
    def __init__(self, text: str):
        self.text = text

    @property
    def bare(self) -> str:
        return self.text.translate(str.maketrans('', '', string.punctuation))

Word('Well, then!').bare
#!> refused: [import-not-found] Cannot resolve imported module `string`

# %% [markdown]
# Read three things in the report.
#
# 1. **The changes**, each with its reason.
# 2. **What is left**: problems that have no safe rewrite, and are yours to solve.
# 3. **Whether CPython agrees.** The original runs on real CPython and the result on Monty. That proves as much as the program shows, so give it something to print.
#
# A rewrite may add **helpers** at the top. They are plain code in the subset, so the result runs on any host.

# %% [markdown] Exercise: let Fix all do it
# Choose **Try it**, then **Fix all**, and run the result.
#
# Hint: The Fix all button is beside the verdict.
#
# Check:
#     assert list(in_order([('b', 'LOW'), ('z', 'HIGH'), ('a', 'LOW')])) == ['z', 'a', 'b']
#     assert list(in_order([])) == []
#
# Solution:
#     RANKS = {'HIGH': 1, 'LOW': 2}
#
#     def in_order(jobs: list[tuple[str, str]]):
#         return [name for _, name in sorted((RANKS[urgency], name) for name, urgency in jobs)]

# %% Exercise: let Fix all do it
import heapq
from enum import Enum

class Urgency(Enum):
    HIGH = 1
    LOW = 2

def in_order(jobs: list[tuple[str, str]]):
    waiting = []
    for name, urgency in jobs:
        heapq.heappush(waiting, (Urgency[urgency].value, name))
    while waiting:
        yield heapq.heappop(waiting)[1]

list(in_order([('sweep', 'LOW'), ('fire', 'HIGH')]))
#!> refused: [import-not-found] Cannot resolve imported module `heapq`
#!> refused: [import-not-found] Cannot resolve imported module `enum`

# %% [markdown] Exercise: what is left for you
# Fix all has no rewrite for a metaclass. Keep what `Tally` does for its callers, who use `add` and `top`.
#
# Hint: The metaclass only gives each new `Tally` its `counts`, and `__init__` can do that.
#
# Check:
#     first, second = Tally(), Tally()
#     for name in 'abb':
#         first.add(name)
#     second.add('c')
#     assert (first.top(), second.top()) == ('b', 'c')
#
# Solution:
#     class Tally:
#         def __init__(self):
#             self.counts: dict[str, int] = {}
#
#         def add(self, name: str) -> None:
#             self.counts[name] = self.counts.get(name, 0) + 1
#
#         def top(self) -> str:
#             return max(self.counts, key=lambda name: self.counts[name])

# %% Exercise: what is left for you
from typing import Any

class WithCounts(type):
    def __call__(cls):
        made: Any = object.__new__(cls)
        made.counts = {}
        return made

class Tally(metaclass=WithCounts):
    counts: dict[str, int]

    def add(self, name: str) -> None:
        self.counts[name] = self.counts.get(name, 0) + 1

    def top(self) -> str:
        return max(self.counts, key=lambda name: self.counts[name])
#!> NotImplementedError: The monty syntax parser does not yet support metaclasses

# %% [markdown] Exercise: port a whole job
# Get `summary` to run, with Fix all and by hand. It gives a line for each service that has errors, the worst first,
# and passes over lines that it cannot read. The warning can go.
#
# Hint: Fix all rewrites the exception class and the generator, and lists `warnings` as left.
#
# Hint: Remove the import and the line that warns.
#
# Check:
#     assert summary(['ERROR [mail] x', '???', 'INFO [db] y', 'ERROR [db] z', 'ERROR [db] w']) == ['db: 2', 'mail: 1']
#     assert summary([]) == []
#
# Solution:
#     import re
#     from collections import Counter
#
#     def summary(lines: list[str]) -> list[str]:
#         matches = [re.match(r'ERROR \[(\w+)\]', line) for line in lines]
#         counts = Counter(match.group(1) for match in matches if match)
#         return [f'{service}: {count}' for service, count in counts.most_common()]

# %% Exercise: port a whole job
import re
import warnings
from collections import Counter

class BadLine(Exception):
    pass

def parse(line: str) -> tuple[str, str]:
    match = re.match(r'(\w+) \[(\w+)\]', line)
    if not match:
        raise BadLine(line)
    return match.group(1), match.group(2)

def failing(lines: list[str]):
    for line in lines:
        try:
            level, service = parse(line)
        except BadLine:
            warnings.warn(f'skipped {line}')
            continue
        if level == 'ERROR':
            yield service

def summary(lines: list[str]) -> list[str]:
    return [f'{service}: {count}' for service, count in Counter(failing(lines)).most_common()]
#!> refused: [import-not-found] Cannot resolve imported module `warnings`
