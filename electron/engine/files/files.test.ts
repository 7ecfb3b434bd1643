import { isBlankRecord } from '@shared/results'
import { DEFAULT_SETTINGS } from '@shared/settings'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { folderWith } from '../../cli/testing/cli'
import { bytesOf, openSessionFile } from './disk'
import { FileError } from './document'
import { lineOfSetting, strayBehaviours } from './header-lines'
import { readSession } from './read-session'
import { writeSession } from './write-session'

const SAMPLE =
  '# /// monty-playground\n# format = 1\n# type-check = "warn"\n# ///\n\n# %% [stubs]\ndef f() -> int: ...\n\n# %% [markdown]\n# A note\n\n# %%\nprint("é")\n#> é\n\n# %%\n1\n#=> 1\n'
const open = (content, name = 'a séance.py') => openSessionFile(`${folderWith({ [name]: content })}/${name}`)
const essence = ({ settings, stubs, cells }) => ({
  settings,
  stubs,
  cells: cells.map(({ title: _, recorded, ...cell }) => ({
    ...cell,
    recorded: isBlankRecord(recorded) ? null : recorded,
  })),
})

const piece = fc.oneof(
  fc.constantFrom(
    '\n',
    '\n',
    '# %%',
    '# %% [stubs]',
    '#> a',
    '#=> 1',
    '#!>',
    '#-> f(1) => 2',
    '#-? f(',
    '# => 1',
    '# end',
    '"""',
    "'",
    '(',
    '\\',
    ' ',
    '\t',
    '# ///',
    '# /// monty-playground',
    'x = 1',
    '\0',
    '\x1b',
    '\u2028',
  ),
  fc.string({ unit: 'grapheme', maxLength: 4 }),
)
const text = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(''))

test('any session survives the file', () => {
  const filled = text.filter(Boolean)
  const output = fc
    .array(filled, { maxLength: 3 })
    .map((texts) => texts.map((each, at) => ({ stream: at % 2 ? 'stderr' : 'stdout', text: each })))
  const recorded = fc
    .record({ output, value: fc.option(text), error: fc.option(filled) })
    .map((each) => (each.output.length || each.value !== null || each.error ? each : null))
  const cell = fc.oneof(
    fc.record({
      kind: fc.constant('snippet'),
      source: text,
      title: fc.constant(''),
      skipCheck: fc.boolean(),
      recorded,
    }),
    text.map((source) => ({ kind: 'note', source, title: '', skipCheck: false, recorded: null })),
  )
  const stubText = text.map((each) => `${each}x\n`)
  fc.assert(
    fc.property(fc.array(cell, { maxLength: 4 }), stubText, stubText, fc.nat(), (cells, globals, module, delay_ms) => {
      const settings = {
        ...DEFAULT_SETTINGS,
        limits: { max_memory: 5_000_000 },
        behaviours: { 'tools.mail.send': { delay_ms: delay_ms % 1000, raises: globals } },
      }
      const document = {
        preamble: '',
        files: [],
        seed: 3,
        settings,
        cells,
        stubs: [
          { module: null, source: globals },
          { module: 'tools.mail', source: module },
        ],
      }
      expect(readSession(writeSession(document))).toMatchObject(document)
    }),
    { seed: 1, numRuns: 2_000 },
  )
})

test('malformed text is read, or refused with a cause', () => {
  fc.assert(
    fc.property(fc.nat(SAMPLE.length), text, (at, junk) => {
      try {
        expect(readSession(SAMPLE.slice(0, at) + junk + SAMPLE.slice(at)).cells).toBeInstanceOf(Array)
      } catch (error) {
        expect(error).toBeInstanceOf(FileError)
      }
    }),
    { seed: 2, numRuns: 2_000 },
  )
})

test.for([
  ['a BOM', `\ufeff${SAMPLE}`],
  ['UTF-16', Buffer.from(`\ufeff${SAMPLE}`, 'utf16le')],
  ['CRLF', SAMPLE.replaceAll('\n', '\r\n')],
  ['CR', SAMPLE.replaceAll('\n', '\r')],
  ['a coding line', Buffer.from(`# -*- coding: latin-1 -*-\n${SAMPLE}`, 'latin1')],
  ['no final newline', SAMPLE.trimEnd()],
  [
    'tight, titled markers in another case',
    SAMPLE.replace('# %% [stubs]', '#%% [Stubs]').replace('# %%\n', '#%% First\n'),
  ],
  ['a shebang', `#!/usr/bin/env python\n# Licence\n${SAMPLE}`],
])('a file with %s reads the same, and saves unchanged', async ([, content]) => {
  const opened = await open(content)
  expect(essence(opened.document)).toEqual(essence(readSession(SAMPLE)))
  expect(bytesOf(opened.document, opened)).toEqual(Buffer.from(content))
})

