import { expect, test } from 'vitest'
import { endsBlock } from './line-scanner'
import { nameAskedAbout, withoutMagics } from './magics'

test.for([
  ['%pip install x\nx = 1', '# %pip install x\nx = 1'],
  ['if x:\n    !ls', 'if x:\n    pass  # !ls'],
  ['%%bash\nls', '# %%bash\n# ls'],
  ['%%time\nx = 1', '# %%time\nx = 1'],
  ['x = (5\n%y)', 'x = (5\n%y)'],
  ['"""\n%name\n"""', '"""\n%name\n"""'],
])('magics are set aside in %j, and nothing else is', ([source, expected]) => {
  expect(withoutMagics(source)).toBe(expected)
})

test('a question is one name, in any of three pythonNames', () => {
  expect(['a.b?', '??é', 'help( x )', 'x = y?', 'help(1)'].map(nameAskedAbout)).toEqual(['a.b', 'é', 'x', null, null])
  expect(['help()', '?', "'a'.upper?", 'help([].pop)'].map(nameAskedAbout)).toEqual([
    'help()',
    'help()',
    "'a'.upper",
    '[].pop',
  ])
})

test.for([
  ['if x:\n    y\n    ', true],
  ['if x:\n    ', false],
  ['x = [\n    1,\n    ', false],
  ['x = 1\ny = 2\n', false],
  ['x = 1\n\nif x:\n    y\n', false],
])('whether a blank line ends %j', ([source, expected]) => {
  expect(endsBlock(source)).toBe(expected)
})
