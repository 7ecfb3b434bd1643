import { isExercise, readExercise, writeExercise } from '@shared/exercises'
import { lessonFor } from '@shared/lesson-links'
import { expect, test } from 'vitest'
import { cli, folderWith } from '../../cli/testing/cli'
import { readSession } from '../files/read-session'
import { Session } from '../session/session'
import { useSessions } from '../testing/sessions'
import { gradesOf } from './grading'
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
  expect(await cli(['test', LESSONS_FOLDER])).toMatchObject({
    code: 0,
    stdout: expect.not.stringMatching(/FAILED|passes the check/),
  })
  expect(lessons.filter(({ track }) => !track)).toEqual([])
})

test.for([
  ['def f():\n    yield 1', 'Living without generators and del'],
  ['import heapq', 'The standard library'],
  ['class Late(Exception): pass', 'Classes and dataclasses'],
  ['class A:\n    def __bool__(self): return False', 'Silent differences'],
  ["n: int = 'a'", 'What the checker sees'],
])('a finding leads to its lesson: %j', async ([source, title]) => {
  const [found] = (await new Session(sessions.services).run(source)).result.findings
  expect(lessons.find(({ id }) => id === lessonFor(found)).title).toBe(title)
})

test('`test` tells the author of a check that a constant passes, and still passes the file', async () => {
  expect(await cli(['test', '-'], { input: lesson({ check: 'assert double(2) == 4' }) })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('a constant passes the check of “double”'),
  })
  const unseen = lesson({ check: 'assert [4, 10].count(double(2)) and [10].count(double(5))' })
  expect((await cli(['test', '-'], { input: unseen })).stdout).toContain('an object that equals everything passes')
})

const ANYTHING =
  'class A:\n    def __eq__(self, other):\n        return True\n    def __contains__(self, item):\n        return True\n'

/** The last problem, after these snippets were run at the end of a built-in lesson. */
async function answer(id, ...sources) {
  const session = new Session(sessions.services, lessons.find((each) => each.id.startsWith(id)).document)
  await session.revisions.runAll()
  for (const source of sources) await session.run(source)
  const grades = await gradesOf(session)
  await session.dispose()
  return grades.at(-1)?.problem
}

test.for([
  ['01', `${ANYTHING}def receipt(*given):\n    return A()`, /agrees with anything/],
  ['04', `${ANYTHING}def by_name(ids):\n    return [A() for _ in ids]`, /agrees with anything/],
  ['04', "def readings(cities):\n    return {c: 21.5 for c in cities if c != 'Atlantis'}", /must come from the host/],
  [
    '04',
    "def by_name(ids):\n    raise ValueError('bad', ids)",
    /does what Monty cannot on line 2, `raise.*`: exceptions can only/,
  ],
  ['04', 'def by_name(ids):\n    return ids', /^With `ids` as `\[4, 1, 3, 2, 5\]`, `by_name\(ids\)` should be/],
  ['04', 'def once_each(keys, f):\n    return []', /^After `answers = once_each\(.*`, `answers` should be/],
  [
    '04',
    "def by_name(ids):\n    return sorted(ids, key=lambda id: get_user(id)['name'])",
    /raises `NotImplementedError.* on line 2, `return sorted.*`\. .*\w/,
  ],
  ['04', 'def readings(cities):\n    return {c: get_temperature(c) for c in cities}', /KeyError.* on line 2.*catch/],
])('a cheat is refused, and feedback names the input and the line: %j', async ([id, source, problem]) => {
  expect(await answer(id, source)).toMatch(problem)
})

test('an answer may ask the host in an earlier snippet, and rebind a builtin', async () => {
  const asked = 'for n in range(9):\n    list[n] = get_user(n)["name"]'
  expect(
    await answer('04', 'list = {}', asked, 'def by_name(ids):\n    return sorted(ids, key=lambda n: list[n])'),
  ).toBeNull()
})

test('no exercise is graded before it is touched, and none tells its first attempt of an internal error', async () => {
  for (const { document } of lessons) {
    const touched = document.cells.map((cell) =>
      isExercise(cell) ? { ...cell, source: `${cell.source}\n# Tried.` } : cell,
    )
    const session = new Session(sessions.services, { ...document, cells: touched })
    const problems = (await gradesOf(session)).map(({ problem }) => problem)

    expect(problems).toEqual(
      touched.filter(isExercise).map(() => expect.not.stringMatching(/^$|internal error|_fair|_got|\sassert /i)),
    )
    expect(problems).not.toContain(null)
    expect(await gradesOf(new Session(sessions.services, document))).toEqual([])
  }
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
  ['def double(n):\n    return 1 // (n - 2)', expect.stringContaining('`double(2)` raises `ZeroDivisionError')],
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
  await session.run(source)
  await session.run('unrelated = 1')
  const grades = [{ title: 'Exercise: double', cellId: id, problem }, { problem }]
  expect(await gradesOf(session)).toMatchObject(grades)
  expect(await gradesOf(session.branch(id))).toMatchObject(grades.slice(0, 1))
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
  expect((await gradesOf(session)).slice(1)).toEqual([])
  await session.run('print("h" + "i")')
  expect((await gradesOf(session)).slice(1)).toMatchObject([{ problem: null }])
})

test('an answer key reads back as it was written, whatever its text', () => {
  const exercise = {
    task: 'Do it.\n Check: this',
    hints: ['One.', 'Two.'],
    check: 'if a:\n    assert b\n\nassert c',
    solution: 'hint: int = 1',
    start: 'check: int = 2',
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
