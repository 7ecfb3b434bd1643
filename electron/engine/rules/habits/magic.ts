// IPython's `%magic` and `!shell` lines come along from notebooks, and are not Python. They become comments.
//
//   !pip install x      →      # !pip install x
import { magicsIn } from '@shared/magics'
import { type Rule, sharing } from '../rule'

export const magic: Rule = {
  id: 'magic',
  kind: 'explains',
  message: 'This is a command for IPython, not Python.',
  help: 'Monty has no `%` magics, no `!` shell and no packages to install. To time code, use `time.perf_counter()`.',
  looksAt: { objections: ['syntax'] },
  check(_, { outline }) {
    const edits = magicsIn(outline.source)
    return sharing(edits, () => ({ title: "Comment out IPython's lines", edits }))
  },
}
