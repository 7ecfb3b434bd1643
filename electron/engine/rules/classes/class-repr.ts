// Monty prints a class as `<class 'Kettle'>`, and CPython as `<class '__main__.Kettle'>`. Classes get their
// `__module__`, and what prints one asks a helper.
//
//   print(type(kettle))      →      print(class_text(type(kettle)))
import { typesOf } from '../../python/evident-types'
import { hierarchyOf, type OwnClass } from '../../python/hierarchy'
import { isTarget } from '../../python/names'
import { argumentsOf, attributeName, type Outline } from '../../python/outline'
import type { Scope } from '../../python/scopes'
import type { Node } from '../../python/syntax'
import { passTo } from '../editing/expressions'
import { addToBlock } from '../editing/statements'
import { helper } from '../helpers/library'
import { isUsers } from '../helpers/section'
import { type Rule, sharing } from '../rule'
import { Instances } from '../special-methods/instances'

export const classRepr: Rule = {
  id: 'class-repr',
  kind: 'differs',
  probe: "class C: pass\nassert '.' in repr(C)",
  message: 'Monty prints a class without `__main__.`, and a class has no `__module__` or `__qualname__`.',
  help: "Print the class's `__name__`.",
  looksAt: { nodes: ['class_definition'] },
  check(_, { outline }) {
    const hierarchy = hierarchyOf(outline)
    const classes = hierarchy.classes.filter(({ definition }) => isUsers(definition, outline))
    const instances = new Instances(classes, outline)
    const shown =
      classes.length > 0
        ? shownIn(outline).filter((node) => isUsers(node, outline) && isAnOwnClass(node, instances, outline))
        : []
    const unnamed = classes.filter(({ scope }) => !scope.variables.has('__module__'))
    const asking =
      unnamed.length > 0
        ? outline
            .attributes('__module__', '__qualname__')
            .filter((node) => !isTarget(node) && isAnOwnClass(node.get('object') ?? node, instances, outline))
        : []
    return sharing([...shown, ...asking], () => {
      // A subclass would inherit its base's `__qualname__`, so all get one or none does.
      const needsQualifying = asking.length > 0 || classes.some((own) => qualifiedName(own) !== own.name)
      const naming = unnamed.flatMap((own) =>
        addToBlock(
          own.body,
          `__module__ = '__main__'${needsQualifying ? `\n__qualname__ = '${qualifiedName(own)}'` : ''}`,
          'start',
        ),
      )
      return {
        title: 'Print classes as CPython does',
        edits: [...naming, ...shown.flatMap((node) => passTo(helper('class_text'), node))],
      }
    })
  },
}

/** The expressions that are turned into text. */
function shownIn(outline: Outline): Node[] {
  const given = [...outline.callsTo('print', 'str', 'repr'), ...outline.methodCalls('format')].flatMap(
    (call) => argumentsOf(call).positional,
  )
  const formatted = outline
    .of('binary_operator')
    .flatMap(({ operator, children: [left, right] }) =>
      operator === '%' && left?.type === 'string' && right ? (right.type === 'tuple' ? right.children : right) : [],
    )
  return [...given, ...formatted, ...outline.of('interpolation').flatMap((field) => field.all('expression'))]
}

function isAnOwnClass(node: Node, instances: Instances, outline: Outline): boolean {
  const types = typesOf(node, outline)
  if (types?.some((type) => type.kind === 'class' && isUsers(type.own.definition, outline))) return true
  if (hierarchyOf(outline).classOf(node))
    return isUsers(hierarchyOf(outline).classOf(node)?.definition ?? node, outline)
  const callee = node.get('function')
  if (['__mro__', '__bases__', 'mro'].includes(attributeName(callee ?? node))) return !outline.dotted(callee ?? node)
  const owner =
    outline.dotted(callee) === 'type'
      ? argumentsOf(node).positional[0]
      : attributeName(node) === '__class__'
        ? node.get('object')
        : undefined
  // In the text of an error it is there for a value that should not be, which is seldom the program's own.
  return !types && owner !== undefined && !node.ancestor('raise_statement') && instances.includes(owner) !== false
}

function qualifiedName({ name, scope }: OwnClass): string {
  let qualified = name
  for (let outer: Scope | null = scope.parent; outer?.parent; outer = outer.parent)
    if (outer.kind === 'class' || outer.kind === 'function')
      qualified = `${outer.node.get('name')?.text}.${outer.kind === 'function' ? '<locals>.' : ''}${qualified}`
  return qualified
}
