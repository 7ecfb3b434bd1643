import { expect, test } from 'vitest'
import { Catalog } from '../host/declarations/catalog'
import { Outline } from '../python/outline'
import { loadParser } from '../python/syntax'
import { programsIn, TRAP_FILES } from '../testing/programs'
import { RULES } from '.'
import { check } from './find'
import { rulesFor } from './relevant'

const subjectOf = (source) => ({ outline: new Outline(source), catalog: Catalog.of([]), findings: [] })

test('a rule that is passed over would have found nothing', async () => {
  await loadParser()
  const finding = (rules, subject) => rules.filter((rule) => check(rule, subject).length > 0).map(({ id }) => id)
  const seen = new Set()
  for (const [name, source] of [...TRAP_FILES, 'ordinary-programs.py'].flatMap(programsIn)) {
    const subject = subjectOf(source)
    const found = finding(RULES, subject)
    expect(finding(rulesFor(subject), subject), name).toEqual(found)
    for (const id of found) seen.add(id)
  }
  expect(seen.size).toBeGreaterThan(40)
  expect(rulesFor(subjectOf('x = 1')).length).toBeLessThan(RULES.length / 5)
})
