// The checker takes a dict in a variable for a plain `dict`, and refuses it where the stubs want a TypedDict.
//
//   order = {'item': 'tea'}      →      order: Order = {'item': 'tea'}
//   place(order)                        place(order)
import { insert } from '../../python/edits'
import { isTarget } from '../../python/names'
import { readObjection, spanOf } from '../messages'
import type { Rule } from '../rule'

export const dictForTypedDict: Rule = {
  id: 'dict-for-typeddict',
  kind: 'explains',
  message: 'The checker takes a dict in a variable for a plain `dict`.',
  help: 'Annotate the variable with the `TypedDict`, or write the dict in the call.',
  looksAt: { objections: ['plain-dict'] },
  check: (_, { outline, catalog, findings }) =>
    findings.flatMap((found) => {
      const { kind, name: expected } = readObjection(found)
      const { start, end } = spanOf(found, outline.source)
      const covered = outline.nodeAt(start, end)
      const node = covered.get('value') ?? covered
      const variable = outline.variableOf(node)
      const typeName = expected.startsWith('list[') ? expected.slice('list['.length, -1) : expected
      if (kind !== 'plain-dict' || !variable || typeName === typeName.toLowerCase()) return []
      const [binding] = variable.bindings
      const isLiteral =
        ['dictionary', 'list'].includes(binding?.value?.type ?? '') && binding?.node.parent?.children.length === 2
      const isFilledLater = variable.reads.some(({ field, parent }) => field === 'value' && parent && isTarget(parent))
      const canAnnotate =
        binding && isLiteral && !variable.isRebound && !isFilledLater && catalog.members(null, typeName).length > 0
      return {
        node,
        rewrite: canAnnotate
          ? { title: `Annotate ${node.text} as ${expected}`, edits: [insert(binding.node.end, `: ${expected}`)] }
          : null,
      }
    }),
}
