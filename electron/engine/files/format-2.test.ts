import fc from 'fast-check'
import { expect, test } from 'vitest'
import { useSessions } from '../testing/sessions'
import { bytesOf, isUnchanged } from './disk'
import { EMPTY_DOCUMENT } from './document'
import { PLAIN_STYLE } from './encoding'
import { readSession } from './read-session'
import { writeSession } from './write-session'

const sessions = useSessions()
const header = (...lines) => ['# /// monty-playground', ...lines.map((line) => `# ${line}`), '# ///', ''].join('\n')

test('a file of any name and any bytes comes back as it was', () => {
  const awkward = fc.constantFrom(
    '%% x',
    '# %%',
    '#',
    '',
    ' ',
    '\n',
    '\r\n',
    '\r',
    '"""',
    '\ufeff',
    '\u2028',
    '\x85',
    '#> a',
    '///',
    'é',
    '\t',
  )
  const name = fc.array(fc.constantFrom('a', ' ', ']', '[stubs]', ' lines=1', '"', 'é', '\n', ' seed=1', '#'), {
    minLength: 1,
    maxLength: 4,
  })
  const bytes = fc.oneof(
    fc.uint8Array(),
    fc.array(awkward).map((parts) => Buffer.from(parts.join(''))),
  )
  fc.assert(
    fc.property(name, bytes, (parts, content) => {
      const files = [
        { path: `/d/${parts.join('')}`, bytes: Buffer.from(content) },
        { path: '/last', bytes: Buffer.from(content) },
      ]
      expect(readSession(writeSession({ ...EMPTY_DOCUMENT, files }))).toMatchObject({ files, cells: [] })
    }),
    { seed: 14, numRuns: 1_000 },
  )
})

test('every setting comes back as it was', () => {
  const settings = {
    profile: 'repl',
    limits: {},
    behaviours: { f: { replies: ['1', 'raise KeyError()'], fail_on_call: 2 } },
    answers: 'recorded',
    cwd: '/my data',
    osPolicy: { datetime: '2025-03-01T09:00:00.000001+02:00', timezone: 'Europe/London', sleep: 'zero' },
    env: { datetime: '2025-03-01', 'A.B': 'two\nlines "x"' },
    inputs: { limit: '[1,\n 2]' },
    mounts: { '/z': 'overlay', '/my data': 'ro' },
  }
  const text = writeSession({ ...EMPTY_DOCUMENT, settings })
  expect(text).toContain('# datetime = 2025-03-01T09:00:00.000001+02:00\n')
  expect(readSession(text).settings).toEqual(settings)
  expect(Object.keys(readSession(text).settings.mounts)).toEqual(['/z', '/my data'])
})

test.for([
  [header('[mounts]', '"/a" = "ro"', '"data" = "ro"'), 4, 'starts with a slash'],
  [header('[mounts]', '"/data" = "readonly"'), 3, '"ro"|"rw"|"overlay"'],
  [header('seed = 1', '[os_policy]', 'datetime = 2025-02-30T09:00:00Z'), 4, 'a time that exists'],
  [header('[os_policy]', 'timezone = "Europe/Londn"'), 3, 'a time zone such as'],
  [header('[env]', 'limit = "1"', '[inputs]', 'limit = 3'), 5, 'a Python expression in quotes'],
  [header('format = 1', '[env]', 'A = "1"'), 3, 'needs format = 2'],
  [`${header('format = 2')}# %% [file /a.txt]\n# one\nprint(1)\n`, 6, 'code needs "# %%"'],
  [`${header('format = 2')}# %% [file /a]\n# %% [file /a/b]\n`, 5, 'there is already a file /a'],
  [`${header('format = 2')}# %% [file a.txt]\n`, 4, 'starts with a slash'],
  [`${header('format = 2')}# %% [restart]\nx = 1\n`, 5, 'holds no code'],
  [`${header('format = 2')}# %%\nf()\n#> a\n\n#-> f('a) => 1\n`, 8, 'a call line reads as in'],
])('a mistake is reported with its line: %j', ([text, line, message]) => {
  expect(() => readSession(text)).toThrow(expect.objectContaining({ line, message: expect.stringContaining(message) }))
})

test('format 1 means what it meant, and a file with no format is format 2 only if it must be', () => {
  const cells = '# %% [restart]\nx = 1\n#-> f(1) => 2\n\n# %% seed=3\ny = 2\n'
  expect(readSession(header('format = 1') + cells).cells).toMatchObject([
    { kind: 'snippet', title: '"[restart]"', source: 'x = 1\n#-> f(1) => 2' },
    { title: '"seed=3"' },
  ])
  expect(readSession(cells).cells[0]).toMatchObject({ kind: 'snippet', recorded: { calls: ['f(1) => 2'] } })
  expect(readSession('# %% [file /data/a.csv]\n# a,b\n\n# %% [restart]\n')).toMatchObject({
    files: [{ bytes: Buffer.from('a,b\n') }],
    cells: [{ kind: 'restart' }],
  })
})

test('a format 1 session is unchanged by running it, and keeps its results when it is changed', async () => {
  // Format 1 counted the note when it chose the snippet's seed.
  const text = `${header('profile = "code-mode"', 'seed = 5')}# %% [stubs]\ndef f() -> int: ...\n# %% [markdown]\n# A note\n#%% [restart]\nimport random\nrandom.random()\n#=> 0.3898339501015142\n# %%\nx = await call_tool('f', {})\n`
  const opened = { document: readSession(text), bytes: Buffer.from(text), style: PLAIN_STYLE, isNotebook: false }
  const session = sessions.start(opened.document)
  await session.revisions.runAll()
  expect(isUnchanged(session.document, opened.document)).toBe(true)
  await session.files.put([{ path: '/data/a', bytes: Buffer.from('a') }])
  const saved = bytesOf(session.document, opened).toString()
  expect(saved).toMatch(/format = 2.*# %% seed=6 "\[restart\]"\n.*#-> f\(\)/s)
  const reopened = sessions.start(readSession(saved))
  await reopened.revisions.runAll()
  expect(reopened.view.cells.map(({ previous }) => previous)).toEqual([null, null, null])
})

test('in format 2 a note does not change random', async () => {
  const session = sessions.open({ profile: 'python_repl' })
  const first = await session.run('1')
  const value = await session.value('import random\nrandom.random()')
  session.revisions.insert('note', 'A note', first.id)
  expect((await sessions.reopen(session)).view.cells[2].result.value).toBe(value)
})

test('a changed file is rewritten in its place, and the rest keeps its spelling', () => {
  const text = `${header('format=2  # mine')}\n#%% [file /a]\n#one\n\n#%%\nx=1\n\n#%% [file /b]\n#two\n`
  const opened = { document: readSession(text), bytes: Buffer.from(text), style: PLAIN_STYLE, isNotebook: false }
  const files = [
    opened.document.files[0],
    { path: '/b', bytes: Buffer.from('2\n') },
    { path: '/c', bytes: Buffer.from('') },
  ]
  expect(bytesOf({ ...opened.document, files }, opened).toString()).toBe(
    text.replace('#%% [file /b]\n#two\n', '# %% [file /b]\n# 2\n\n# %% [file /c]\n'),
  )
})
