// Declarations and bodies as people write them for CPython. Each expected value is CPython's.
import { expect, test } from 'vitest'
import { stubsOf, useSessions } from '../../testing/sessions'
import { Catalog } from '../declarations/catalog'

const sessions = useSessions()
const findingsIn = (...stubs) => sessions.services.stubChecker.check(Catalog.of(stubsOf(...stubs)))

const ERRORS = `class ApiError(Exception):
    def __init__(self, code: int) -> None:
        super().__init__(f'failed with {code}')
        self.code = code
class NotFound(ApiError): ...
class Missing(KeyError): ...
class Dropped(ConnectionResetError): ...
`
const handling = (action, clause, result = "'caught'") =>
  `${ERRORS}def f() -> object:\n    try:\n        try:\n            ${action}\n        except ${clause}:\n            return ${result}\n    except Exception:\n        return 'passed on'`

test.for([
  ['1 // 0', 'NotFound', undefined, "'passed on'"],
  ['1 // 0', '(NotFound, EOFError)', undefined, "'passed on'"],
  ['1 // 0', '(NotFound, ZeroDivisionError)', undefined, "'caught'"],
  ['raise ApiError(500)', 'NotFound', undefined, "'passed on'"],
  ["{}['k']", 'Missing', undefined, "'passed on'"],
  ["raise FileNotFoundError('f')", 'ConnectionError', undefined, "'passed on'"],
  ["raise Missing('k')", 'Missing', undefined, "'caught'"],
  ["raise Missing('k')", 'LookupError', undefined, "'caught'"],
  ["raise Dropped('x')", 'ConnectionError', undefined, "'caught'"],
  ["raise ConnectionError('x')", 'OSError as e', 'str(e)', "'x'"],
  ['raise NotFound(404)', 'ApiError as e', "e.code, f'{e}', type(e).__name__", "(404, 'failed with 404', 'NotFound')"],
  ['raise NotFound(404)', 'Exception as e', 'isinstance(e, ApiError), isinstance(e, Exception)', '(True, True)'],
])('in a body, `%s` under `except %s`', async ([action, clause, result, value]) => {
  expect(await sessions.open({ stubs: handling(action, clause, result) }).value('f()')).toBe(value)
})

const STORE = `class Store:
    def __init__(self, url: str, retries: int = 2) -> None:
        self._url = url
        self._seen = [retries]
    def add(self) -> tuple[int, str]:
        self._seen.append(1)
        return sum(self._seen), self._url
def connect(url: str) -> Store: ...`

const POINT = (body) =>
  `from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int\n    def m(self) -> int:\n        ${body}\n        return self.x`

test.for([
  [POINT('y = 1'), 'P(1) == P(2), P(1) == P(1), repr(P(1))', "(False, True, 'P(x=1)')"],
  [POINT('self.x += 1'), 'p = P(1)\np.m(), p.x', '(2, 2)'],
  [
    'from collections import deque\nfrom dataclasses import dataclass\n@dataclass\nclass Q:\n    items: deque[int]\n    def push(self) -> None:\n        self.items.appendleft(1)\ndef queue() -> Q:\n    return Q(deque())',
    'q = queue()\nq.push()\nlen(q.items)',
    '1',
    // A raw host cannot return a dataclass as it is.
    ['needs-wrapping'],
  ],
  ['WIDTH, HEIGHT = 80, 24\nA = B = 3', 'WIDTH, HEIGHT, A, B', '(80, 24, 3, 3)'],
  ['def get(id: int) -> int:\n    return id\nfetch = get', 'fetch(2)', '2'],
  ['from typing import Awaitable\ndef f() -> Awaitable[int]: ...', 'type(await f()).__name__', "'int'"],
  [
    'from typing import Any, Coroutine\nasync def _f() -> int:\n    return 4\ndef f() -> Coroutine[Any, Any, int]:\n    return _f()',
    'await f()',
    '4',
  ],
  [STORE, "connect('db://a').add()", "(3, 'db://a')"],
  ['from typing import TypedDict\nclass P(TypedDict):\n    x: int', "P({'x': 1}) == P(x=1)", 'True'],
  [
    'from __future__ import annotations\nclass A:\n    @classmethod\n    def n(cls) -> int:\n        return 1',
    'A().n()',
    '1',
  ],
  [
    'from typing import overload\n@overload\ndef f(x: int) -> int: ...\n@overload\ndef f(x: str) -> str: ...\ndef f(x):\n    return x',
    'f(1)',
    '1',
  ],
  [
    'def f() -> int:\n    import math, tools\n    from tools import (\n        one,\n    )\n    return one() + tools.one()',
    'f()',
    '2',
  ],
  [
    'def search(q: dict[str, int], limit: int = 10) -> list[str]: ...',
    "search({'a': 1, 'b': 2}) == search({'b': 2, 'a': 1}, 10)",
    'True',
  ],
])('served with no fault found: %s', async ([stubs, source, value, advice = []]) => {
  const modules = { tools: 'def one() -> int:\n    return 1' }
  expect((await findingsIn(stubs, modules)).map(({ code }) => code)).toEqual(advice)
  const result = await sessions.open({ stubs, modules }).result(source)
  expect(result).toMatchObject({ error: null, value })
  expect(result.findings.filter((found) => found.source !== 'stubs')).toEqual([])
})

