import { expect, test } from 'vitest'
import { useSessions } from '../testing/sessions'
import { runFeed } from './feed'

const sessions = useSessions()

test('after a pause, one idle worker is left', async () => {
  const { pool } = sessions.services
  const feed = () => pool.use({}, (worker) => runFeed(worker, { kind: 'feed', code: '1' }, { limits: {} }))
  await Promise.all([feed(), feed(), feed()])
  expect(pool.pids.length).toBeGreaterThan(1)
  await expect.poll(() => pool.pids.length, { timeout: 10_000 }).toBe(1)
  expect((await feed()).kind).toBe('complete')
})
