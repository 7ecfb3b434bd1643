// `npm run soak [COUNT]`: mixed actions against the real app, with workers killed at random.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import fc from 'fast-check'
import { Playground, ROOT } from './playground'
import { familyOf, isRunning, memoryOf, workersOf } from './processes'

const COUNT = Number(process.argv[2] ?? 10_000)
const CLEAR_EVERY = 200
const KINDS = [
  'run',
  'run',
  'run',
  'run',
  'type',
  'type',
  'stop',
  'rewind',
  'edit',
  'stubs',
  'tab',
  'kill',
  'killDuring',
  'debug',
  'file',
  'fixAll',
  'cpython',
  'share',
  'edgeCases',
  'chart',
  'lesson',
  'fakes',
  'folder',
]
const SOURCES = [
  'n = 1',
  'n + 1',
  "print('a' * 500)",
  'items = list(range(2000))',
  '[][0]',
  'nope',
  'tick()',
  "{'k': [1, 2]}",
  "len(open('/data/a.txt').read())",
  'import heapq\nheapq.heappop([1])',
]

const STUBS_TO_FAKE = `from typing import TypedDict
class Order(TypedDict):
    id: int
    total: float
def list_orders() -> list[Order]: ...
def get_order(id: int) -> Order: ...
`

const profile = mkdtempSync(join(tmpdir(), 'monty-soak-'))
const app = await Playground.launch(profile)
await app.prompt.waitFor()
const root = app.electron.process().pid
const ask = (method, params = {}) =>
  app.page.evaluate(
    async ([method, params]) => {
      const reply = await window.playground.request(method, params)
      if (!reply.ok) throw new Error(`${method}: ${reply.message}`)
      return reply.value
    },
    [method, params],
  )
const tabId = (await ask('start')).activeId

await ask('writeFile', { tabId, path: '/data/a.txt', text: '', isNew: true })

/** In a tab of its own: writes the fakes, renames one, and calls it by its new name. */
async function writeAndRenameFakes() {
  await ask('newTab')
  const tab = { tabId: (await ask('start')).activeId }
  await ask('setStubFile', { ...tab, module: null, source: STUBS_TO_FAKE })
  expect((await ask('writeFakes', tab)).left).toEqual([])
  const draft = { ...tab, source: 'list_orders()', editing: null }
  const source = await ask('rename', { ...draft, line: 1, column: 2, name: 'all_orders' })
  expect(await ask('assess', { ...draft, source })).not.toMatchObject({ verdict: 'fails' })
  await ask('closeTab', tab)
}

async function reportOnFolder() {
  await app.answerDialogs({ path: join(ROOT, 'examples') })
  await ask('openFolder')
  const folder = async () => (await ask('start')).folders[0]
  await expect.poll(async () => (await folder()).report, { intervals: [20], timeout: 30_000 }).not.toBeNull()
  await ask('closeTab', { tabId: (await folder()).id })
}

async function settled() {
  for (;;) {
    const { view } = (await ask('start')).tabs[0]
    if (!view.isBusy && view.cells.every(({ phase }) => phase !== 'queued')) return view.cells
  }
}

/** V8 lets garbage pile up by 100 MB and more, which would hide a leak or pass for one. */
async function collectGarbage() {
  await app.page.requestGC()
  await app.electron.evaluate(async () => {
    process.getBuiltinModule('v8').setFlagsFromString('--expose-gc')
    process.getBuiltinModule('vm').runInNewContext('gc')()
    // The engine's thread has a heap of its own.
    const { once } = process.getBuiltinModule('events')
    const inspector = new (process.getBuiltinModule('inspector').Session)()
    inspector.connect()
    const attached = once(inspector, 'NodeWorker.attachedToWorker')
    inspector.post('NodeWorker.enable', { waitForDebuggerOnStart: false })
    const [{ params }] = await attached
    const message = JSON.stringify({ id: 1, method: 'HeapProfiler.collectGarbage' })
    const collected = once(inspector, 'NodeWorker.receivedMessageFromWorker')
    inspector.post('NodeWorker.sendMessageToWorker', { sessionId: params.sessionId, message })
    await collected
    inspector.disconnect()
  })
}

function kill(choice) {
  const workers = workersOf(app)
  try {
    process.kill(workers[choice % workers.length], 'SIGKILL')
  } catch {
    // It had just ended by itself.
  }
}

