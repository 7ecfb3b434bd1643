// What comes along from a notebook, a chat or a word processor, and is not Python.
import { magicsIn } from '@shared/magics'
import type { Edit } from '../../python/edits'
import type { Hit, Rule } from './rule'

/** Comments and strings come first, so that what is inside them is passed over. */
const TYPOGRAPHY =
  /#.*|("""|''')[\s\S]*?\1|(["'])(?:\\.|(?!\2).)*\2|(?<double>[“”„].*?[“”"])|(?<single>[‘’].*?[‘’'](?!\w))|(?<space>[\u00a0\u2000-\u200b\u202f\u3000]+)/g

export const HABIT_RULES: Rule[] = [
  {
    id: 'magic',
    kind: 'explains',
    message: 'This is a command for IPython, not Python.',
    help: 'Monty has no `%` magics, no `!` shell and no packages to install. To time code, use `time.perf_counter()`.',
    find: ({ outline }) => mendedTogether("Comment out IPython's lines", magicsIn(outline.source)),
  },
  {
    id: 'typography',
    kind: 'explains',
    message: 'This character looks like a quote or a space, and is neither to Python.',
    help: 'Word processors and chats put in curly quotes and no-break spaces. Python needs the plain ones.',
    find: ({ outline }) => mendedTogether('Use plain quotes and spaces', plainTypography(outline.source)),
  },
  {
    id: 'last-value',
    kind: 'explains',
    message: 'Monty has no `_` for the last value.',
    help: "`_` is the last value in IPython and in Python's own prompt, but not on Monty. Give the value a name: `result = …`.",
    find: ({ outline }) => (outline.meaningOf('_') ? [] : outline.reads('_').map((node) => ({ node }))),
  },
]

/** Any one hit fixes them all, however many there are. */
function mendedTogether(title: string, edits: Edit[]): Hit[] {
  return edits.map((edit, at) => ({ node: edit, rewrite: { title, edits: at === 0 ? edits : [] } }))
}

function plainTypography(source: string): Edit[] {
  return [...source.matchAll(TYPOGRAPHY)].flatMap(({ index, 0: found, groups: { double, single, space } = {} }) => {
    const quote = double ? '"' : "'"
    const text = space ? space.replaceAll('\u200b', '').replace(/./g, ' ') : quote + found.slice(1, -1) + quote
    return double || single || space ? [{ start: index, end: index + found.length, text }] : []
  })
}
