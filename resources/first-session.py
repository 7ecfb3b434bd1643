# /// monty-playground
# format = 2
# ///

# %% [stubs]
from typing import TypedDict


class Reading(TypedDict):
    city: str
    degrees: float


# A body answers the call.
def get_temperature(city: str) -> float:
    return {"London": 21.5, "Oslo": 3.0}[city]


# With no body, values are generated.
async def forecast(
    city: str, *, days: int = 3
) -> list[Reading]: ...

# %%
cities = ["London", "Oslo"]
temps = {city: get_temperature(city) for city in cities}
temps