const HANDWRITTEN = `#!/usr/bin/env python
# /// monty-playground
# # Why it only warns:
# format = 2
# type-check = "warn"  # legacy code
# ///
#%% [Stubs] billing
def a() -> int: ...
#%% [raw]
# text


# %%
1
#=> 2

# %%

# %% [stubs] more
def b() -> int: ...
# In[3]:
a()
`
const withCell =
  (at, change) =>
  ({ cells }) => ({ cells: cells.with(at, { ...cells[at], ...change }) })
const gave = (value) => ({ recorded: { output: [], value, error: null, calls: [] } })

test.for([
  ['a result', withCell(1, gave('1')), ['#=> 2', '#=> 1']],
  ['a first result', withCell(2, gave('7')), [/$/, '#=> 7\n']],
  ['a snippet', withCell(1, { source: '2' }), ['1\n#=> 2', '2\n#=> 2']],
  ['a new snippet', ({ cells }) => ({ cells: [...cells, { ...cells[2], source: 'b()' }] }), [/$/, '\n# %%\nb()\n']],
  ['a deletion', ({ cells }) => ({ cells: cells.slice(0, 2) }), ['# In[3]:\na()\n', '']],
  ['a seed', () => ({ seed: 4 }), ['# # Why', '# seed = 4\n$&']],
  [
    'a setting',
    ({ settings }) => ({ settings: { ...settings, profile: 'code-mode' } }),
    ['# type-check', '# profile = "code-mode"\n$&'],
  ],
  [
    'a new module',
    ({ stubs }) => ({ stubs: [...stubs, { module: 'm', source: 'x: int\n' }] }),
    ['# In[3]', '\n# %% [module m]\nx: int\n\n$&'],
  ],
])('saving %s changes nothing else in the file', async ([, change, [old, now]]) => {
  const opened = await open(HANDWRITTEN)
  const saved = bytesOf({ ...opened.document, ...change(opened.document) }, opened)
  expect(saved.toString()).toBe(HANDWRITTEN.replace(old, now))
})

test('any edit to a handwritten file survives saving', async () => {
  const files = await Promise.all(
    [HANDWRITTEN, '# A script\nx = 1\n', 'x = 1\n# %%\nx\n', ''].map((each) => open(each)),
  )
  const edits = fc.record({
    file: fc.constantFrom(...files),
    at: fc.nat(3),
    cut: fc.nat(2),
    source: text,
    stubs: fc.option(text),
  })
  fc.assert(
    fc.property(edits, ({ file, at, cut, source, stubs }) => {
      const cell = { kind: 'snippet', source, title: '', skipCheck: false, recorded: null }
      const document = {
        ...file.document,
        cells: file.document.cells.toSpliced(at, cut, cell),
        ...(stubs && { stubs: [{ module: null, source: `${stubs}x\n` }] }),
      }
      expect(essence(readSession(bytesOf(document, file).toString()))).toEqual(essence(document))
    }),
    { seed: 3, numRuns: 1_000 },
  )
})

test('settings for a stub that is not declared are named, with their line', async () => {
  const opened = await open(
    SAMPLE.replace('# ///\n', '# [stubs.f]\n# delay_ms = 1\n# [stubs.ff]\n# delay_ms = 1\n# ///\n'),
  )
  const strays = strayBehaviours(opened, opened.document.stubs)
  expect(strays.map(({ key, message }) => ({ line: lineOfSetting(opened, key), message }))).toEqual([
    { line: 6, message: expect.stringMatching(/"ff".*did you mean "f"/) },
  ])
})

test('a notebook opens', async () => {
  const cells = [
    { cell_type: 'markdown', source: ['# Hi'] },
    { cell_type: 'code', source: ['%time 1\n', '2'], outputs: [] },
  ]
  expect((await open(JSON.stringify({ nbformat: 4, cells }), 'a.ipynb')).document.cells).toMatchObject([
    { kind: 'note', source: expect.stringContaining('turned into comments') },
    { kind: 'note', source: '# Hi' },
    { source: '1  # %time\n2' },
  ])
})

test.for([
  [
    'a misspelt key',
    SAMPLE.replace('type-check', 'typecheck'),
    { line: 3, message: expect.stringContaining('type-check') },
  ],
  ['a bad value', SAMPLE.replace('warn', 'wran'), { line: 3, message: expect.stringContaining('wran') }],
  ['a newer format', SAMPLE.replace('format = 1', 'format = 3'), { message: expect.stringContaining('newer') }],
  ['binary', Buffer.from([137, 80, 78, 71, 0, 0, 0, 13, 255, 1]), { message: expect.stringContaining('binary') }],
  ['over 20 MB', Buffer.alloc(21e6, 35), { message: expect.stringContaining('20 MB') }],
])('%s is refused with the cause', async ([, content, error]) => {
  await expect(open(content)).rejects.toMatchObject(error)
})
