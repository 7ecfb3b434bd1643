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
