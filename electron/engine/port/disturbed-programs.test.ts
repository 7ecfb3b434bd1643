// A program that Fix all rewrites rightly must still come out right when its names and comments are made misleading.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DISTURBANCES, disturbed } from '../testing/disturbances'
import { fixAndCompare, programsIn, TRAP_FILES } from '../testing/programs'
import { useSessions } from '../testing/sessions'
import { fixDraft, withHelpersFolded } from './porting'

const sessions = useSessions()

const PROGRAMS = ['ordinary-programs.py', ...TRAP_FILES]
  .flatMap(programsIn)
  .filter(([name]) => !name.includes('left: '))

const choices = fc.array(fc.nat(), { minLength: 4, maxLength: 4 })
const disturbances = fc.array(fc.tuple(fc.constantFrom(...Object.keys(DISTURBANCES)), choices), {
  minLength: 1,
  maxLength: 12,
  size: 'max',
})

test('a disturbed program agrees with CPython, or is left with a reason', async () => {
  const outcomes: string[] = []
  const property = fc.asyncProperty(fc.constantFrom(...PROGRAMS), disturbances, async ([, original], steps) => {
    const plain = await fixDraft(sessions.open(), { source: original, editing: null })
    const used = new Set(plain.source.match(/\w+/g))
    const source = steps.reduce((text, [kind, numbers]) => {
      const rest = [...numbers]
      return disturbed(text, kind, (things) => things[rest.pop() % things.length], used)
    }, original)
    const { port, left, monty, cpython } = await fixAndCompare(sessions, source)
    expect(cpython.error, source).toBe(null)
    outcomes.push(left.length > 0 ? left.join('\n') : 'right')
    if (left.length === 0) expect(monty, `${source}\n\n${withHelpersFolded(port.source)}`).toEqual(cpython)
  })
  await fc.assert(property, { seed: 24, numRuns: 30 })
  // Leaving everything would pass too.
  expect(outcomes.filter((each) => each !== 'right').length, outcomes.join('\n')).toBeLessThan(outcomes.length / 10)
})
