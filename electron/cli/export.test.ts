import { execFile } from 'node:child_process'
import { symlinkSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { readCase } from '../engine/testing/sessions'
import { cli, folderWith, python } from './testing/cli'

const run = promisify(execFile)
const desk = (name) => readCase(`support-desk/${name}`)
const SUPPORT_DESK = `# %% [stubs]\n${desk('stubs.pyi')}\n# %% [module tools]\n${desk('tools.pyi')}\n# %% [module tools.mail]\n${desk('tools.mail.pyi')}\n${['triage.py', 'refunds.py', 'call_tool.py'].map((name) => `# %%\n${desk(name)}`).join('\n')}`
const STUBS = `# %% [stubs]
from typing import TypedDict
LIMIT: int = 3
user_id: str
_seen = []
class Row(TypedDict):
    email: str
def count(by: int, /) -> int:
    _seen.append(by)
    return sum(_seen)
async def row(*, id: int) -> Row: ...
`
const PLAIN = `${STUBS}# %%\nprint(LIMIT, user_id, """\`\\\\\${""")\ncount(1) + count(2)\n# %%\n[await row(id=1), await row(id=2)]\n`
const RICH = `${PLAIN}# %% [stubs]
from dataclasses import dataclass
@dataclass
class Point:
    x: int
def norm(p: Point) -> int:
    return p.x
# %%
norm(Point(3))
# %% [module shop.items]
from dataclasses import dataclass
from datetime import datetime
from typing import overload
@dataclass
class Item:
    name: str
    added: datetime
    def price(self) -> float: ...
class Cart:
    owner: str
    def __init__(self, owner: str) -> None: ...
def item(id: int) -> Item: ...
def first_name() -> str:
    return item(0).name
@overload
def find(key: int) -> int: ...
@overload
def find(key: str) -> str: ...
# %%
import random
from shop import items
it = items.item(4)
[it.name, it.added.year, it.price(), items.first_name(), items.find(1), items.find('a'), items.Cart('x').owner, random.random()]
`
const OBJECTS = `# %% [stubs]
from enum import Enum
from typing import Awaitable
class State(Enum):
    NEW = 1
class Counter:
    def __init__(self, step: int) -> None:
        self.n = 0
        self._step = step
    def inc(self) -> None:
        self.n += self._step
def made() -> Counter:
    return Counter(2)
def generated(step: int) -> Counter: ...
def later() -> Awaitable[int]: ...
# %%
counters = [made(), generated(5)]
for c in counters:
    c.inc()
[c.n for c in counters], await later()
`
const CODE_MODE = `# /// monty-playground\n# profile = "code-mode"\n# ///\n${STUBS}# %%\n(await call_tool('count', {'by': 2}))['output']\n# %%\nawait call_tool('row', {'id': 2})\n`

const WORLD = `# /// monty-playground
# answers = "recorded"
# cwd = "/data/sub"
# [os_policy]
# datetime = 2025-07-01T09:00:00+02:00
# sleep = "zero"
# [env]
# REGION = "EU"
# [inputs]
# day = "date(2025, 3, 1)"
# [mounts]
# "/scratch" = "overlay"
# [stubs.flaky]
# fail_on_call = 1
# ///
# %% [stubs]
def run(id: int) -> str: ...
def flaky() -> int:
    return 1
# %% [file /data/sub/a.txt] eol=crlf
# é """\\
# %% [file /data/b.bin] encoding=base64
# /wA=
# %%
import os, time, datetime
from pathlib import Path
time.sleep(100)
Path('new').write_text('n'), Path('/scratch/s').write_text('s')
try:
    flaky()
except RuntimeError as error:
    print(error)
Path('a.txt').read_text(), Path('../b.bin').read_bytes(), os.getenv('REGION'), os.getenv('X'), str(day), str(datetime.datetime.now()), run(1), flaky()
#-> run(1) => 'recorded'
# %% [restart]
# %%
#<- own = [1.0]
import os
sorted(os.listdir('.')), os.listdir('/scratch'), own
`

async function playground(input, heading = (_) => '') {
  const { snippets } = (await cli(['run', '-', '--json'], { input })).json()
  expect(snippets.map(({ status }) => status)).toEqual(snippets.map(() => 'ok'))
  return snippets
    .map(({ stdout, value }, at) => `${heading(at + 1)}${stdout}${value === null ? '' : `${value}\n`}`)
    .join('')
}

const underFramework = (profile, ...snippets) => `# /// monty-playground
# profile = "${profile}"
# ///
# %% [stubs]
from dataclasses import dataclass
from datetime import date
@dataclass
class Order:
    placed: date
    sizes: tuple[int, int]
async def get(id: int) -> Order:
    return Order(date(2025, 1, id), (id, 3))
def twice(n: int) -> int:
    return 2 * n
${snippets.map((source) => `# %%\n${source}\n`).join('')}`

const seeded = (input) => (input.startsWith('# ///') ? input : `# /// monty-playground\n# seed = 5\n# ///\n${input}`)

test.for([
  ['the support desk', SUPPORT_DESK],
  ['objects, overloads and random', RICH],
  ['objects that change', OBJECTS],
  ['Code Mode', CODE_MODE],
  [
    'pydantic-ai',
    underFramework('pydantic-ai', "order = await get(id=2)\norder['placed']", "n: str = 1\norder['sizes']"),
  ],
  [
    'FastMCP',
    underFramework('fastmcp', "return await call_tool('get', {'id': 2})", "await call_tool('twice', {'n': 2})"),
  ],
  ['files, variables, inputs, the clock, scripts and recorded answers', WORLD],
])("the official client gets the playground's results: %s", async ([, session]) => {
  const input = seeded(session)
  const host = `${folderWith()}/host.py`
  writeFileSync(host, (await cli(['export', '-', '--to', 'python'], { input })).stdout)
  const { stdout } = await python([host])
  expect(stdout).toBe(await playground(input, (number) => `[${number}]\n`))
})

test.for([
  ['REPL', PLAIN],
  ['Code Mode', CODE_MODE],
])("the TypeScript host compiles, and @pydantic/monty gets the playground's results: %s", async ([, input]) => {
  const cwd = folderWith({ 'host.mts': (await cli(['export', '-', '--to', 'typescript'], { input })).stdout })
  symlinkSync(resolve('node_modules'), `${cwd}/node_modules`)
  await run(
    process.execPath,
    [
      'node_modules/typescript/bin/tsc',
      '--strict',
      '--skipLibCheck',
      '--types',
      'node',
      '--module',
      'nodenext',
      'host.mts',
    ],
    { cwd },
  )
  expect((await run(process.execPath, ['host.mjs'], { cwd })).stdout).toBe(await playground(input))
})

test('the Python host is a short module with run(code)', async () => {
  const host = (await cli(['export', '-', '--to', 'python'], { input: PLAIN })).stdout
  expect(host.split('\n').length).toBeLessThan(150)
  const cwd = folderWith({ 'host.py': host })
  const using = "import host, os\nprint(host.run('count(2) + LIMIT'), flush=True)\nos._exit(0)"
  expect((await python(['-c', using], { cwd })).stdout).toBe('5\n')
})

test('the Python host exposes only what the stubs declare, not what a class inherits', async () => {
  const cwd = folderWith({ 'secret.json': '{"name": "from the disk"}' })
  const stubs =
    'from pydantic import BaseModel\nclass Customer(BaseModel):\n    name: str\n    def greet(self) -> str:\n        return self.name\ndef first() -> Customer:\n    return Customer(name="Ada")'
  const snippets = [
    'first().name, first().greet()',
    "Customer.parse_file('secret.json').name",
    "first().parse_file('secret.json').name",
    'first().model_config',
  ]
  const input = `# %% [stubs]\n${stubs}\n${snippets.map((source) => `# %% [skip-check]\n${source}\n`).join('')}`
  writeFileSync(`${cwd}/host.py`, (await cli(['export', '-', '--to', 'python'], { input })).stdout)
  const { stdout } = await python(['host.py'], { cwd })
  expect(stdout.split(/\[\d\]\n/).slice(1)).toEqual([
    "('Ada', 'Ada')\n",
    ...Array(3).fill(expect.stringContaining('AttributeError')),
  ])
})

test('the .pyi keeps what is inside strings', async () => {
  const stubs = 'TEMPLATE: str = """a\npass\n\n\n\nb"""\ndef f() -> int:\n    """One.\n\n\n    Two."""\n'
  expect((await cli(['export', '-', '--to', 'pyi'], { input: `# %% [stubs]\n${stubs}` })).stdout).toBe(stubs)
})

test('a program that Code Mode refused is left out of the Python host', async () => {
  const input = `${CODE_MODE}# %%\nawait call_tool('count', {'by': 'refused'})\n`
  const { stdout } = await cli(['export', '-', '--to', 'python'], { input })
  expect([stdout.includes("{'by': 2}"), stdout.includes("'by': 'refused'")]).toEqual([true, false])
})

test('the .pyi has no bodies or private state, and the prompt has measured limits and its size', async () => {
  const pyi = (await cli(['export', '-', '--to', 'pyi'], { input: PLAIN })).stdout
  expect([pyi.includes('def count(by: int, /) -> int: ...\n'), pyi.includes('_seen')]).toEqual([true, false])
  const { stdout, stderr } = await cli(['export', '-', '--to', 'prompt'], { input: PLAIN })
  expect(stdout).toMatch(/Monty 1\.7\.0[\s\S]*10 s[\s\S]*json[\s\S]*yield[\s\S]*def count/)
  expect(stderr).toContain(`${stdout.length.toLocaleString('en')} characters`)
})

test('the prompt shows no module that it forbids, and names what models reach for in vain', async () => {
  const input = `# %% [stubs]\nfrom enum import Enum\nclass Size(Enum):\n    SMALL = 's'\nasync def pack(size: Size) -> int: ...\n`
  const prompt = async (profile) =>
    (await cli(['export', '-', '--to', 'prompt', '--profile', profile], { input })).stdout
  const plain = await prompt('repl')
  expect(plain).toContain("Size = Literal['s']")
  expect(plain).not.toContain('import Enum')
  expect(plain).toMatch(/These members do not exist: .*asyncio\.wait_for/)
  expect(plain).toContain('cannot be caught by name')
  expect(await prompt('pydantic-ai')).toMatch(/There is no clock[\s\S]*async def pack\(\*, size: Literal\['s'\]\)/)
  expect(await prompt('fastmcp')).toContain('what you print does not come back')
})
