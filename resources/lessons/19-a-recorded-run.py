# /// monty-playground
# format = 2
# answers = "recorded"
# ///

# %% [stubs]
from typing import Any

def list_tickets(status: str) -> list[dict[str, Any]]: ...

def get_ticket(id: int) -> dict[str, Any]: ...

# %% [markdown]
# # Mending a recorded run
#
# From an agent's failure to a test that stays.
#
# `monty-playground record -o run.py -- python agent.py` saves what an agent did on Monty: each snippet, and each tool
# call with its answer. This lesson is such a file, from a made-up support agent. Its stubs have no bodies. The
# recorded answers stand in for the real tools, so it runs anywhere, and a corrected snippet gets the very data that
# broke it.
#
# Open **Host calls** below a snippet to see what the tools said. This first step went well.

# %%
tickets = list_tickets(status='open')
len(tickets)
#-> list_tickets(status='open') => [{'id': 41, 'subject': 'Refund', 'assignee': 'ada'}, {'id': 42, 'subject': 'Login', 'assignee': None}, {'id': 45, 'subject': 'Invoice', 'assignee': 'ada'}]
#=> 3

# %% [markdown]
# The next one failed. Always look at the data before the code: one of the answers is not what the model took for
# granted.

# %% [markdown] Exercise: the ticket that nobody has
# Fix the agent's code. A ticket with no assignee counts under `'NOBODY'`.
#
# Hint: Ticket 42 has `None` for its assignee.
#
# Hint: `(ticket['assignee'] or 'nobody')` gives text in either case.
#
# Check:
#     assert workload('open') == {'ADA': 2, 'NOBODY': 1}
#
# Solution:
#     def workload(status: str) -> dict[str, int]:
#         counts = {}
#         for ticket in list_tickets(status=status):
#             name = (ticket['assignee'] or 'nobody').upper()
#             counts[name] = counts.get(name, 0) + 1
#         return counts

# %% Exercise: the ticket that nobody has
def workload(status: str) -> dict[str, int]:
    counts = {}
    for ticket in list_tickets(status=status):
        name = ticket['assignee'].upper()
        counts[name] = counts.get(name, 0) + 1
    return counts

workload('open')
#-> list_tickets(status='open') => [{'id': 41, 'subject': 'Refund', 'assignee': 'ada'}, {'id': 42, 'subject': 'Login', 'assignee': None}, {'id': 45, 'subject': 'Invoice', 'assignee': 'ada'}]
#!> AttributeError: 'NoneType' object has no attribute 'upper'

# %% [markdown]
# This step raised nothing, and the agent gave a customer a wrong answer.
#
# A call that is not in the recording gets a made-up answer, and is marked *not recorded*. So keep the same calls
# while you fix the code around them.

# %% [markdown] Exercise: the wrong answer
# `longest_wait` should give the id of the ticket that has waited longest.
#
# Hint: Look at the type of `hours_open` in the answers.
#
# Hint: As text, `'9'` comes after `'120'`. Convert with `int`.
#
# Check:
#     assert longest_wait([41, 42, 45]) == 42
#     assert longest_wait([41, 45]) == 45
#
# Solution:
#     def longest_wait(ids: list[int]) -> int:
#         waits = {id: int(get_ticket(id=id)['hours_open']) for id in ids}
#         return max(waits, key=lambda id: waits[id])

# %% Exercise: the wrong answer
def longest_wait(ids: list[int]) -> int:
    waits = {id: get_ticket(id=id)['hours_open'] for id in ids}
    return max(waits, key=lambda id: waits[id])

longest_wait([41, 42, 45])
#-> get_ticket(id=41) => {'id': 41, 'hours_open': '9'}
#-> get_ticket(id=42) => {'id': 42, 'hours_open': '120'}
#-> get_ticket(id=45) => {'id': 45, 'hours_open': '31'}
#=> 41

# %% [markdown]
# With a run of your own, save it once it is fixed. From then on `monty-playground test run.py` replays it with no
# tools and no model, and fails if a result or a call changes.
