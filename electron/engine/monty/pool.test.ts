import { expect, onTestFinished, test } from 'vitest'
import { useSessions } from '../testing/sessions'
import { runFeed } from './feed'
import { Pool } from './pool'

const sessions = useSessions()

test('after a pause, one idle worker is left', async () => {
  const { pool } = sessions.services
  const feed = () => pool.use({}, (worker) => runFeed(worker, { kind: 'feed', code: '1' }, { limits: {} }))
  await Promise.all([feed(), feed(), feed()])
  expect(pool.pids.length).toBeGreaterThan(1)
  await expect.poll(() => pool.pids.length, { timeout: 10_000 }).toBe(1)
  expect((await feed()).kind).toBe('complete')
})

test.each(['reused', 'spare'])(
  'a %s worker that was killed a moment before it is handed out is replaced',
  async (kind) => {
    const pool = new Pool(sessions.services.pool.runtime)
    onTestFinished(() => pool.close())
    const first = pool.acquire()
    await first.send({ kind: 'feed', code: '1' })
    if (kind === 'reused') pool.release(first)
    await expect.poll(() => pool.pids.length === 2 || (kind === 'reused' && !first.isBusy)).toBe(true)
    const killed = pool.pids
    for (const pid of killed) process.kill(pid, 'SIGKILL')
    const worker = pool.acquire()
    expect(killed).toContain(worker.pid)
    expect((await worker.send({ kind: 'feed', code: '6 * 7' })).read()).toBe(42n)
  },
)

test('a worker that is killed in its session is not replaced, since its code may have had effects', async () => {
  const worker = sessions.services.pool.acquire()
  await worker.send({ kind: 'feed', code: '1' })
  process.kill(worker.pid, 'SIGKILL')
  expect(await worker.send({ kind: 'feed', code: '2' })).toMatchObject({ kind: 'died', cause: 'crash' })
})