const ACCOUNTS = `from dataclasses import dataclass, field
from functools import cached_property
from typing import Self
import db
class Busy(Exception): ...
class Account:
    _balance = 0
    @property
    def frozen(self) -> bool:
        return False
    @property
    def balance(self) -> int:
        return self._balance
    @balance.setter
    def balance(self, value: int) -> None:
        if value < 0:
            raise ValueError('negative')
        self._balance = value
    @cached_property
    def log(self) -> list[int]:
        return []
    @classmethod
    def open(cls) -> Self:
        return cls()
class Savings(Account): ...
@dataclass
class Row:
    balance: int
    note: str = field(default='', compare=False, repr=False)
`
const DB = 'total: int = 0\ndef add() -> None:\n    global total\n    total += 1'

test.for([
  ['return [a.balance for a in [Account(), Savings()] if not a.frozen]', '[0, 0]'],
  ['a = Account(); a.balance = 5; a.balance += 2; return a._balance, Account().balance', '(7, 0)'],
  ['try: Account().balance = -1\n    except ValueError as e: return str(e)', "'negative'"],
  ['a = Account(); a.log.append(1); return a.log', '[1]'],
  ['r = Row(1); r.balance *= 1 + 2; return repr(r), r == Row(3, "x")', "('Row(balance=3)', True)"],
  ["from collections import namedtuple; return namedtuple('N', 'total balance')(1, 2).balance", '2'],
  ['return type(Savings.open()).__name__', "'Savings'"],
  ['db.total = 10; db.add(); return db.total', '11'],
  [
    "last = Exception()\n    try: raise Busy('x')\n    except Busy as e: last = e\n    try: raise last\n    except Busy: return isinstance(last, Busy)",
    'True',
  ],
])('a body does what CPython does: %s', async ([body, value]) => {
  const [stubs, modules] = [`${ACCOUNTS}def f() -> object:\n    ${body}`, { db: DB }]
  expect((await findingsIn(stubs, modules)).filter(({ severity }) => severity === 'error')).toEqual([])
  expect(await sessions.open({ stubs, modules }).value('f()')).toBe(value)
})

test("a body reads a snippet's object, although a property has the attribute's name", async () => {
  const session = sessions.open({
    stubs: `${ACCOUNTS}def f(thing) -> int:\n    return thing.balance`,
    modules: { db: DB },
  })
  expect(await session.value('class Own:\n    def __init__(self):\n        self.balance = 4\nf(Own())')).toBe('4')
})

test("a snippet's call to an inherited class method gives the heir", async () => {
  const session = sessions.open({ stubs: ACCOUNTS, modules: { db: DB }, typeCheck: 'off' })
  expect(await session.value('isinstance(Savings.open(), Savings)')).toBe('True')
})

test('an unpacked constant is refreshed by an edit', async () => {
  const session = sessions.open({ stubs: 'W, H = 1, 2' })
  await session.value('H')
  session.host.setStubs(stubsOf('W, H = 1, 5'))
  expect(await session.value('H')).toBe('5')
})

test.for([
  ['class Conn:\n    def __enter__(self) -> int: ...', /special method/],
  ['class A:\n    def f(self) -> None:\n        super().__init__()\nclass B: ...\nclass C(A, B): ...', /super/],
  ['from pydantic import BaseModel\nclass User(BaseModel):\n    name: str', /no `pydantic`/],
])('works in part, with a warning: %s', async ([stubs, message]) => {
  expect(await findingsIn(stubs)).toMatchObject([{ severity: 'warning', message: expect.stringMatching(message) }])
})

test.for([
  ['email_address', /@example/],
  ['emailAddress', /@example/],
  ['ip_address', /^'192\.0\.2/],
  ['file_name', /\.md'$/],
  ['first_name', /^'\w+'$/],
  ['zip_code', /^'\d{5}'$/],
  ['country_code', /^'[A-Z]{2}'$/],
])('a generated %s looks like one', async ([name, shape]) => {
  expect(await sessions.open({ stubs: `def get_${name}() -> str: ...` }).value(`get_${name}()`)).toMatch(shape)
})

test('an augmented assignment in a body stays in place when a module declares the same name', async () => {
  const session = sessions.open({
    stubs:
      "class _Cart:\n    pass\ndef add() -> list[str]:\n    cart = _Cart()\n    cart.items = mine = []\n    cart.items += ['a']\n    return mine",
    modules: { shop: 'items: list[str] = []' },
  })
  expect(await session.value('add()')).toBe("['a']")
})
