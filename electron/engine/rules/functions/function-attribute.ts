// A Monty function takes no attributes and has no docstring, so they are kept in a table beside it.
//
//   tick.count = 0         →      set_attribute(tick, 'count', 0)
//   print(tick.count)      →      print(get_attribute(tick, 'count'))
//
// It is unsafe for an inner function that uses nothing of the function around it: Monty makes that only once, so every
// call's would share the attribute.
import { storesOf, typesOf } from '../../python/evident-types'
import { isMethod, onlyValueOf } from '../../python/hierarchy'
import { stringOf } from '../../python/literals'
import { isTarget } from '../../python/names'
import { attributeName, callOf, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { routed } from '../attributes/routing'
import { docstringLiteral } from '../editing/docstrings'
import { isDocstring } from '../editing/lines'
import { addDecorator } from '../editing/statements'
import { helper } from '../helpers/library'
import { callsHelper, isUsers } from '../helpers/section'
import { attempt, type Rewrite, type Rule, sharing } from '../rule'

/** What every function has in CPython, and the helper gives. */
const GIVEN = ['__doc__', '__wrapped__', '__module__', '__get__', '__call__']

export const functionAttribute: Rule = {
  id: 'function-attribute',
  kind: 'fails',
  probe: 'def f(): pass\nf.count = 0',
  message: 'A Monty function takes no attributes, and has no docstring.',
  help: 'Keep the value in a dict beside the function, or make a class with `__call__`.',
  looksAt: { nodes: ['attribute'] },
  check(attributes, { outline }) {
    const uses = attributes.filter(
      (use) => (GIVEN.includes(attributeName(use)) || isTarget(use)) && seemsAFunction(use.get('object'), outline),
    )
    return sharing(uses, () => inATable([...new Set(uses.map(attributeName))], outline))
  },
  afterFailure: {
    explains: ({ kind, holder, name }) =>
      holder === 'function' && (kind === 'takes-no-attribute' || (kind === 'no-attribute' && GIVEN.includes(name))),
    rewriteAt: (_, { outline }, { name }) => attempt(() => inATable([name], outline)).rewrite ?? null,
  },
}

/** Whether it is one, or is defined as one and then decorated, or is a parameter that is also called. */
export function seemsAFunction(node: Node | undefined, outline: Outline): boolean {
  const types = typesOf(node, outline)
  if (types) return types.some(({ kind }) => kind === 'function')
  const { bindings = [], reads = [] } = outline.variableOf(node) ?? {}
  return bindings.some(
    ({ kind }) => kind === 'function' || (kind === 'parameter' && node?.text !== 'cls' && reads.some(callOf)),
  )
}

export function mayBeAFunction(node: Node | undefined, outline: Outline): boolean {
  return (
    typesOf(node, outline)?.some(({ kind }) => kind === 'function') ?? outline.dotted(node?.get('function')) !== 'type'
  )
}

function inATable(names: string[], outline: Outline): Rewrite {
  const edits = routed({ names, reads: true, writes: true, mayBe: (owner) => mayBeAFunction(owner, outline) }, outline)
  const documented = names.includes('__doc__')
    ? outline.of('function_definition').filter((each) => needsItsDocstring(each, outline))
    : []
  const owners = names.flatMap(storesOf(outline)).flatMap((store) => onlyValueOf(store.get('object'), outline) ?? [])
  const shared = owners.find((definition) => isMadeOnlyOnce(definition, outline))
  return {
    title: 'Keep its attributes beside it',
    edits: [
      ...edits,
      ...documented.map((each) =>
        addDecorator(each, `${helper('documented')}(${docstringLiteral(each.get('body')?.children[0] ?? each, true)})`),
      ),
    ],
    ...(shared && {
      caveat: `Monty makes \`${shared.get('name')?.text ?? 'lambda'}\` only once, so all that are made share the attribute.`,
    }),
  }
}

function needsItsDocstring(definition: Node, outline: Outline): boolean {
  const isDone = callsHelper(definition.parent?.children.at(-2)?.children[0], outline, 'documented')
  return (
    isDocstring(definition.get('body')?.children[0]) &&
    isUsers(definition, outline) &&
    !isDone &&
    stringOf(definition.get('body')?.children[0]?.children[0]) !== undefined
  )
}

function isMadeOnlyOnce(definition: Node, outline: Outline): boolean {
  const isInner =
    ['function_definition', 'lambda'].includes(definition.type) &&
    !isMethod(definition) &&
    definition.ancestor('function_definition')
  const isCaptured = (name: Node) => {
    const scope = outline.variableOf(name)?.scope
    return scope?.kind === 'function' && !definition.contains(scope.node)
  }
  return (
    Boolean(isInner) &&
    definition.field !== 'definition' &&
    !definition.get('body')?.find('identifier').some(isCaptured)
  )
}
