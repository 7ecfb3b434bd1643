import { expect, test } from 'vitest'
import { Catalog } from '../../host/declarations/catalog'
import { Outline } from '../../python/outline'
import { useSessions } from '../../testing/sessions'
import { batchOf, rewritten } from '../apply'
import { allHelpers } from './library'

const sessions = useSessions()

test('no two helpers share a name', () => {
  const names = allHelpers().map(({ name }) => name)
  expect(names.filter((name, at) => names.indexOf(name) < at)).toEqual([])
})

test("the helpers that no rule rewrites pass Monty's checker as they are, and can be defined", async () => {
  const takesOver = allHelpers().flatMap(({ name, isStandIn }) => (isStandIn ? [] : name))
  const subject = { outline: new Outline('1'), catalog: Catalog.of([]), findings: [] }
  const source = rewritten('1', batchOf([{ title: '', edits: [], takesOver }], subject))
  const { findings, status } = await sessions.open().result(source)
  const objections = findings.map(({ line, message }) => `${source.split('\n')[line - 1].trim()}: ${message}`)
  expect([objections, status]).toEqual([[], 'ok'])
})
