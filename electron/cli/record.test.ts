// `record` against real hosts: the official client, pydantic-ai and FastMCP.
import { spawn } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { isRunning } from '../../e2e/processes'
import { readSession } from '../engine/files/read-session'
import { AGENT, AGENT_ENV, RAW_HOST, recordIn } from './testing/agents'
import { cli, folderWith, LAUNCHER, python } from './testing/cli'

const read = (path) => readSession(readFileSync(path, 'utf8'))
const snippetsIn = (path) => read(path).cells.filter(({ kind }) => kind === 'snippet')

/** Replays it offline, fixes it, and returns the results that then pass `test`. */
async function fixed(cwd, wrong, right) {
  expect(await cli(['test', 'run.py'], { cwd })).toMatchObject({ code: 0 })
  writeFileSync(`${cwd}/run.py`, readFileSync(`${cwd}/run.py`, 'utf8').replace(wrong, right))
  expect((await cli(['test', 'run.py'], { cwd })).code).toBe(1)
  await cli(['test', 'run.py', '--update'], { cwd })
  expect((await cli(['test', 'run.py'], { cwd })).code).toBe(0)
  return snippetsIn(`${cwd}/run.py`).map(({ recorded }) => recorded.error ?? recorded.value)
}

describe('record, replay, fix and test', { timeout: 90_000 }, () => {
  test('pydantic-ai', async () => {
    const cwd = folderWith()
    const { stdout, stderr, code } = await recordIn(
      cwd,
      [AGENT, 'pydantic_ai'],
      [
        "await add(a='x')",
        'import asyncio\nawait asyncio.gather(names(), add(a=2))',
        "order = await get_order(id=7)\nprint('got it')\norder.total",
        'await add(1)',
        'await get_order(id=-1)',
        { code: 'count()', restart: true },
      ],
    )
    expect({ stdout, code }).toEqual({ stdout: 'All done.\n', code: 0 })
    expect(stderr).toContain('6 snippets and 5 calls in run.py, under the profile pydantic-ai')
    expect(await fixed(cwd, 'order.total', "order['total']")).toEqual([
      expect.stringMatching(/^refused: \[invalid-argument-type\]/),
      "[['ada', 'zoë'], 3.0]",
      "'12.50'",
      expect.stringContaining('does not accept positional arguments'),
      'ValueError: no order -1',
      '0',
    ])
  })

  test('FastMCP', async () => {
    const cwd = folderWith()
    await recordIn(
      cwd,
      [AGENT, 'fastmcp'],
      [
        "found = await call_tool('names', {})\nreturn found[0]",
        "await call_tool('nope', {})",
        "await call_tool('add', {'a': 'x'})",
        "(await call_tool('get_order', {'id': 3}))['lines']",
        '1',
      ],
    )
    expect(read(`${cwd}/run.py`).settings.profile).toBe('fastmcp')
    expect(await fixed(cwd, 'found[0]', "found['result'][0]")).toEqual([
      "'ada'",
      'Exception: Unknown tool: nope',
      expect.stringContaining("call_tool('add') failed: a: Input should be a valid integer"),
      "[{'sku': 'tea', 'count': 3}]",
      '1',
    ])
  })

  test('a raw host with mounts, objects, a module, inputs and variables', async () => {
    const files = {
      'data/s.csv': 'a,b\r\n1,2',
      'data/lib.py': 'def f(): return 4',
      'data/unread': '',
      'out/log': 'old ',
    }
    const [cwd, unrecorded] = [folderWith(files), folderWith(files)]
    const programs = [
      "from pathlib import Path\nprint(user, turn, RATE)\nPath('s.csv').read_text()",
      "sorted(each.name for each in Path('/data').iterdir())",
      'mine = account(user)\nmine.withdraw(3), mine.balance, mine.ownr',
      'mine.withdraw(99)',
      'import asyncio\nawait asyncio.gather(slow(2), slow(1))',
      "import mail, os, lib\nmail.send('bo'), mail.LIMIT, os.getenv('REGION'), os.getenv('NO', 'd'), lib.f()",
      "with open('/out/log', 'a') as log:\n    log.write('new')\nopen('/out/log').read()",
      "open('/data/w', 'w')",
      "open('/etc/passwd')",
      "from collections import Counter\nCounter('aab')",
      'x = (',
      "{'a': 1}['b']",
      "print('x' * 300_000)",
    ]
    const { stdout, stderr } = await recordIn(cwd, [RAW_HOST, '.'], programs)
    expect(stdout).toBe((await python([RAW_HOST, '.'], { cwd: unrecorded, input: JSON.stringify(programs) })).stdout)
    expect(stderr).toContain('saw 1 file without reading, such as /data/unread')
    expect(stderr).not.toContain('another result')
    const results = await fixed(cwd, 'mine.ownr\n', 'mine.owner\n')
    expect(results.slice(0, 7)).toEqual([
      "'a,b\\r\\n1,2'",
      "['lib.py', 's.csv', 'unread']",
      "(Decimal('7.50'), Decimal('7.50'), 'ada')",
      'ValueError: not enough',
      '[(2, datetime.date(2025, 1, 2)), (1, datetime.date(2025, 1, 1))]',
      "('sent to bo', 5, 'EU', 'd', 4)",
      "'old new'",
    ])
    expect(results[9]).toBe("Counter({'a': 2, 'b': 1})")
  })
})

const host = (body) => `import os, signal, sys, time
import pydantic_monty as monty
with monty.Monty() as pool:
    def feed(code, **options):
        with pool.checkout(**options) as session:
            return session.feed_run(code)
${body.replace(/^/gm, '    ')}`

