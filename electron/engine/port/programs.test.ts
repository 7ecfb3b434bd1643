// Each program is run as it is on CPython, and as Fix all leaves it on Monty, with the type check on.
import { streamText } from '@shared/results'
import { describe, expect, test } from 'vitest'
import { Outline } from '../python/outline'
import { allHelpers } from '../rules/helpers/library'
import { sectionsOf } from '../rules/helpers/section'
import { compareDraft, fixAndCompare, programsIn, TRAP_FILES } from '../testing/programs'
import { readCase, useSessions } from '../testing/sessions'
import { fixDraft, withHelpersFolded } from './porting'

const sessions = useSessions()
const usedHelpers = new Set()

/** A program that is to be left has `left: WORDS` in its name, and the reason must have those words. */
async function expectRightOrLeft([name, source]) {
  const { port, left, monty, cpython } = await fixAndCompare(sessions, source)
  const [, reason] = name.split('left: ')
  const shown = withHelpersFolded(port.source)
  expect([cpython.error, cpython.printed.length + cpython.logged.length > 2]).toEqual([null, true])
  if (reason) return expect(left.join('\n'), shown).toContain(reason)
  expect({ left, verdict: port.verdict, ...monty }, shown).toEqual({ left: [], verdict: 'runs', ...cpython })
  noteHelpersIn(port.source)
  return port
}

function noteHelpersIn(source) {
  for (const { definitions } of sectionsOf(new Outline(source)))
    for (const { helper } of definitions) usedHelpers.add(helper.name)
}

async function expectRewrittenOnce(program) {
  const { source, changes } = await expectRightOrLeft(program)
  expect(changes).not.toEqual([])
  expect((await fixDraft(sessions.open(), { source, editing: null })).changes).toEqual([])
  for (const comment of program[1].match(/ # .*/g) ?? []) expect(source).toContain(comment.trim())
}

test.for(programsIn('ordinary-programs.py'))('%s', expectRewrittenOnce)

test('those programs as one, where their rewrites meet', () => {
  const sources = programsIn('ordinary-programs.py').flatMap(([name, source]) => (name === 'typing' ? [] : source))
  return expectRewrittenOnce(['', sources.join('')])
})

test.for(programsIn('helper-trials.py'))('on seeded random inputs, the helpers for %s', ([name, source]) =>
  expectRewrittenOnce([name, `import random\nrandom.seed(7)\n${source}`]),
)

describe.for(TRAP_FILES)('where the obvious rewrite would change the meaning: %s', (file) => {
  test.for(programsIn(file))('%s', expectRightOrLeft)
})

test.for(JSON.parse(readCase('wrong-rewrites.json')))('$kind: $id', ({ id, code }) =>
  expectRightOrLeft([id === 'set-of-objects-order' ? 'left: orders them by their `__hash__`' : id, code]),
)

test('where one of them runs as it is and prints something else, it is warned of', async () => {
  const cases = JSON.parse(readCase('wrong-rewrites.json')).map(({ id, code }) => [id, code])
  const isWarned = {}
  for (const [name, source] of [...cases, ...TRAP_FILES.flatMap(programsIn)]) {
    const session = sessions.open({ typeCheck: 'off' })
    const { verdict, findings } = await session.assess(source, 5_000)
    const both = verdict === 'runs' && (await compareDraft(session, source, source))
    if (both && streamText(both.monty.output) !== streamText(both.cpython.output))
      isWarned[name] = findings.some(({ differs }) => differs)
    await session.dispose()
  }
  expect(Object.keys(isWarned).length).toBeGreaterThan(10)
  // A program that catches ImportError has asked to run without the module.
  expect(Object.keys(isWarned).filter((name) => !isWarned[name])).toEqual([
    'an optional import is taken, as on CPython',
  ])
})

test('the rewrite that is offered for a logged exception gives its type and its text', async () => {
  const original = "import logging\ntry:\n    int('x')\nexcept ValueError:\n    logging.exception('failed')"
  const session = sessions.open()
  const { findings } = await session.assess(original, 5_000)
  const { source } = await fixDraft(session, { source: findings.find(({ fix }) => fix).fix.source, editing: null })
  expect(streamText((await session.result(source)).output, 'stderr')).toMatch(
    /^ERROR:root:failed\n.*ValueError: invalid literal/s,
  )
  noteHelpersIn(source)
})

test('those programs have tried every helper', () => {
  expect(
    allHelpers()
      .flatMap(({ name }) => (usedHelpers.has(name) ? [] : name))
      .join(' '),
  ).toBe('')
})
