# /// monty-playground
# format = 2
# ///

# %% [stubs]
from typing import TypedDict


class Order(TypedDict):
    id: int
    month: str
    product: str
    price: float
    discount: float


def list_orders() -> list[Order]:
    """A year of a tea shop's orders."""
    products = ['tea', 'cups', 'kettle']
    return [
        {
            'id': 1000 + n,
            'month': f'2026-{int(12 * (n / 400) ** 0.8) + 1:02}',
            'product': products[n % 3],
            'price': 12.0 + n * 7 % 40,
            'discount': 15 if n == 237 else 0.15,
        }
        for n in range(400)
    ]

# %% [markdown]
# # A tea shop's orders
#
# The host offers one function, `list_orders`.
