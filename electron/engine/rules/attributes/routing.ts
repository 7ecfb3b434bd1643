// Sends attribute accesses through helpers that follow CPython's rules. Monty's own `.name` looks in the object and its
// class and does nothing more. On an ordinary object the helpers do just that too, so they are safe on any.
//
//   box.size           →      get_attribute(box, 'size')
//   box.size = 3       →      set_attribute(box, 'size', 3)
//   box.size += 1      →      Attributes(box)['size'] += 1
//   thing.grow()       →      with_attribute(thing, 'grow').grow()
import { type Edit, replace, wrap } from '../../python/edits'
import { typesOf } from '../../python/evident-types'
import { stringOf } from '../../python/literals'
import { isTarget } from '../../python/names'
import { argumentsOf, attributeName, callOf, isForTheChecker, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { around, attributeAsCall } from '../editing/expressions'
import { helper } from '../helpers/library'
import { callsHelper, isInHelper } from '../helpers/section'
import { cannot } from '../rule'

export interface Routing {
  /** null for every name but the special ones. */
  names: string[] | null
  reads: boolean
  writes: boolean
  /** Whether this may be an object that needs it. The name is undefined if it is worked out while the program runs. */
  mayBe(owner: Node, name: string | undefined): boolean
}

const READERS = { getattr: 'get_attribute', hasattr: 'has_attribute', 'object.__getattribute__': 'find_attribute' }
const WRITERS = { setattr: 'set_attribute', 'object.__setattr__': 'store_attribute' }

export function isSpecial(name: string): boolean {
  return name.startsWith('__') && name.endsWith('__')
}

export function routed({ names, reads, writes, mayBe }: Routing, outline: Outline): Edit[] {
  const isWanted = (name: string) => names?.includes(name) ?? !isSpecial(name)
  const isOpen = (node: Node) => !isInHelper(node, outline) && !isForTheChecker(node)
  const accesses = (names ? outline.attributes(...names) : outline.of('attribute')).flatMap((node) => {
    const [owner = node, name] = [node.get('object'), attributeName(node)]
    const isDone = callsHelper(owner, outline, 'with_attribute') || outline.dotted(owner.get('function')) === 'super'
    if (
      !isWanted(name) ||
      !isOpen(node) ||
      isDone ||
      (node.ancestor('delete_statement') && isTarget(node)) ||
      (outline.dotted(node) && outline.meaningOf(node.find('identifier')[0] ?? node)) ||
      !mayBe(owner, name)
    )
      return []
    if (!isTarget(node)) return reads ? reading(node, owner, name, outline) : []
    return writes || node.parent?.type === 'augmented_assignment' ? writing(node, owner, name, outline) : []
  })
  const functions = Object.entries({ ...(reads && READERS), ...(writes && WRITERS) }).flatMap(([dotted, instead]) =>
    outline.mentionsOf(dotted).flatMap((mention) => {
      const [owner, named] = argumentsOf(callOf(mention) ?? mention).positional
      const name = stringOf(named)
      const isNeeded = (name === undefined || isWanted(name)) && (!owner || mayBe(owner, name))
      return isNeeded && isOpen(mention) ? replace(mention, helper(instead)) : []
    }),
  )
  return [...accesses, ...functions]
}

function reading(node: Node, owner: Node, name: string, outline: Outline): Edit[] {
  // A builtin type's method can be called on Monty, but not read.
  const mayBeBuiltin = typesOf(owner, outline)?.some(({ kind }) => kind === 'builtin') ?? true
  return callOf(node) && mayBeBuiltin
    ? around(owner, `${helper('with_attribute')}(`, `, '${name}')`)
    : attributeAsCall(node, helper('get_attribute'), `, '${name}')`)
}

function writing(node: Node, owner: Node, name: string, outline: Outline): Edit[] {
  const assignment = node.parent
  if (assignment?.type === 'assignment' && !assignment.get('right')) return []
  const value = simplyAssigned(node, outline)
  if (!value || !assignment) return attributeAsCall(node, helper('Attributes'), `)['${name}']`)
  return [
    ...wrap(assignment, `${helper('set_attribute')}(`, ')'),
    replace({ start: owner.end, end: value.start }, `, '${name}', `),
    ...around(value, '', ''),
  ]
}

/** The value of `name.attribute = value`, if it does no harm to read the name before the value and not after it. */
export function simplyAssigned(target: Node, outline: Outline): Node | undefined {
  const [assignment, variable] = [target.parent, outline.variableOf(target.get('object'))]
  const value =
    assignment?.type === 'assignment' && assignment.parent?.type === 'expression_statement'
      ? assignment.get('right')
      : undefined
  const isSteady = variable?.declarations.length === 0 && !variable.bindings.some(({ node }) => value?.contains(node))
  return isSteady && value?.type !== 'assignment' && value?.find('yield').length === 0 ? value : undefined
}

/** Gives up if a format string or a `case` reads one of the names, since no helper can be put there. */
export function requireNoHiddenReads(isWanted: (name: string) => boolean, outline: Outline): void {
  const templates = outline.methodCalls('format').flatMap((call) => {
    const owner = call.get('function')?.get('object') ?? call
    return [owner, ...outline.valuesOf(owner)].map((node) => ({
      node,
      names: attributesInTemplate(stringOf(node) ?? ''),
    }))
  })
  const patterns = outline.of('keyword_pattern').map((node) => ({ node, names: [node.children[0]?.text ?? ''] }))
  for (const { node, names } of [...templates, ...patterns]) {
    const name = names.find(isWanted)
    if (name)
      cannot(
        `Line ${outline.rangeOf(node).line} reads \`${name}\` by its name, where no call can be added. Write \`.${name}\` there, and this can be rewritten.`,
      )
  }
}

/** The `b` and `c` of `'{a.b.c!r}'`. */
function attributesInTemplate(template: string): string[] {
  const fields = template.split('{').slice(1)
  return fields.flatMap((field) =>
    [...':![}']
      .reduce((text, end) => text.split(end)[0] ?? '', field)
      .split('.')
      .slice(1),
  )
}
