// Monty has no properties, and a stub file's module object holds only copies. So wherever a body names such an
// attribute, it goes through a helper that looks at what the object turns out to be.
import { weakMemo } from '../../memo'
import { type Edit, insert, lineEndsOf, replace } from '../../python/edits'
import type { Node } from '../../python/syntax'
import type { Catalog } from '../declarations/catalog'
import { isProperty } from '../declarations/class-info'

const indirectNames = weakMemo(
  (catalog: Catalog) =>
    new Set(
      [...catalog.all()].flatMap(({ declaration, scope }) => {
        if (declaration.kind === 'class') return declaration.methods.filter(isProperty).map(({ name }) => name)
        return declaration.kind === 'variable' && scope.module !== null ? [declaration.name] : []
      }),
    ),
)

export function attributeEdits(catalog: Catalog, node: Node): Edit[] {
  const [object, name = ''] = node.type === 'attribute' ? [node.get('object'), node.get('attribute')?.text] : []
  if (!object || object.text === 'super()' || !indirectNames(catalog).has(name)) return []
  const between = (end: number, text: string) =>
    replace({ start: object.end, end }, text + lineEndsOf(node.source.slice(object.end, end)))
  const statement = node.field === 'left' && node.parent?.type.endsWith('assignment') ? node.parent : undefined
  if (!statement) return isTarget(node) ? [] : [insert(node.start, '__read__('), between(node.end, `, '${name}')`)]

  const right = statement.get('right')
  if (!right || right.type === 'assignment' || statement.parent?.type !== 'expression_statement') return []
  const operator = statement.type === 'assignment' ? '' : node.source.slice(node.end, right.start).trim().slice(0, -1)
  const change = operator ? `'${operator}='` : 'None'
  return [insert(node.start, '__assign__('), between(right.start, `, '${name}', ${change}, (`), insert(right.end, '))')]
}

function isTarget({ parent, field }: Node): boolean {
  return /pattern|^delete_statement$/.test(parent?.type ?? '') || (field === 'left' && /^for_/.test(parent?.type ?? ''))
}
