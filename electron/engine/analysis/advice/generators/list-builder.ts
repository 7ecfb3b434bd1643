// Rewrites a generator function to build a list, where nothing could tell the difference.
import { type Edit, replace, wrap } from '../../../python/edits'
import { evidentClass } from '../../../python/evident-types'
import { readFunction } from '../../../python/functions'
import { isChangingMethod, isTarget } from '../../../python/names'
import type { Outline } from '../../../python/outline'
import { isOutsideScopes, wordsOf } from '../../../python/statements'
import type { Node } from '../../../python/syntax'
import { addToBlock, insertBelow, isExhausted, operand } from '../editing'
import { imported } from '../helpers/library'
import type { Rewrite, Subject } from '../rule'
import { definitionsOf, hasEffects, isLazy } from './effects'

/** Builtins that neither raise on what a working program gives them nor keep it. */
const HARMLESS = /^(range|len|enumerate|zip|str|repr|reversed|isinstance|list|tuple|sorted|set|abs|sum)$/

export function asListBuilder(definition: Node, subject: Subject): Rewrite | null {
  const own = [...definition.walk(isOutsideScopes)]
  const [body, last] = [definition.get('body'), readFunction(definition).statements.at(-1)]
  if (!body || !last || body.margin === definition.margin || !canRunEagerly(definition, own, subject)) return null
  const items = wordsOf(definition.text).has('items') ? subject.outline.freeName('items') : 'items'
  const ending = `return iter(${items})`
  const edits: Edit[] = [
    ...addToBlock(body, `${items} = []`, 'start'),
    insertBelow(last, ending),
    ...asIterator(definition),
  ]
  for (const node of own) {
    const [value] = node.children
    if (node.type === 'return_statement') edits.push(replace(node, ending))
    if (node.type !== 'yield') continue
    const call = `${items}.${isYieldFrom(node) ? 'extend' : 'append'}(`
    const isBare = value && operand(value) !== value.text
    edits.push(
      ...(value
        ? [
            replace({ start: node.start, end: value.start }, call),
            ...wrap(value, isBare ? '(' : '', isBare ? '))' : ')'),
          ]
        : [replace(node, `${call}None)`)]),
    )
  }
  return {
    title: 'Build a list instead',
    edits,
    caveat: 'Other snippets that call it get all of its items made at once.',
  }
}

export function isYieldFrom(node: Node): boolean {
  return /^yield\s+from\b/.test(node.text)
}

/** `-> Generator[int, None, None]` becomes `-> Iterator[int]`. */
export function asIterator(definition: Node): Edit[] {
  const annotation = definition.get('return_type')
  if (!annotation || !/^(\w+\.)*Generator\b/.test(annotation.text)) return []
  const item = annotation.find('type_parameter')[0]?.children[0] ?? annotation.find('subscript')[0]?.get('subscript')
  return [replace(annotation, `${imported('typing', 'Iterator')}${item ? `[${item.text}]` : ''}`)]
}

