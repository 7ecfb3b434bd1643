# /// monty-playground
# format = 2
# ///

# %% [stubs]
from typing import Literal, TypedDict

class Ticket(TypedDict):
    id: int
    title: str
    status: Literal['open', 'closed']

class Page(TypedDict):
    items: list[Ticket]
    next_cursor: str | None

def list_tickets(status: Literal['open', 'closed'] | None = None, cursor: str | None = None) -> Page:
    rows = _tickets
    if status is not None:
        rows = [row for row in rows if row['status'] == status]
    start = int(cursor) if cursor else 0
    end = start + 10
    return {
        'items': rows[start:end],
        'next_cursor': str(end) if end < len(rows) else None,
    }

def get_ticket(ticket_id: int) -> Ticket: ...

def close_ticket(ticket_id: int) -> Ticket:
    row = _get_ticket(ticket_id)
    row['status'] = 'closed'
    return row


# The rows and helpers of the fake API. Edit them freely.
_tickets: list[Ticket] = [
    {'id': 1, 'title': 'Fix the login page', 'status': 'open'},
    {'id': 2, 'title': 'Review the monthly invoice', 'status': 'closed'},
    {'id': 3, 'title': 'Update search results', 'status': 'open'},
    {'id': 4, 'title': 'Test the export job', 'status': 'closed'},
    {'id': 5, 'title': 'Document password reset', 'status': 'open'},
    {'id': 6, 'title': 'Plan the mobile menu', 'status': 'closed'},
    {'id': 7, 'title': 'Simplify shipping rates', 'status': 'open'},
    {'id': 8, 'title': 'Fix the welcome email', 'status': 'closed'},
    {'id': 9, 'title': 'Review backup alerts', 'status': 'open'},
    {'id': 10, 'title': 'Update the price list', 'status': 'closed'},
    {'id': 11, 'title': 'Test order history', 'status': 'open'},
    {'id': 12, 'title': 'Document the login page', 'status': 'closed'},
    {'id': 13, 'title': 'Plan the monthly invoice', 'status': 'open'},
    {'id': 14, 'title': 'Simplify search results', 'status': 'closed'},
    {'id': 15, 'title': 'Fix the export job', 'status': 'open'},
    {'id': 16, 'title': 'Review password reset', 'status': 'closed'},
    {'id': 17, 'title': 'Update the mobile menu', 'status': 'open'},
    {'id': 18, 'title': 'Test shipping rates', 'status': 'closed'},
    {'id': 19, 'title': 'Document the welcome email', 'status': 'open'},
    {'id': 20, 'title': 'Plan backup alerts', 'status': 'closed'},
    {'id': 21, 'title': 'Simplify the price list', 'status': 'open'},
    {'id': 22, 'title': 'Fix order history', 'status': 'closed'},
    {'id': 23, 'title': 'Review the login page', 'status': 'open'},
    {'id': 24, 'title': 'Update the monthly invoice', 'status': 'closed'},
]


def _get_ticket(key: int) -> Ticket:
    for row in _tickets:
        if row['id'] == key:
            return row
    raise LookupError(f'there is no ticket with the id {key!r}')

# %% [markdown]
# # Fakes
#
# From signatures to an API that remembers.
#
# A stub with `...` for a body gets a new generated value each time, so a list and a look-up never agree, and paging
# never ends. **Write the fakes** gives such stubs bodies that work on shared rows. It wrote those of `list_tickets`
# and `close_ticket`: read them in the Host stubs panel. They are ordinary Python.

# %%
first = list_tickets()['items'][0]
first
#-> list_tickets() => {'items': [{'id': 1, 'title': 'Fix the login page', 'status': 'open'}, {'id': 2, 'title': 'Review the monthly invoice', 'status': 'closed'}, {'id': 3, 'title': 'Update search results', 'status': 'open'}, {'id': 4, 'title': 'Test the export job', 'status': 'closed'}, {'id': 5, 'title': 'Document password reset', 'status': 'open'}, {'id': 6, 'title': 'Plan the mobile menu', 'status': 'closed'}, {'id': 7, 'title': 'Simplify shipping rates', 'status': 'open'}, {'id': 8, 'title': 'Fix the welcome email', 'status': 'closed'}, {'id': 9, 'title': 'Review backup alerts', 'status': 'open'}, {'id': 10, 'title': 'Update the price list', 'status': 'closed'}], 'next_cursor': '10'}
#=> {'id': 1, 'title': 'Fix the login page', 'status': 'open'}

# %% [markdown]
# `get_ticket` has no body yet, so it makes up another ticket with the same id. Choose **Write the fakes**, below the
# stubs, and run this again to see the two agree.

# %%
get_ticket(first['id'])['title'] == first['title']
#-> get_ticket(1) => {'id': 1, 'title': 'Shared invoice', 'status': 'open'}
#=> False

# %% [markdown]
# A fake answers in pages, as the real API will. Code that reads only the first page now fails here, and not later.

# %% [markdown] Exercise: read every page
# Make `ids_with` give the ids of all the tickets that have a status, or of all tickets for `None`.
#
# Hint: Pass `next_cursor` back as `cursor`, until it is `None`.
#
# Check:
#     assert len(ids_with(None)) > len(list_tickets()['items']), 'There are more tickets than the first page holds.'
#     assert sorted(ids_with('open') + ids_with('closed')) == sorted(ids_with(None))
#     assert ids_with('open')[0] == list_tickets('open')['items'][0]['id']
#
# Solution:
#     def ids_with(status) -> list[int]:
#         page = list_tickets(status)
#         ids = [ticket['id'] for ticket in page['items']]
#         while page['next_cursor']:
#             page = list_tickets(status, page['next_cursor'])
#             ids += [ticket['id'] for ticket in page['items']]
#         return ids

# %% Exercise: read every page
def ids_with(status) -> list[int]:
    return [ticket['id'] for ticket in list_tickets(status)['items']]

# %% [markdown]
# A change is seen by later calls. **Context** shows the table as it now is, and **Reset** takes it back to its start.

# %% [markdown] Exercise: close them all
# Make `close_all` close every open ticket, and give how many it closed.
#
# Hint: Closing a ticket takes it off the list that you are paging through.
#
# Hint: Ask for the first page again and again, until it is empty.
#
# Check:
#     assert close_all() > 0
#     assert list_tickets('open')['items'] == []
#     assert close_all() == 0
#
# Solution:
#     def close_all() -> int:
#         closed = 0
#         while tickets := list_tickets('open')['items']:
#             for ticket in tickets:
#                 close_ticket(ticket['id'])
#                 closed += 1
#         return closed

# %% Exercise: close them all
def close_all() -> int:
    tickets = list_tickets('open')['items']
    for ticket in tickets:
        close_ticket(ticket['id'])
    return len(tickets)
