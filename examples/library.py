# /// monty-playground
# format = 2
# ///

# %% [stubs]
from typing import Literal, TypedDict


class Member(TypedDict):
    id: int
    name: str
    email: str


class Loan(TypedDict):
    id: int
    member_id: int
    due_date: str
    status: Literal['out', 'returned']


def get_member(member_id: int) -> Member: ...
def list_loans(status: Literal['out', 'returned'] | None = None) -> list[Loan]: ...
def return_loan(loan_id: int) -> Loan: ...

# %% [markdown]
# # A library's API
#
# Its signatures are in the Host stubs panel. None has a body yet.
