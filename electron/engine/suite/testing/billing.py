# The tools of a billing agent, with the traps that real ones have.
from typing import Literal, NotRequired

from typing_extensions import TypedDict


class Invoice(TypedDict):
    id: int
    total: str
    due_in_days: int | None
    note: NotRequired[str]


async def list_invoices(customer: str, status: Literal['open', 'paid'] = 'open') -> list[Invoice]:
    if customer == 'nobody':
        return []
    return [
        {'id': 1, 'total': '19.99', 'due_in_days': 3, 'note': 'first'},
        {'id': len(customer), 'total': '5.00', 'due_in_days': None},
    ]


async def get_customer(name: str) -> dict:
    if name.startswith('x'):
        raise LookupError(f'no customer called {name}')
    return {'name': name, 'plan': 'pro', 'api_key': 'k9Qz7LmW2xVb8RtY4nHs'}