function start(cwd, body) {
  const env = { ...process.env, ...AGENT_ENV, TMPDIR: cwd }
  const child = spawn(process.execPath, [LAUNCHER, 'record', '-o', 'run.py', '--', 'python3', '-c', host(body)], {
    cwd,
    env,
  })
  return { child, ended: new Promise((ended) => child.on('close', (code, signal) => ended({ code, signal }))) }
}
const until = (look) => expect.poll(look, { timeout: 20_000 })
const sourcesIn = (path) => (existsSync(path) ? snippetsIn(path).map(({ source }) => source) : [])

test('the file grows while the agent works, and a signal ends it as it would have, with no process left', async () => {
  const cwd = folderWith()
  const { child, ended } = start(
    cwd,
    `feed('1 + 1')
with pool.checkout() as session:
    open('pids', 'w').write(f'{os.getpid()} {session.worker_pid}')
    session.feed_run('print(7)\\nwhile True: pass')`,
  )
  await until(() => sourcesIn(`${cwd}/run.py`).length).toBe(2)
  child.kill('SIGTERM')
  expect(await ended).toEqual({ code: null, signal: 'SIGTERM' })
  expect(snippetsIn(`${cwd}/run.py`).map(({ recorded }) => recorded.value ?? recorded.error)).toEqual(['2', 'stopped'])
  const pids = readFileSync(`${cwd}/pids`, 'utf8').split(' ').map(Number)
  expect(pids.map((pid) => pid > 0 && !isRunning(pid))).toEqual([true, true])
  expect(readdirSync(cwd).sort()).toEqual(['pids', 'run.py'])
})

test('an agent that handles a signal gets it once, and its exit status is kept', async () => {
  const cwd = folderWith()
  const { child, ended } = start(
    cwd,
    `got = []
signal.signal(signal.SIGINT, lambda *_: got.append(1))
feed('1')
while not got: time.sleep(0.01)
feed('2')
time.sleep(0.2)
sys.exit(40 + len(got))`,
  )
  await until(() => sourcesIn(`${cwd}/run.py`)).toEqual(['1'])
  child.kill('SIGINT')
  expect((await ended).code).toBe(41)
  expect(sourcesIn(`${cwd}/run.py`)).toEqual(['1', '2'])
})

test('an edit of the growing file is kept, and so is the rest of the run', async () => {
  const cwd = folderWith()
  const { ended } = start(cwd, "feed('1')\nwhile not os.path.exists('go'): time.sleep(0.01)\nfeed('2')")
  await until(() => sourcesIn(`${cwd}/run.py`)).toEqual(['1'])
  writeFileSync(`${cwd}/run.py`, 'mine = 1')
  writeFileSync(`${cwd}/go`, '')
  await ended
  expect([sourcesIn(`${cwd}/run.py`), sourcesIn(`${cwd}/run-2.py`)]).toEqual([['mine = 1'], ['1', '2']])
})

test('a crash keeps what there is, other settings go to another file, and the clock and random are named', async () => {
  const cwd = folderWith()
  const body = `feed('import datetime, random\\ndatetime.date.today().year > 2000, random.random() < 1')
feed('f: int = 1', type_check=True, type_check_stubs='def f2() -> int: ...', limits={'max_memory': 50_000_000})
os._exit(3)`
  const { code, stderr } = await recordIn(cwd, ['-c', host(body)], [])
  expect(code).toBe(3)
  expect(stderr).toMatch(/The clock ran on during snippet 1[\s\S]*`random` drew in snippet 1[\s\S]*run-2\.py/)
  expect(read(`${cwd}/run-2.py`)).toMatchObject({
    settings: { limits: { max_memory: 50_000_000 } },
    stubs: [{ source: expect.stringContaining('def f2') }],
  })
  expect((await cli(['test', '.'], { cwd })).code).toBe(0)
})

test('if nothing ran on Monty it says what to look at, and a bad path fails before the command starts', async () => {
  const cwd = folderWith({ 'run.py': 'kept' })
  expect(await recordIn(cwd, ['-c', 'exit(5)'], [])).toMatchObject({
    code: 5,
    stderr: expect.stringContaining('binary_path='),
  })
  expect(readFileSync(`${cwd}/run.py`, 'utf8')).toBe('kept')
  expect((await cli(['record', '-o', 'a.py', '--', 'no-such-program'], { cwd })).code).toBe(127)
  expect(await cli(['record', '-o', 'no/a.py', '--', 'touch', 'ran'], { cwd })).toMatchObject({ code: 2 })
  expect(existsSync(`${cwd}/ran`)).toBe(false)
})

test('--monty fetches a version once, and names the cause if it cannot', { timeout: 120_000 }, async () => {
  const cwd = folderWith({ 'a.py': '1 + 1\n#=> 2\n', 'b.py': '2\n#=> 2\n' })
  const tested = (version) =>
    cli(['test', '.', '--json', '--monty', version], { cwd, env: { XDG_CACHE_HOME: `${cwd}/.cache` } })
  const first = await tested('1.6.0')
  expect([first.code, first.json().monty, first.stderr.match(/Fetching Monty/g).length]).toEqual([0, '1.6.0', 1])
  expect(await tested('1.6.0')).toMatchObject({ code: 0, stderr: '' })
  expect(await tested('99.0.0')).toMatchObject({ code: 2, stderr: expect.stringContaining('99.0.0 cannot be fetched') })
  expect(readdirSync(`${cwd}/.cache/monty-playground`)).toEqual(['monty-1.6.0'])
})