function canRunEagerly(definition: Node, own: Node[], subject: Subject): boolean {
  const { outline } = subject
  const isPlain = own.every((node) =>
    node.type === 'yield'
      ? node.parent?.type === 'expression_statement'
      : node.type !== 'return_statement' || node.children.length === 0,
  )
  const isDriven =
    outline.methodCalls('send', 'throw', 'close').length > 0 || definition.parent?.type === 'decorated_definition'
  if (!isPlain || isDriven || yieldsWhatItChanges(own, outline)) return false
  const name = definition.get('name')?.text ?? ''
  const uses = [...outline.reads(definition.get('name')), ...outline.named('attribute', name, 'attribute')].map(
    (callee) => callee.parent ?? callee,
  )
  const isInside = (use: Node) => definition.start <= use.start && use.end <= definition.end
  const outside = uses.filter((use) => !isInside(use))
  const isTakenAtOnce = (use: Node) => isExhausted(use, outline) && !hasKey(use)
  if (
    outside.length > 0 &&
    outside.every(isTakenAtOnce) &&
    !mayNeverEnd(own, outline) &&
    !(uses.some(isInside) && hasEffects(definition, subject))
  )
    return true
  // Otherwise it must make no difference when its items are made, nor whether they all are.
  const mayRaise = own.some(
    (node) =>
      /^(raise_statement|assert_statement|try_statement|with_statement|subscript|attribute|while_statement)$/.test(
        node.type,
      ) ||
      /^(\/|\/\/|%|\*\*)$/.test(node.operator) ||
      (node.type === 'call' && !HARMLESS.test(node.get('function')?.text ?? '') && node.get('function')?.text !== name),
  )
  const isLong = own.some(({ type, text }) => type === 'integer' && text.length > 5)
  const isLoopedOverUnseen = (use: Node) => {
    const loop = use.parent?.type === 'for_in_clause' ? use.parent.parent : use.parent
    const body =
      loop?.type === 'for_statement' ? loop.get('body') : loop?.type.endsWith('comprehension') ? loop : undefined
    const read = wordsOf(`${definition.get('body')?.text} ${use.get('arguments')?.text}`)
    if (!body || takesLazily(use, outline) || changedIn([...body.walk()], outline).some((changed) => read.has(changed)))
      return false
    const takesAll = body.find('break_statement', 'return_statement', 'raise_statement', 'yield').length === 0
    return (
      (!mayRaise && !isLong) ||
      (takesAll &&
        !use.ancestor('try_statement') &&
        !hasEffects(body, subject, new Set(), use.ancestor('function_definition')))
    )
  }
  return (
    outside.length > 0 &&
    !hasEffects(definition, subject) &&
    outside.every((use) => isTakenAtOnce(use) || isLoopedOverUnseen(use))
  )
}

function hasKey(use: Node): boolean {
  return use.parent?.children.some((each) => each.get('name')?.text === 'key') ?? false
}

function takesLazily(call: Node, outline: Outline): boolean {
  return (call.get('arguments')?.children ?? []).some((each) => isLazy(each, outline))
}

function mayNeverEnd(own: Node[], outline: Outline): boolean {
  return own.some(
    (node) =>
      node.type === 'for_statement' &&
      isLazy(node.get('right') ?? node, outline) &&
      node.find('break_statement', 'return_statement').length === 0,
  )
}

/** The names whose objects this code may change in place. */
function changedIn(nodes: Node[], outline: Outline): string[] {
  const rootOf = (node: Node | undefined) => /^\w*/.exec(node?.text ?? '')?.[0] ?? ''
  return nodes.flatMap((node) => {
    if (/^(attribute|subscript)$/.test(node.type) && isTarget(node)) return rootOf(node)
    if (node.type === 'augmented_assignment')
      return /^(int|float|str|tuple|bool)$/.test(evidentClass(node.get('left'), outline) ?? '') ? [] : rootOf(node)
    const callee = node.type === 'call' ? node.get('function') : undefined
    if (!callee) return []
    const isOwn = definitionsOf(callee, outline).length > 0
    const receiver = isOwn || isChangingMethod(callee.get('attribute')?.text ?? '') ? [rootOf(callee)] : []
    return [
      ...receiver,
      ...(isOwn || /^(random|heapq|bisect)\./.test(callee.text)
        ? (node.get('arguments')?.children.map(rootOf) ?? [])
        : []),
    ]
  })
}

/** Every item would then be the same object, as it is at the end. */
function yieldsWhatItChanges(own: Node[], outline: Outline): boolean {
  const changed = changedIn(own, outline)
  const partsOf = (value: Node): Node[] =>
    /^(tuple|list|expression_list|dictionary|pair)$/.test(value.type) ? value.children.flatMap(partsOf) : [value]
  const yielded = own
    .filter((node) => node.type === 'yield' && !isYieldFrom(node))
    .flatMap(({ children }) => children.flatMap(partsOf))
  return yielded.some(({ type, text }) => type === 'identifier' && changed.includes(text))
}
