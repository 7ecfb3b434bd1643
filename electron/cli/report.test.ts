import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { BILLING, NIGHT, recordNight } from '../engine/suite/testing/night'
import { cli, folderWith, PYTHON_ENV } from './testing/cli'

/** Calling one of them leaves a mark. */
const marked = (tools) => tools.replace(/^(async def .*:)$/gm, "$1\n    open('called', 'w')")
const AS_NUMBERS = marked(BILLING.replace('total: str', 'total: float'))
const inFolder = (runs) => Object.fromEntries(Object.entries(runs).map(([name, text]) => [`runs/${name}`, text]))
const filesOf = ({ places }) => places.map(({ file }) => file.replace(/^runs\/|\.py$/g, '')).join(' ')
const session = (snippets, stubs = '', header = '') =>
  `# /// monty-playground\n# format = 2\n${header}# ///\n\n# %% [stubs]\n${stubs}\n\n${snippets.map((each) => `# %%${each.startsWith(' ') ? '' : '\n'}${each}\n`).join('\n')}`
const RECORDED = '# answers = "recorded"\n'

async function report(files, ...options) {
  const cwd = folderWith(files)
  const { code, stdout, stderr } = await cli(['report', 'runs', '--json', ...options], { cwd, env: PYTHON_ENV })
  expect(code, stderr).toBe(0)
  expect(() => statSync(join(cwd, 'called'))).toThrow()
  const json = JSON.parse(stdout)
  const named = (outcome) => json.runs.filter((run) => run.outcome === outcome).map(({ file }) => file.slice(5, -3))
  return { ...json, cwd, named }
}

describe('runs of pydantic-ai', () => {
  let night = {}
  beforeAll(async () => {
    night = inFolder(await recordNight('pydantic-ai', NIGHT))
  }, 60_000)

  test('one cause is one group, whether the checker or the run met it', async () => {
    const { causes, files, tools } = await report(night)
    expect(files).toBe(19)
    expect(causes.map((cause) => [cause.kind, cause.tool, cause.field, filesOf(cause)])).toEqual([
      ['shape', 'list_invoices', 'total', 'sum1 sum2 sum3 sum4'],
      ['tool', 'get_customer', null, 'raises1 raises2'],
      ['argument', 'list_invoices', 'state', 'state1 state2'],
      ['shape', 'list_invoices', 'amount', 'amount1 amount2'],
      ['limit', null, null, 'memory'],
      ['gap', null, null, 'yields'],
      ['absent', 'list_invoices', 'due_in_days', 'due'],
      ['argument', 'list_invoices', 'status', 'status'],
      ['absent', 'list_invoices', 'note', 'note'],
      ['absent', 'list_invoices', null, 'empty'],
    ])
    expect(causes[0]).toMatchObject({ count: 4, share: 0.25, retries: 2, places: { 1: { snippet: 2, line: 3 } } })
    expect(causes[4].advice).toEqual(['Raise `max_memory`, which is 256 MiB.'])
    expect(causes[5].rescued).toEqual({ count: 1, tried: 1 })
    expect(tools).toContainEqual({ name: 'get_customer', calls: 3, errors: 2 })
  })

  test('a change is counted by file, and no tool is called', async () => {
    const { outcomes, named, runs } = await report({ ...night, 'tools.py': AS_NUMBERS }, '--tools', 'tools.py')
    expect([named('broken'), named('cured'), named('unknown')]).toEqual([
      ['text'],
      ['sum1', 'sum2', 'sum3', 'sum4'],
      [],
    ])
    expect(outcomes.same + outcomes.changed).toBe(14)
    const restsOn = (name) => runs.find(({ file }) => file.includes(name)).restsOn.join()
    expect(restsOn('sum2')).toMatch(/^an answer from `list_invoices` that was fitted/)
    expect(restsOn('sum3')).not.toBe('')
  })

  test('with the tools as they were, every run is the same', async () => {
    expect((await report({ ...night, 'tools.py': marked(BILLING) }, '--tools', 'tools.py')).outcomes.same).toBe(19)
  })

  test('a parameter under the name that the model guessed cures it, on a made-up answer', async () => {
    const { named, runs } = await report(
      { ...night, 'tools.py': marked(BILLING.replace('status:', 'state:')) },
      '--tools',
      'tools.py',
    )
    expect([named('cured'), named('broken')]).toEqual([['state1', 'state2'], []])
    expect(runs[0].restsOn).toEqual(['a made-up answer from `list_invoices`'])
  })

  test('a failed run passes test, unless it must succeed', async () => {
    const cwd = folderWith(night)
    const codeOf = async (...args) => (await cli(['test', ...args], { cwd })).code
    expect([
      await codeOf('runs/note.py'),
      await codeOf('runs/note.py', '--must-succeed'),
      await codeOf('runs/fine.py', '--must-succeed'),
    ]).toEqual([0, 1, 0])
  })
})

