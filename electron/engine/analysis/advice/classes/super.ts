import { type Edit, replace } from '../../../python/edits'
import { readFunction } from '../../../python/functions'
import { hierarchyOf, methodAround, type OwnClass } from '../../../python/hierarchy'
import { argumentsOf, type Outline } from '../../../python/outline'
import type { Node } from '../../../python/syntax'
import { prependArgument, removeStatement } from '../editing'
import { helper } from '../helpers/library'
import type { Rule } from '../rule'

export const SUPER_RULE: Rule = {
  id: 'super',
  kind: 'fails',
  probe: 'super',
  message: 'Monty has no `super()`.',
  help: 'Name the base class: `Base.__init__(self, value)`.',
  find: ({ outline }) =>
    outline.callsTo('super').map((call) => {
      const edits = namingTheBase(call, outline)
      return {
        node: call.get('function') ?? call,
        about: { id: 'missing-builtin', topic: 'super' },
        rewrite: edits && { title: 'Name the base class', edits },
      }
    }),
}

function namingTheBase(call: Node, outline: Outline): Edit[] | null {
  const hierarchy = hierarchyOf(outline)
  const [definition, attribute] = [methodAround(call), call.parent]
  const [named] = argumentsOf(call).positional
  const own = named ? hierarchy.named(named.text) : hierarchy.around(call)
  if (!definition || !own || attribute?.type !== 'attribute') return null
  const { parameters, decorators } = readFunction(
    definition.parent?.type === 'decorated_definition' ? definition.parent : definition,
  )
  const [self, name] = [parameters[0]?.name, attribute.get('attribute')?.text ?? '']
  if (!self || decorators.length > 0) return null
  const outer = attribute.field === 'function' ? attribute.parent : null
  const passingSelf = outer && name !== '__new__' ? prependArgument(outer, self) : []
  const ancestors = hierarchy.lineageOf(own).slice(1)
  const defines = (each: OwnClass) =>
    each.isDataclass || [...each.methods, ...each.fields].some((member) => member.name === name)

  // With several bases, which comes next depends on the object's own class.
  if (hierarchy.familyOf([own]).some(({ bases }) => bases.length > 1))
    return outer && [replace(attribute, `${helper('inherited')}(${own.name}, ${self}, '${name}')`), ...passingSelf]
  const [base] = own.bases
  const unseen = [own, ...ancestors]
    .flatMap(({ bases }) => bases)
    .filter(({ text }) => !hierarchy.named(text) && text !== 'object')
  if (unseen.some((each) => outline.dotted(each))) return null
  if (base && (unseen.length > 0 || ancestors.some(defines))) return [replace(call, base.text), ...passingSelf]
  const isForNothing = /^__init(_subclass)?__$/.test(name) && outer?.parent?.type === 'expression_statement'
  return isForNothing && outer.parent ? [removeStatement(outer.parent)] : [replace(call, 'object'), ...passingSelf]
}
