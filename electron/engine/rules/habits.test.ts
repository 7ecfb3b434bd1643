import { expect, test } from 'vitest'
import { useSessions } from '../testing/sessions'

const sessions = useSessions()
const assess = (source) => sessions.open().drafts.assess({ source, editing: null }, false)

test.for([
  ['print(“a”, ‘it’s’)', `print("a", 'it’s')`],
  ['if\u00a0True:\n\u00a0\u00a0print("“kept”")', 'if True:\n  print("“kept”")'],
  ['%load_ext x\n!ls\n1', '# %load_ext x\n# !ls\n1'],
])('%j gets one fix that makes it run', async ([source, fixed]) => {
  expect((await assess(source)).findings.find(({ fix }) => fix)?.fix.source).toBe(fixed)
  expect((await assess(fixed)).verdict).toBe('runs')
})

test('`_` is explained, unless it is a variable', async () => {
  expect((await assess('_ + 1')).findings[0].help).toContain('last value')
  expect((await assess('for _ in [1]:\n    print(_)')).findings).toEqual([])
})

test('the subject of a match may be a list', async () => {
  const assessed = await assess('a, b = 1, 2\nmatch [a, b]:\n    case [1, y]:\n        print(y)')
  expect(assessed).toMatchObject({ verdict: 'runs', findings: [] })
})
