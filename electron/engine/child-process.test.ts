import { once } from 'node:events'
import { expect, test } from 'vitest'
import { outputOf, startChild } from './child-process'

const isRunning = (pid) => {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

test('a child has none of our environment unless it is given it', async () => {
  expect((await outputOf(startChild('/usr/bin/env', []))).output).toBe('')
  expect((await outputOf(startChild('/usr/bin/env', [], { env: { A: '1' } }))).output).toBe('A=1\n')
})

test('a stop ends all that a child has started', async () => {
  const stop = new AbortController()
  const child = startChild('/bin/sh', ['-c', 'sleep 600 & echo $!; wait'], { signal: stop.signal })
  const grandchild = Number(String((await once(child.stdout, 'data'))[0]))
  expect(isRunning(grandchild)).toBe(true)
  stop.abort()
  await once(child, 'close')
  await expect.poll(() => isRunning(grandchild), { timeout: 10_000 }).toBe(false)
})

test('a program that is not there, and one that fails, say why', async () => {
  expect((await outputOf(startChild('no-such-program', []))).error).toMatchObject({ code: 'ENOENT' })
  const failing = startChild('/bin/sh', ['-c', 'echo broken >&2; exit 3'])
  expect([(await outputOf(failing)).code, failing.stderrTail]).toEqual([3, 'broken\n'])
})
