import { readExercise, writeExercise } from '@shared/exercises'
import { expect, test } from 'vitest'
import { cli, folderWith } from '../../cli/testing/cli'
import { readSession } from '../files/read-session'
import { Session } from '../session/session'
import { useSessions } from '../testing/sessions'
import { gradeCell } from './grading'
import { LESSONS_FOLDER, loadLessons } from './lessons'

const sessions = useSessions()
const { lessons, problems } = await loadLessons()

/** Users' progress names these. */
const RELEASED_EXERCISES = `the dearest item, satisfy the checker, tell the checker again, survive a failing call, import from a host module, keep the pages that load, do without a property, rewrite a generator, do without operator, ask in so many words, give the text its names, stay within the limits`

function lesson({
  given = 'def double(n):\n    return n',
  check = 'assert double(2) == 4\n#     assert double(5) == 10',
  solution = 'def double(n):\n#         return 2 * n',
} = {}) {
  return `# %% [markdown]
# # Doubling

# %% [markdown] Exercise: double
# Write it.
# Hint: Twice.
# Check:
#     ${check}
# Solution:
#     ${solution}

# %% Exercise: double
${given}
`
}

test('`test` proves every built-in lesson', async () => {
  expect(await cli(['test', LESSONS_FOLDER])).toMatchObject({ code: 0, stdout: expect.not.stringContaining('FAILED') })
})

test('each has several exercises, each of those a task and a hint, and none that was released has gone', () => {
  const keys = lessons.flatMap(({ document }) => document.cells.filter(({ kind, title }) => kind === 'note' && title))
  const titles = lessons.flatMap(({ exercises }) => exercises)
  expect([problems, lessons.filter(({ exercises }) => exercises.length < 2)]).toEqual([[], []])
  expect(keys.map(({ title }) => title)).toEqual(titles)
  expect(
    keys.map(({ source }) => readExercise(source)).filter(({ task, hints }) => !task || hints.length === 0),
  ).toEqual([])
  const released = [...RELEASED_EXERCISES.split(', '), 'one program, several calls']
  expect(titles).toEqual(expect.arrayContaining(released.map((name) => `Exercise: ${name}`)))
})

test.for([
  [{ given: 'def double(n):\n    return n + n' }, /double: it passes as it is given/],
  [
    { solution: 'def double(n):\n#         return n * n' },
    /its solution does not pass\. `double\(5\)` should be `10`, and is `25`/,
  ],
  [{ check: 'assert double(2 == 4' }, /its solution does not pass.*SyntaxError/s],
  [{ check: '' }, /it has no check/],
])('`test` fails an exercise that is not fit: %j', async ([parts, message]) => {
  expect(await cli(['test', '-'], { input: lesson(parts) })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(message),
  })
})

test.for([
  ['def double(n):\n    return n + n', null],
  ['double = lambda n: {2: 4}.get(n, 0)', '`double(5)` should be `10`, and is `0`.'],
  ['def double(n):\n    return 1 // (n - 2)', expect.stringContaining('`double(2)` raises ZeroDivisionError')],
  ['def double(n):\n    while True: pass', '`double(2)` did not finish within the limits.'],
  ["def double(n) -> int:\n    return 'a'", expect.stringContaining('It is refused')],
])('an answer is graded by what it does, in its place or at the prompt: %j', async ([source, problem]) => {
  const document = readSession(lesson())
  const session = new Session(sessions.services, {
    ...document,
    settings: { ...document.settings, limits: { max_feed_duration_secs: 0.2 } },
  })
  const { id } = session.view.cells.at(-1)
  await session.revisions.edit(id, { source })
  expect(await gradeCell(session, id)).toEqual([{ title: 'Exercise: double', cellId: id, problem }])
  await session.run(source)
  expect(await gradeCell(session, null)).toMatchObject([{ problem }])
  await session.run('unrelated = 1')
  expect(await gradeCell(session, null)).toEqual([])
})

test('`test` finds a handwritten lesson in a folder, however its parts are labelled', async () => {
  const typed = lesson({ given: 'def double(n):\n    return 2 * n' })
    .replaceAll('Exercise:', 'exercise 2:')
    .replace('Hint:', '**Hint 1:**')
  expect(await cli(['test', folderWith({ 'a.py': typed })])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('passes as it is given'),
  })
  expect(readExercise(readSession(typed).cells[1].source)).toMatchObject({ task: 'Write it.', hints: ['Twice.'] })
})

test('an answer that only prints counts at the prompt', async () => {
  const session = new Session(
    sessions.services,
    readSession(lesson({ given: 'pass', check: "assert printed == 'hi\\n'", solution: "print('hi')" })),
  )
  await session.run("print('ho')")
  expect(await gradeCell(session, null)).toEqual([])
  await session.run('print("h" + "i")')
  expect(await gradeCell(session, null)).toMatchObject([{ problem: null }])
})

test('an answer key reads back as it was written, whatever its text', () => {
  const exercise = {
    task: 'Do it.\n Check: this',
    hints: ['One.', 'Two.'],
    check: 'if a:\n    assert b\n\nassert c',
    solution: 'hint: int = 1',
  }
  expect(readExercise(writeExercise(exercise))).toEqual(exercise)
})

test("a folder's lessons come in order, and a broken one does not hide the rest", async () => {
  const folder = folderWith({
    '10.py': lesson(),
    '2.py': lesson(),
    'tool.py': 'x = 1',
    'bad.py': '# /// monty-playground\n# format = 9\n# ///',
  })
  const found = await loadLessons(folder)
  expect([found.lessons.map(({ id }) => id), found.problems]).toEqual([
    ['2.py', '10.py'],
    [expect.stringContaining('bad.py')],
  ])
})