let expected = []
let cells = []
const megabytes = []
const seen = new Set()
const actions = fc.sample(
  fc.record({ kind: fc.constantFrom(...KINDS), source: fc.constantFrom(...SOURCES), choice: fc.nat() }),
  { seed: 1, numRuns: COUNT, unbiased: true },
)
for (const [done, { kind, source, choice }] of actions.entries()) {
  const at = choice % cells.length
  if (['run', 'stop', 'killDuring'].includes(kind)) {
    expected.push(kind === 'stop' ? 'while True: pass' : source)
    await ask('run', { tabId, source: expected.at(-1), skipCheck: false })
    if (kind === 'stop') await ask('stop', { tabId })
    if (kind === 'killDuring') kill(choice)
  } else if (kind === 'kill') kill(choice)
  else if (kind === 'type') await app.write(source)
  else if (kind === 'debug') {
    await ask('debug', { tabId, target: { source, editing: null } })
    await ask('scene', { tabId, step: 0, opened: [] })
    await ask('closeDebugger', { tabId })
  } else if (kind === 'file') await ask('writeFile', { tabId, path: '/data/a.txt', text: String(choice), isNew: false })
  else if (kind === 'fixAll') await ask('fixAll', { tabId, source, editing: null })
  else if (kind === 'cpython') await ask('proveFixAll', { tabId, source, editing: null })
  else if (kind === 'share') await ask('exportSession', { tabId, target: 'html' })
  else if (kind === 'fakes') await writeAndRenameFakes()
  else if (kind === 'folder') await reportOnFolder()
  else if (kind === 'lesson') {
    await ask('openLesson', { id: '04-host-functions.py', isOwn: false })
    const lesson = { tabId: (await ask('start')).activeId }
    await ask('run', { ...lesson, source: `def readings(cities):\n    return ${choice}`, skipCheck: false })
    await ask('grades', lesson)
    await ask('closeTab', lesson)
  } else if (cells.length > 0 && kind === 'edgeCases')
    await ask('findEdgeCases', { tabId, cellId: cells[at].id, makesCallsRaise: false })
  else if (cells.length > 0 && kind === 'chart') await ask('setChart', { tabId, cellId: cells[at].id, chart: {} })
  else if (kind === 'stubs')
    await ask('setStubFile', { tabId, module: null, source: `def tick() -> int:\n    return ${choice}` })
  else if (kind === 'tab') {
    await ask('newTab')
    await ask('closeTab', { tabId: (await ask('start')).activeId })
  } else if (cells.length > 0 && kind === 'edit') {
    expected[at] = source
    // After a restart, what is asked about an edit needs a hidden replay of the snippets above it.
    if (choice % 3 === 0) {
      await ask('restart', { tabId })
      await ask('fixAll', { tabId, source, editing: cells[at].id })
    }
    await ask('editCell', { tabId, cellId: cells[at].id, source, skipCheck: false })
  } else if (cells.length > 0) {
    expected = expected.slice(0, at + 1)
    await ask('rewind', { tabId, cellId: cells[at].id })
  }
  cells = await settled()
  expect(
    cells.map((cell) => cell.source),
    `after action ${done}, ${kind}`,
  ).toEqual(expected)
  expect(cells.filter(({ result }) => result?.error?.type === 'PlaygroundError')).toEqual([])
  if ((done + 1) % CLEAR_EVERY > 0) continue
  await ask('clear', { tabId })
  expected = []
  cells = []
  await collectGarbage()
  megabytes.push(memoryOf(root))
  for (const pid of familyOf(root)) seen.add(pid)
  if ((done + 1) % 1_000 === 0)
    console.log(`${done + 1} actions: ${megabytes.at(-1).toFixed(0)} MB, ${workersOf(app).length} workers`)
}

await app.electron.close()
rmSync(profile, { recursive: true })
await expect.poll(() => [...seen].filter(isRunning)).toEqual([])
expect(app.pageErrors).toEqual([])
const quarter = (index) =>
  megabytes
    .slice((megabytes.length * index) / 4, (megabytes.length * (index + 1)) / 4)
    .reduce((sum, each, _, all) => sum + each / all.length, 0)
console.log(
  `No snippet lost, no process left. Mean memory by quarter: ${[0, 1, 2, 3].map((index) => quarter(index).toFixed(0)).join(', ')} MB`,
)
expect(quarter(3) / quarter(1)).toBeLessThan(1.1)
