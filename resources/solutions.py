# A solution to each exercise in lessons/, under the same title.

# %% Exercise: the dearest item
dearest = max(prices, key=lambda name: prices[name])
assert dearest == 'scone'

# %% Exercise: satisfy the checker
words = ['to', 'be', 'or', 'not']
lengths = [len(word) for word in words]
assert lengths == [2, 2, 2, 3]

# %% Exercise: tell the checker again
stock = 12
assert stock * 2 == 24

# %% Exercise: survive a failing call
readings = {}
for city in ['Oslo', 'Atlantis', 'Lima']:
    try:
        readings[city] = get_temperature(city)
    except KeyError:
        pass
assert sorted(readings) == ['Lima', 'Oslo']

# %% Exercise: import from a host module
from tools.mail import send
number = send(to='grace@example.com', body='Hello')
assert number >= 1

# %% Exercise: keep the pages that load
async def attempt(page: int) -> str | None:
    try:
        return await fetch(page)
    except ValueError:
        return None

pages = await asyncio.gather(attempt(1), attempt(9))
assert list(pages) == ['page 1', None]

# %% Exercise: do without a property
class Square:
    def __init__(self, side: int):
        self.side = side

    def area(self) -> int:
        return self.side**2

size = Square(3).area()
assert size == 9

# %% Exercise: rewrite a generator
def evens(limit: int):
    return list(range(0, limit, 2))

assert list(evens(7)) == [0, 2, 4, 6]

# %% Exercise: do without operator
ranked = sorted([('b', 2), ('a', 9), ('c', 1)], key=lambda pair: pair[1])
assert ranked[0] == ('c', 1)

# %% Exercise: ask in so many words
class Basket:
    def __init__(self):
        self.items = []

basket = Basket()
message = 'full' if basket.items else 'empty'
assert message == 'empty'

# %% Exercise: give the text its names
formula = 'price * count'
total = eval(formula, {'price': 4, 'count': 3})
assert total == 12

# %% Exercise: stay within the limits
n = 10**9
total = n * (n + 1) // 2
assert total == 500000000500000000

# %% Exercise: one program, several calls
total = 0
for item in (await call_tool('search', {'query': 'tea'}))['output']:
    total += (await call_tool('price', {'item': item}))['output']
assert total == 10
