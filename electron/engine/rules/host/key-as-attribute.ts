// The host gives a TypedDict as a plain dict, so its fields are keys.
//
//   order.total      →      order['total']
//
// The original raises on CPython too, so the rewrite is no part of Fix all.
import { classNamed } from '../../host/bodies/objects'
import { classInfo } from '../../host/declarations/class-info'
import { replace } from '../../python/edits'
import { readObjection, spanOf } from '../messages'
import type { Rule } from '../rule'

export const keyAsAttribute: Rule = {
  id: 'key-as-attribute',
  topic: 'typeddict',
  kind: 'explains',
  message: 'This is a dict, so its fields are keys.',
  help: 'The host gives this as a dict, so its fields are keys and not attributes.',
  looksAt: { objections: ['no-attribute'] },
  check: (_, { outline, catalog, findings }) =>
    findings.flatMap((found) => {
      const { kind, holder, name } = readObjection(found)
      const declared = kind === 'no-attribute' && classNamed(catalog, holder, null)
      const fields = declared ? classInfo(catalog, declared).lineage.flatMap((each) => each.declaration.fields) : []
      const { start, end } = spanOf(found, outline.source)
      const node = outline.attributes(name).find((each) => each.start < end && start < each.end)
      if (!node || !fields.some((field) => field.name === name)) return []
      const edits = [replace({ start: node.get('object')?.end ?? node.start, end: node.end }, `['${name}']`)]
      return {
        node,
        rewrite: { title: 'Use it as a key', edits, caveat: 'It then reads the field, where it raised before.' },
      }
    }),
}