test('runs of FastMCP are grouped by its own wordings, and a change is tried on them', async () => {
  const call = (given) => `(await call_tool('list_invoices', {'customer': 'ada'${given}}))`
  const runs = await recordNight('fastmcp', {
    state: [call(", 'state': 'open'")],
    list1: [`${call('')}[0]`],
    list2: [`for each in ${call('')}:\n    each['id']`],
    sum: [`sum(each['total'] for each in ${call('')}['result'])`],
    invented: ["await call_tool('get_invoice', {})"],
    fine: [`len(${call('')}['result'])`],
  })
  const { causes, named, outcomes } = await report({ ...inFolder(runs), 'tools.py': AS_NUMBERS }, '--tools', 'tools.py')
  expect(causes.map((cause) => [cause.title, filesOf(cause)])).toEqual([
    ['What `list_invoices` returns is a dict, and is used as a list', 'list1 list2'],
    ['`list_invoices` is given `state`, which it does not take', 'state'],
    ['`total` from `list_invoices` is text, and is used as a number', 'sum'],
    ['There is no tool `get_invoice`', 'invented'],
  ])
  expect(causes[0].advice[0]).toMatch(/^Declare what `list_invoices` returns/)
  expect([named('cured'), outcomes.broken, outcomes.unknown]).toEqual([['sum'], 0, 0])
}, 60_000)

test('a file that cannot be read is listed, other files are passed over, and a trace is read', async () => {
  const trace = [
    {
      role: 'assistant',
      tool_calls: [{ id: 'a', type: 'function', function: { name: 'python_repl', arguments: '{"code": "1 / 0"}' } }],
    },
    {
      role: 'tool',
      tool_call_id: 'a',
      content: JSON.stringify({ ok: false, error: { type: 'ZeroDivisionError', message: 'division by zero' } }),
    },
  ]
  const { files, unreadable, causes } = await report({
    'runs/bad.py': '# /// monty-playground\n# format = 9\n# ///\n1\n',
    'runs/cut.json': '[{"role": ',
    'runs/helper.py': 'print(1)\n',
    'runs/package.json': '{"name": "x"}',
    'runs/good.py': session(['5 / 0\n#!> ZeroDivisionError: division by zero']),
    'runs/trace.json': JSON.stringify(trace),
  })
  expect([files, unreadable.map(({ file }) => file)]).toEqual([2, ['runs/bad.py', 'runs/cut.json']])
  expect(causes).toMatchObject([{ kind: 'other', count: 2 }])
})

test('a run that does not replay as it was recorded is unknown, and not cured', async () => {
  const stubs = 'def rate() -> int: ...'
  const { runs } = await report(
    {
      'runs/a.py': session(
        ['rate()\n#-> rate() => 1\n#!> TimeoutError: time limit exceeded: 2s > 1s'],
        stubs,
        RECORDED,
      ),
      'new.pyi': 'def rate(day: int = 1) -> int: ...',
    },
    '--stubs',
    'new.pyi',
  )
  expect(runs).toMatchObject([{ outcome: 'unknown', reason: expect.stringContaining('even without the change') }])
})

test('the page is text, has no answers and no secrets, and is private', async () => {
  const secret = 'k9Qz7LmW2xVb8RtY4nHs'
  const failing = `login(password='${secret}')['<img src=x>']\n#-> login(password='${secret}') => {'address': 'Elm Street'}\n#!> KeyError: '<img src=x>'`
  const { cwd } = await report(
    { 'runs/a.py': session([failing], 'def login(password: str) -> dict: ...', RECORDED) },
    '--html',
    'page.html',
  )
  const page = readFileSync(join(cwd, 'page.html'), 'utf8')
  expect(page).toContain('img src=x')
  for (const text of ['<img', secret, 'Elm Street']) expect(page).not.toContain(text)
  expect(statSync(join(cwd, 'page.html')).mode & 0o777).toBe(0o600)
})

