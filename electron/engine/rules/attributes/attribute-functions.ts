// Monty lacks `delattr`, and the methods of `object` that a class's own attribute hooks call.
//
//   delattr(box, name)                       →      delete_attribute(box, name)
//   object.__getattribute__(self, name)      →      find_attribute(self, name)
import { replace } from '../../python/edits'
import { stringOf } from '../../python/literals'
import { argumentsOf, callOf } from '../../python/outline'
import { helper } from '../helpers/library'
import { type Rule, sharing } from '../rule'
import { routed } from './routing'

const HELPERS: Record<string, string> = {
  delattr: 'delete_attribute',
  'object.__delattr__': 'remove_attribute',
  'object.__getattribute__': 'find_attribute',
}

export const attributeFunctions: Rule = {
  id: 'attribute-functions',
  topic: 'delattr',
  kind: 'fails',
  probe: 'delattr',
  message: 'Monty cannot take an attribute away, or look one up past a hook.',
  help: 'Set it to `None`, or keep such values in a dict.',
  looksAt: { names: Object.keys(HELPERS) },
  check: (mentions, { outline }) =>
    sharing(mentions, () => {
      const deleting = mentions.filter((mention) => outline.dotted(mention) !== 'object.__getattribute__')
      const names = deleting.map((mention) => stringOf(argumentsOf(callOf(mention) ?? mention).positional[1]))
      // What has been deleted leaves a marker, which only the helpers know.
      const known = names.flatMap((name) => name ?? [])
      const routing = routed(
        { names: known.length < names.length ? null : known, reads: true, writes: true, mayBe: () => true },
        outline,
      )
      const edits = mentions.map((mention) => replace(mention, helper(HELPERS[outline.dotted(mention) ?? ''] ?? '')))
      return {
        title: 'Use a helper',
        edits: [
          ...edits,
          ...(deleting.length > 0 ? routing.filter((edit) => !mentions.some((mention) => mention.contains(edit))) : []),
        ],
      }
    }),
}
