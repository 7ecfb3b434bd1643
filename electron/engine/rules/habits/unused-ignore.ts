// Monty's checker refuses a snippet for a `# type: ignore` that has nothing to ignore, so the comment goes.
//
//   size = 1  # type: ignore      →      size = 1
import { replace } from '../../python/edits'
import { readObjection, spanOf } from '../messages'
import type { Rule } from '../rule'

export const unusedIgnore: Rule = {
  id: 'unused-ignore',
  kind: 'explains',
  message: 'The checker has no objection here to ignore.',
  help: 'A host that type-checks refuses a snippet even for this. Remove the comment.',
  looksAt: { objections: ['unused-ignore'] },
  check: (_, { outline: { source, comments }, findings }) =>
    findings
      .filter((found) => readObjection(found).kind === 'unused-ignore')
      .map((found) => {
        const node = spanOf(found, source)
        const comment = comments.find(({ start, end }) => start <= node.start && node.start < end) ?? node
        // With more of the comment after it, the `#` stays.
        let start = source.slice(node.end, comment.end).trim() ? node.start + 1 : node.start
        while (start <= node.start && ' \t'.includes(source[start - 1] ?? '\n')) start--
        return { node, rewrite: { title: 'Remove the comment', edits: [replace({ start, end: node.end }, '')] } }
      }),
}
