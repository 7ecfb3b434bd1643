from typing import TypedDict

class Invoice(TypedDict):
    id: int
    total: float

async def list_invoices(*, customer: str, status: str = 'open') -> list[Invoice]: ...