describe('tests that state intent', () => {
  const FAILING = '1 / 0\n#!> ZeroDivisionError: division by zero'
  const codeOf = async (input) => (await cli(['test', '-'], { input })).code

  test.for([
    ['the header', session([FAILING], '', '# must-succeed = true\n'), 1],
    ['its marker', session([` [must-succeed]\n${FAILING}`]), 1],
    ['a marker after a title, with no header', `# %% A title [Must Succeed]\n${FAILING}\n`, 1],
    ["another snippet's marker", session([' [must-succeed]\nx = 1', FAILING]), 0],
    ['its marker, once it is mended', session([` [must-succeed]\n${FAILING.replace('/ 0', '/ 1')}`]), 0],
  ])('must-succeed in %s', async ([, input, code]) => expect(await codeOf(input)).toBe(code))

  test('--update does not make it green, and keeps the mark', async () => {
    const cwd = folderWith({ 'a.py': '# %% [skip-check] [must-succeed] Title\n1 / 0\n' })
    expect((await cli(['test', 'a.py', '--update'], { cwd })).code).toBe(1)
    expect(readFileSync(join(cwd, 'a.py'), 'utf8')).toContain('# %% [skip-check] [must-succeed] Title\n1 / 0\n#!> ')
  })

  const withCalls = (source, order) =>
    session(
      [`import asyncio\n${source}\nNone\n${order.map((n) => `#-> get(${n}) => ${n}`).join('\n')}`],
      'async def get(n: int) -> int: ...',
      RECORDED,
    )
  const CHAINS = 'async def both(n):\n    await get(n)\n    await get(n + 1)\n'
  test.for([
    ['gathered calls', 'await asyncio.gather(get(1), get(2))', [2, 1], 0],
    ['gathered chains', `${CHAINS}await asyncio.gather(*[both(n) for n in (1, 3)])`, [1, 2, 3, 4], 0],
    ['calls in turn', 'await get(1)\nawait get(2)', [2, 1], 1],
    ['a chain that runs alone', `${CHAINS}await both(1)`, [2, 1], 1],
    ['a call before the gathered ones', 'await get(1)\nawait asyncio.gather(get(2), get(3))', [2, 1, 3], 1],
    ['another call among the gathered', 'await asyncio.gather(get(1), get(2))', [2, 5], 1],
  ])('the order of %s', async ([, source, order, code]) => expect(await codeOf(withCalls(source, order))).toBe(code))

  test('a session takes in the files that it read, and no others', async () => {
    const source =
      "from pathlib import Path\nsorted(p.name for p in Path('/data').iterdir()), Path('/data/in/a.txt').read_text()\n"
    const cwd = folderWith({
      'a.py': source,
      'real/in/a.txt': 'wanted',
      'real/in/b.txt': 'unseen',
      'real/c.txt': 'only listed',
    })
    expect((await cli(['test', 'a.py', '--update', '--take-files', '--mount', 'real::/data'], { cwd })).code).toBe(0)
    const text = readFileSync(join(cwd, 'a.py'), 'utf8')
    expect(text).toContain("#=> (['c.txt', 'in'], 'wanted')")
    expect(text).not.toMatch(/b\.txt|only listed/)
    expect((await cli(['test', 'a.py'], { cwd })).code).toBe(0)
  })

  test.for(['run', 'check'])('%s takes a folder', async (command) => {
    const cwd = folderWith({ 'a.py': session(['1']) })
    expect((await cli([command, '.'], { cwd })).code).toBe(0)
    writeFileSync(join(cwd, 'b.py'), session([FAILING]))
    const { code, json } = await cli([command, '.', '--json'], { cwd })
    expect([code, json().files.map(({ file, snippets }) => [file, snippets.length])]).toEqual([
      1,
      [
        ['a.py', 1],
        ['b.py', 1],
      ],
    ])
  })
})

test('an answer that is as the snippet got it stays so while a change is tried', async () => {
  const stubs = (given, returns) => `async def scan(${given}) -> ${returns}: ...\n`
  const snippet = "await call_tool('scan', {})\n#-> scan() => 'an image'  # as the snippet got it\n#=> 'an image'"
  const run = session([snippet], stubs('', 'int'), `# profile = "fastmcp"\n${RECORDED}`)
  const files = { 'runs/scan.py': run, 'new.pyi': stubs('dpi: int = 300', 'float') }
  expect((await report(files, '--stubs', 'new.pyi')).outcomes).toMatchObject({ same: 1, changed: 0 })
})

describe("a vet's tools, with validators and constraints that their stubs do not show", () => {
  const stubs = `from typing import Literal, TypedDict
class Pet(TypedDict):
    born: str
async def get_pet(*, pet_id: int) -> Pet: ...
async def find_pets(*, kind: Literal['dog', 'cat']) -> list[Pet]: ...`
  const tools = (constraint) => `from enum import Enum
from typing import Annotated
from pydantic import Field
from typing_extensions import TypedDict
class Pet(TypedDict):
    born: str
class Kind(str, Enum):
    dog = 'dog'
    cat = 'cat'
async def get_pet(pet_id: Annotated[int, Field(${constraint})]) -> Pet: ...
async def find_pets(kind: Kind) -> list[Pet]: ...`
  const run = (text) => session([text], stubs, `${RECORDED}# profile = "pydantic-ai"\n# type-check = "off"\n`)
  const refused = (tool, field, given, reason, code) => {
    const lines = [
      `1 validation error for ${tool}`,
      field,
      `  ${reason} [type=${code}, input_value=${given}, input_type=${given === '13' ? 'int' : 'str'}]`,
      `    For further information visit https://errors.pydantic.dev/2.14/v/${code}`,
    ]
    const call = `${tool}(${field}=${given})`
    return run(
      `await ${call}\n#-> ${call} !> ValueError(${JSON.stringify(lines.join('\n'))})\n#!> ValueError: ${lines.join('\n#!> ')}`,
    )
  }
  const PET = '(await get_pet(pet_id=1))'
  const ANSWER = "#-> get_pet(pet_id=1) => {'born': '2019-03-01'}"

  test('what a validator refused is not cured, an enum is no change, and a new constraint is named', async () => {
    const files = {
      'runs/unlucky.py': refused('get_pet', 'pet_id', '13', 'Value error, unlucky', 'value_error'),
      'runs/fish.py': refused('find_pets', 'kind', "'fish'", "Input should be 'dog' or 'cat'", 'enum'),
      'fine.py': run(`${PET}['born']\n${ANSWER}\n#=> '2019-03-01'`),
      'tools.py': tools('ge=0'),
      'stricter.py': tools('ge=5'),
    }
    const { outcomes, cwd } = await report(files, '--tools', 'tools.py')
    expect(outcomes).toMatchObject({ same: 2 })
    expect(await cli(['stubs', 'diff', 'fine.py', '--tools', 'stricter.py'], { cwd, env: PYTHON_ENV })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Snippet 1 would fail'),
    })
  })

  test('dates, JSON, keywords and a missing await each make one cause', async () => {
    const { causes } = await report(
      inFolder({
        'year.py': run(`${PET}['born'].year\n${ANSWER}\n#!> AttributeError: 'str' object has no attribute 'year'`),
        'age.py': run(
          `today - ${PET}['born']\n${ANSWER}\n#!> TypeError: unsupported operand type(s) for -: 'date' and 'str'`,
        ),
        'loads.py': run(
          `json.loads(${PET})\n${ANSWER}\n#!> TypeError: the JSON object must be str, bytes or bytearray, not dict`,
        ),
        'position.py': run(
          'await get_pet(1)\n#!> refused: [missing-argument] No argument provided for required parameter `pet_id` of function `get_pet`',
        ),
        'await1.py': run("get_pet(pet_id=1)['born']\n#!> TypeError: 'coroutine' object is not subscriptable"),
        'await2.py': run("find_pets(kind='dog')[0]\n#!> TypeError: 'coroutine' object is not subscriptable"),
      }),
    )
    expect(Object.fromEntries(causes.map((cause) => [filesOf(cause), cause.title]))).toEqual({
      'age year': '`born` from `get_pet` is text, and is used as a date',
      'await1 await2': 'A tool is called without `await`',
      loads: 'What `get_pet` returns is a dict, and is used as JSON text',
      position: 'A tool is given arguments by position',
    })
  })
})
