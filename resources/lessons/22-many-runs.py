# /// monty-playground
# format = 2
# answers = "recorded"
# ///

# %% [stubs]
from typing import TypedDict

class Invoice(TypedDict):
    id: int
    total: str

def list_invoices(customer: str, status: str = 'open') -> list[Invoice]: ...

# %% [markdown]
# # From many runs to one change
#
# Ranking an agent's failures by cause, and changing the tool instead of the code.
#
# You cannot edit what a model will write tomorrow. You can change its tools and its prompt. Here are three snippets
# from a made-up billing agent. They look different, and two of them have the same cause.

# %%
sum(invoice['total'] for invoice in list_invoices('ada'))
#-? list_invoices('ada') => [{'id': 1, 'total': '19.99'}, {'id': 2, 'total': '5.00'}]
#!> refused: [no-matching-overload] No overload of function `sum` matches arguments

# %%
[row['id'] for row in list_invoices('bo') if row['total'] > 100]
#-? list_invoices('bo') => [{'id': 3, 'total': '120.50'}, {'id': 4, 'total': '9.90'}]
#!> refused: [unsupported-operator] Operator `>` is not supported between objects of type `str` and `Literal[100]`

# %%
list_invoices('ada', state='paid')
#!> refused: [unknown-argument] Argument `state` does not match any known parameter of function `list_invoices`

# %% [markdown]
# Save this lesson in a folder of its own, and choose **Open a Folder of Runs…** in the File menu. The report groups the
# failures by cause, most frequent first, and says what you can do about each.
#
# Then copy the stubs to a `.pyi` file, make `total` a `float` there, and choose **Try a change…**. Every run is
# replayed under that change, with no real tool, and counted as cured, broken, changed or the same.
#
# The exercises are the two changes that the report suggests, written as the tool's owner would write them.

# %% [markdown] Exercise: give numbers as numbers
# The billing service sends each `total` as text. Make `for_the_model` give the invoices with it as a `float`.
#
# Hint: `{**invoice, 'total': …}` copies a dict with one key changed.
#
# Check:
#     assert for_the_model([{'id': 1, 'total': '19.99'}]) == [{'id': 1, 'total': 19.99}]
#     assert for_the_model([]) == []
#
# Solution:
#     def for_the_model(invoices: list[dict]) -> list[dict]:
#         return [{**invoice, 'total': float(invoice['total'])} for invoice in invoices]

# %% Exercise: give numbers as numbers
def for_the_model(invoices: list[dict]) -> list[dict]:
    return invoices

# %% [markdown] Exercise: an error that teaches
# A model reads an error and tries again. Make `checked` give back `'open'` or `'paid'`, and for any other status raise a
# `ValueError` whose message names both.
#
# Hint: Put the allowed values in the message.
#
# Check:
#     assert [checked('open'), checked('paid')] == ['open', 'paid']
#     try:
#         checked('unpaid')
#         assert False, 'An unknown status should raise ValueError.'
#     except ValueError as error:
#         assert 'open' in str(error) and 'paid' in str(error), 'The message should name `open` and `paid`.'
#
# Solution:
#     def checked(status: str) -> str:
#         if status not in ('open', 'paid'):
#             raise ValueError(f"status must be 'open' or 'paid', not {status!r}")
#         return status

# %% Exercise: an error that teaches
def checked(status: str) -> str:
    if status not in ('open', 'paid'):
        raise ValueError('bad status')
    return status
