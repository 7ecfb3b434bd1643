// `_` is the last value in IPython and at Python's own prompt, but not on Monty. There is no rewrite.
import type { Rule } from '../rule'

export const lastValue: Rule = {
  id: 'last-value',
  kind: 'explains',
  message: 'Monty has no `_` for the last value.',
  help: "`_` is the last value in IPython and in Python's own prompt, but not on Monty. Give the value a name: `result = …`.",
  looksAt: { names: ['_'] },
  check: (reads, { outline }) => (outline.meaningOf('_') ? [] : reads.map((node) => ({ node }))),
}
