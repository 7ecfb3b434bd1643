import { overlap } from '@shared/positions'
import { classNamed } from '../../host/bodies/objects'
import { classInfo } from '../../host/declarations/class-info'
import { replace } from '../../python/edits'
import type { Rule } from './rule'

const NO_ATTRIBUTE = /^Object of type `(\w+)` has no attribute `(\w+)`/

export const RESULT_RULES: Rule[] = [
  {
    id: 'key-as-attribute',
    topic: 'typeddict',
    kind: 'explains',
    message: 'This is a dict, so its fields are keys.',
    help: 'The host gives this as a dict, so its fields are keys and not attributes.',
    find: ({ outline, catalog, findings }) =>
      findings.flatMap((found) => {
        const [, className = '', key] = NO_ATTRIBUTE.exec(found.message) ?? []
        const declared = key && classNamed(catalog, className, null)
        const fields = declared ? classInfo(catalog, declared).lineage.flatMap((each) => each.declaration.fields) : []
        if (!fields.some(({ name }) => name === key)) return []
        return outline
          .of('attribute')
          .filter((node) => node.get('attribute')?.text === key && overlap(outline.rangeOf(node), found))
          .map((node) => {
            const edit = replace({ start: node.get('object')?.end ?? node.start, end: node.end }, `['${key}']`)
            return { node, rewrite: { title: 'Use it as a key', edits: [edit] } }
          })
      }),
  },
]
