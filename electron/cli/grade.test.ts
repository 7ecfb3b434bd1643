import { readFileSync } from 'node:fs'
import Papa from 'papaparse'
import { beforeAll, expect, test } from 'vitest'
import { LESSONS_FOLDER } from '../engine/learn/lessons'
import { cli, folderWith } from './testing/cli'

const LESSON = `${LESSONS_FOLDER}/04-host-functions.py`
const GIVEN = /^def readings.*\n.*\n\nreadings.*\n/m
const RIGHT =
  'def readings(cities):\n    found = {}\n    for c in cities:\n        try:\n            found[c] = get_temperature(c)\n        except KeyError:\n            pass\n    return found\n'
const WRONG = 'def readings(cities):\n    return {}\n'

let handout = ''
beforeAll(async () => {
  handout = (await cli(['export', LESSON, '--to', 'handout'])).stdout
})

test('a handout has tasks, hints and checks, no solutions, and passes `test`', async () => {
  expect(handout).toMatch(/leave out a city.*Hint: A comprehension.*Check:.*'get_temperature' in host_calls/s)
  expect(handout).not.toMatch(/Solution|except KeyError|names\[id\]/)
  expect(await cli(['test', '-'], { input: handout })).toMatchObject({ code: 0 })
})

test("a handout leaves out the teacher's own right answers, and a file that is no lesson is named", async () => {
  const tried = `${readFileSync(LESSON, 'utf8')}\n# %%\nfirst_half = 1\n# %%\n${RIGHT}`
  const { stdout, stderr } = await cli(['export', '-', '--to', 'handout'], { input: tried })
  expect([stdout, stderr]).toEqual([handout, expect.stringContaining('leaves out 2 snippets')])
  const solvedInPlace = readFileSync(LESSON, 'utf8').replace(GIVEN, RIGHT)
  for (const [input, cause] of [
    [solvedInPlace, 'passes as it is given'],
    ['x = 1', 'it is no lesson'],
  ])
    expect(await cli(['export', '-', '--to', 'handout'], { input })).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    })
})

test("learners are marked by the teacher's checks and stubs, and a bad file costs only its own row", async () => {
  const wrong = handout.replace(GIVEN, WRONG)
  const cwd = folderWith({
    'right.py': handout.replace(GIVEN, RIGHT),
    'at-the-prompt.py': `${wrong}\n# %%\n${RIGHT}`,
    'plain.py': `\ufeff${RIGHT}`.replaceAll('\n', '\r\n'),
    'untouched.py': handout.replaceAll('\n', '  \n'),
    'no-marker.py': `${handout}\n${RIGHT}`,
    'notepad.txt': RIGHT,
    'photo.png': '',
    'other-stub.py': handout.replace(
      GIVEN,
      "def readings(cities):\n    get_user(1)\n    return {c: 21.5 for c in cities if c != 'Atlantis'}\n",
    ),
    '=wrong.py': wrong,
    'own-check.py': wrong.replace(/^# {5}assert .*$/gm, '#     assert True'),
    'own-stub.py': handout
      .replace(
        GIVEN,
        'def readings(cities):\n    return {c: get_temperature(c) for c in cities if get_temperature(c)}\n',
      )
      .replace('raise KeyError(city)', 'return 0'),
    'endless.py': `while True: pass\n# %%\nimport time\ntime.sleep(9)\n# %%\n${RIGHT}`,
    'unreadable.py': '# /// monty-playground\n# format = 9\n# ///',
  })
  const { code, stdout } = await cli(['grade', LESSON, cwd, '--json'])
  const { learners, exercises } = JSON.parse(stdout)
  const marks = Object.fromEntries(
    learners.map(({ file, exercises: [first] }) => [file.slice(cwd.length + 1).replace(/\.\w+$/, ''), first.reason]),
  )
  const empty = expect.stringMatching(/should be `\{'Oslo': 21.5, 'Lima': 21.5\}`, and is `\{\}`/)
  expect([code, marks]).toEqual([
    0,
    {
      right: null,
      'at-the-prompt': null,
      plain: null,
      'no-marker': null,
      notepad: null,
      photo: expect.stringContaining('no Python file'),
      'other-stub': expect.stringContaining('call `get_temperature`'),
      endless: null,
      untouched: 'It was not answered.',
      '=wrong': empty,
      'own-check': empty,
      'own-stub': expect.stringContaining('KeyError'),
      unreadable: expect.stringContaining('format'),
    },
  ])
  expect(exercises[0]).toMatchObject({ solved: 6, wrongAnswers: [{ reason: empty, files: { length: 2 } }, {}, {}] })

  const csv = Papa.parse((await cli(['grade', LESSON, '=wrong.py', '--csv'], { cwd })).stdout.trim()).data
  expect(csv.map((row) => row.slice(0, 4))).toEqual([
    ['file', 'solved', 'survive a failing call', 'survive a failing call: reason'],
    ["'=wrong.py", '0', '0', empty],
  ])
  expect((await cli(['grade', LESSON, 'right.py', '=wrong.py'], { cwd })).stdout).toMatch(/right\.py +ok +- +- +1 of 3/)
})

test('a printed answer counts right below its exercise, and a wrong one there is told so', async () => {
  const exercise = (name) =>
    `# %% [markdown] Exercise: ${name}\n# Check:\n#     assert printed == '${name}\\n'\n# Solution:\n#     print('${name}')\n\n# %% Exercise: ${name}\npass\n\n`
  const below = (code) => `${exercise('a')}# %%\n${code}\n\n${exercise('b')}`
  const cwd = folderWith({
    'lesson.py': exercise('a') + exercise('b'),
    '1.py': below("print('a')"),
    '2.py': below('print(1)'),
  })
  const { learners } = (await cli(['grade', 'lesson.py', '.', '--json'], { cwd })).json()
  expect(learners.map(({ exercises }) => exercises[0].reason)).toEqual([
    null,
    expect.stringMatching(/^What it prints should be/),
  ])
})

test("a learner's own recorded answers are not believed", async () => {
  const lesson = `${LESSONS_FOLDER}/19-a-recorded-run.py`
  const text = (await cli(['export', lesson, '--to', 'handout'])).stdout
  const cwd = folderWith({
    'forged.py': text
      .replaceAll("'assignee': None", "'assignee': 'nobody'")
      .replace(/^workload\('open'\)/m, '$& # Mine.'),
    'right.py': text.replace(/^( +name = )ticket\['assignee'\]/m, "$1(ticket['assignee'] or 'nobody')"),
  })
  const { learners } = JSON.parse((await cli(['grade', lesson, cwd, '--json'])).stdout)
  expect(learners.map(({ exercises }) => exercises[0].reason)).toEqual([
    expect.stringContaining('AttributeError'),
    null,
  ])
})
