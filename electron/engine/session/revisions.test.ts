import fc from 'fast-check'
import { expect, test } from 'vitest'
import { useSessions } from '../testing/sessions'

const sessions = useSessions()
const stubs = '_ticks = []\ndef tick() -> int:\n    _ticks.append(1)\n    return len(_ticks)'
const STATE = '[log, tick(), random.random()]'

test('rewind takes the host back too, and undo takes the rewind back', async () => {
  const session = sessions.open({ stubs })
  const first = await session.run('a = tick()')
  await session.run('b = tick()')
  await session.revisions.rewind(first.id)
  expect((await session.context(10)).items.map(({ label }) => label)).toEqual(['a'])
  await session.revisions.undo()
  expect(await session.value('b, tick()')).toBe('(2, 3)')
  await session.revisions.rewind(first.id)
  expect(await session.value('tick()')).toBe('2')
})

test('a branch goes its own way', async () => {
  const session = sessions.open()
  const first = await session.run('items = [1]')
  await session.run('items.append(2)')
  const { result } = await session.branch(first.id).run('items.append(9)\nitems')
  expect([result.value, await session.value('items')]).toEqual(['[1, 9]', '[1, 2]'])
})

test('an edit replays the rest and marks what changed', async () => {
  const session = sessions.open()
  const first = await session.run('n = 1')
  await session.run('n + 1')
  await session.run("'same'")
  await session.revisions.edit(first.id, { source: 'n = 5' })
  expect(session.view.entries.slice(1)).toMatchObject([
    { result: { value: '6' }, previous: { value: '2' } },
    { previous: null },
  ])
})

test('any sequence of actions ends in the state that a fresh replay gives', async () => {
  const source = fc.constantFrom(
    'log.append(tick())',
    'log.append(random.random())',
    'log = log[1:]',
    'log.append(7)\n[][0]',
    'log.append(nope)',
    'len(log)',
  )
  const action = fc.record({
    kind: fc.constantFrom('run', 'run', 'run', 'stop', 'rewind', 'edit', 'remove', 'undo', 'kill'),
    source,
    at: fc.nat(),
  })
  await fc.assert(
    fc.asyncProperty(fc.array(action, { minLength: 5, maxLength: 14 }), async (actions) => {
      const session = sessions.open({ stubs, seed: 7 })
      await session.run('import random\nlog: list[float] = []')
      for (const { kind, source, at } of actions) {
        const later = session.view.entries.slice(1)
        const target = later[at % later.length]
        if (kind === 'run') await session.run(source)
        else if (kind === 'undo') await session.revisions.undo()
        else if (kind === 'kill') await sessions.killWorkers()
        else if (kind === 'stop')
          await stopAfterOutput(session, `${source.split('\n')[0].replace('nope', '1')}\nprint(1)\nwhile True: pass`)
        else if (target) await session.revisions[kind](target.id, { source })
      }
      const fresh = sessions.open({ stubs, seed: 7 })
      for (const { source } of session.view.entries) if (!source.includes('while True')) await fresh.run(source)
      expect(await session.value(STATE)).toBe(await fresh.value(STATE))
      await Promise.all([session.dispose(), fresh.dispose()])
    }),
    { seed: 5, numRuns: 25 },
  )
})

async function stopAfterOutput(session, source) {
  const unsubscribe = session.transcript.subscribe(({ type }) => type === 'progress' && session.loop.stop())
  await session.run(source)
  unsubscribe()
}
