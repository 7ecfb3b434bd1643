// On Monty a dataclass does not inherit its base's fields, so its arguments go to the wrong ones. They are repeated.
//
//   @dataclass                   @dataclass
//   class Job(Task):         →   class Job(Task):
//       owner: str                   name: str
//                                    owner: str
//
// A default that is not a constant is taken from the base, so that it is still worked out only once.
import { type Edit, replace } from '../../python/edits'
import { hierarchyOf, type OwnClass } from '../../python/hierarchy'
import { literalOf } from '../../python/literals'
import type { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { verbatim } from '../editing/lines'
import { addToBlock } from '../editing/statements'
import { attempt, cannot, type Rule } from '../rule'
import { allFieldsOf, type Field, ownFieldsOf } from './dataclass-fields'

export const dataclassInheritance: Rule = {
  id: 'dataclass-inheritance',
  kind: 'differs',
  probe:
    'from dataclasses import dataclass\n@dataclass\nclass A:\n    x: int\n@dataclass\nclass B(A):\n    y: int\nB(1, 2)',
  message:
    "On Monty a dataclass does not inherit its base's fields, so its arguments go to other fields than in CPython.",
  help: "Repeat the base's fields at the top of the subclass.",
  looksAt: { names: ['dataclasses.dataclass'] },
  check: (_, { outline }) =>
    hierarchyOf(outline).classes.flatMap((own) => {
      if (own.bases.length === 0 || !hierarchyOf(outline).dataclassDecoratorOf(own)) return []
      const all = allFieldsOf(own, outline).filter(({ kind }) => kind !== 'KW_ONLY')
      const declared = ownFieldsOf(own, outline).filter(({ kind }) => kind !== 'KW_ONLY')
      if (all.every((field, at) => field.name === declared[at]?.name)) return []
      return {
        node: own.bases[0] ?? own.definition,
        ...attempt(() => ({ title: "Repeat the base's fields", edits: repeating(own, all, declared, outline) })),
      }
    }),
}

/** The fields up to the last that is out of place are declared at the top. Those of them that the class has move there. */
function repeating(own: OwnClass, all: Field[], declared: Field[], outline: Outline): Edit[] {
  let count = all.length
  for (let at = declared.length - 1; at >= 0 && all[count - 1]?.name === declared[at]?.name; at--) count--
  const fields = all.slice(0, count)
  const moved = fields.filter(({ owner }) => owner === own)
  if (
    moved.some(({ line }) =>
      line
        .find('identifier')
        .some((name) => outline.reads(name).includes(name) && outline.variableOf(name)?.scope === own.scope),
    )
  )
    cannot("A field that would move up reads another of the class's names.")
  const lines = fields.map((field) =>
    verbatim(field.owner === own ? field.line.text : declarationOf(field, own, outline)),
  )
  return [...addToBlock(own.body, lines.join('\n'), 'start'), ...moved.map(({ line }) => replace(line, 'pass'))]
}

function declarationOf({ name, line, owner, options }: Field, heir: OwnClass, outline: Outline): string {
  const value = line.get('right')
  const means = (text: string, variable: unknown) => outline.scopes.lookUp(text, heir.body) === variable
  const isSteady = (node: Node) =>
    node.find('identifier').every((each) => {
      const variable = outline.variableOf(each)
      return (
        !variable ||
        node.contains(variable.scope.node) ||
        (means(each.text, variable) && (!variable.isRebound || each.ancestor('lambda')))
      )
    })
  const canRepeat = (node: Node) =>
    isSteady(node) &&
    (literalOf(node) !== undefined || ['identifier', 'attribute', 'lambda', 'dictionary'].includes(node.type))
  if (
    !value ||
    (options.size > 0 ? isSteady(value) && [...options.values()].every(canRepeat) : literalOf(value) !== undefined)
  )
    return line.text
  const variable = outline.variableOf(owner.definition.get('name'))
  if (options.size > 0 || variable?.isRebound || !means(owner.name, variable))
    cannot(`The default of \`${name}\` cannot be repeated here.`)
  return `${name}: ${line.get('type')?.text} = ${owner.name}.${name}`
}
