// Rewrites a generator function to build a list, where nothing could tell the difference.
import { type Edit, insert, replace } from '../../python/edits'
import { readFunction } from '../../python/functions'
import { isChangingMethod } from '../../python/names'
import type { Outline } from '../../python/outline'
import { isOutsideScopes, namesBoundBy, wordsOf } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { isExhausted, operand, type Rewrite, type Subject } from './rule'

export const ENDLESS = ['itertools.count', 'itertools.cycle', 'itertools.repeat']
/** With these, when each part runs can be seen from outside. */
const ORDER_MATTERS = ['raise_statement', 'try_statement', 'with_statement', 'global_statement', 'nonlocal_statement']

/** Any function but a few builtins, and the methods that parse or search. */
const MAY_RAISE =
  /^(?!(range|len|enumerate|zip|str|reversed|isinstance|list|tuple)$)\w+$|\.(loads|index|\w*from\w+|strptime)$/

export function asListBuilder(definition: Node, subject: Subject): Rewrite | null {
  const { statements, returns } = readFunction(definition)
  const own = [...definition.walk(isOutsideScopes)]
  const [first, last] = [statements[0], statements.at(-1)]
  if (!first || !last || !canRunEagerly(definition, own, subject)) return null
  const items = subject.outline.freshName('items')
  const ending = `return iter(${items})`
  const separator = first.margin === definition.margin ? '; ' : `\n${first.margin}`
  const edits: Edit[] = [insert(first.start, `${items} = []${separator}`), insert(last.end, separator + ending)]
  for (const node of own) {
    const value = node.children[0] ? operand(node.children[0]) : 'None'
    if (node.type === 'return_statement') edits.push(replace(node, ending))
    if (node.type === 'yield')
      edits.push(replace(node, `${items}.${/^yield\s+from\b/.test(node.text) ? 'extend' : 'append'}(${value})`))
  }
  const [parameters, annotation] = [definition.get('parameters'), definition.get('return_type')]
  if (parameters && annotation && returns?.includes('Generator'))
    edits.push({ start: parameters.end, end: annotation.end, text: '' })
  return { title: 'Build a list instead', edits }
}

/** A caller that takes items one at a time could see that they were made early, unless the two share nothing. */
function isOrderUnseen(definition: Node, own: Node[], changed: (string | undefined)[], outline: Outline): boolean {
  const uses = outline.reads(definition.get('name')?.text ?? '').map((name) => name.parent ?? name)
  const lazyUses = uses.filter((use) => use.parent?.type !== 'yield' && !isExhausted(use, outline))
  if (uses.length > 0 && lazyUses.length === 0) return true

  const locals = new Set(own.flatMap(namesBoundBy))
  const parameters = wordsOf(definition.get('parameters')?.text ?? '')
  const outer = [...wordsOf(definition.get('body')?.text ?? '')].filter(
    (word) => !locals.has(word) && !parameters.has(word),
  )
  const changesOthers = own.some(
    (node) =>
      node.type === 'attribute' &&
      isChangingMethod(node.get('attribute')?.text ?? '') &&
      !locals.has(node.children[0]?.text ?? ''),
  )
  const assignsOthers = own.some(
    (node) =>
      node.field === 'left' && changed.includes(node.children[0]?.text) && !locals.has(node.children[0]?.text ?? ''),
  )
  const mayBeLong = own.some(
    ({ type, text }) => type === 'while_statement' || (type === 'call' && /^range\(.*(\*\*|\d{7}|_000_)/.test(text)),
  )
  const mayRaise = own.some((node) => node.type === 'call' && MAY_RAISE.test(node.get('function')?.text ?? ''))
  return (
    !changesOthers &&
    !assignsOthers &&
    lazyUses.every((use) => {
      const body = use.parent?.type === 'for_statement' ? use.parent.get('body') : undefined
      const shared = [...outer, ...wordsOf(use.get('arguments')?.text ?? '')].filter(
        (word) => outline.meaningOf(word) === 'bound',
      )
      const mayStopEarly = body
        ? body.find('break_statement', 'return_statement').length > 0
        : use.parent?.type !== 'for_in_clause'
      return (
        !use.ancestor('try_statement') &&
        !((mayBeLong || mayRaise) && mayStopEarly) &&
        !shared.some((word) => wordsOf(body?.text ?? '').has(word))
      )
    })
  )
}

/** Whether making every item at once gives what making them on demand would. */
function canRunEagerly(definition: Node, own: Node[], { outline, catalog }: Subject): boolean {
  if (
    definition.isAsync ||
    definition.parent?.type === 'decorated_definition' ||
    outline.callsTo(...ENDLESS).length > 0
  )
    return false
  if (outline.of('attribute').some((node) => ['send', 'throw', 'close'].includes(node.get('attribute')?.text ?? '')))
    return false
  const changed = own.flatMap((node) => {
    const isChange =
      (node.type === 'attribute' && node.field === 'function') ||
      (['attribute', 'subscript'].includes(node.type) && node.field === 'left')
    return isChange ? [node.children[0]?.text] : []
  })
  if (!isOrderUnseen(definition, own, changed, outline)) return false
  const isRenewed = (name: string) =>
    own.some(
      (node) =>
        node.field === 'left' &&
        node.text === name &&
        node.parent?.type !== 'augmented_assignment' &&
        node.ancestor('for_statement', 'while_statement'),
    )
  return own.every((node) => {
    const callee = node.type === 'call' ? (node.get('function')?.text ?? '') : ''
    const value = node.children[0]?.text ?? ''
    if (node.type === 'yield')
      return node.parent?.type === 'expression_statement' && (!changed.includes(value) || isRenewed(value))
    if (node.type === 'while_statement') return !['true', 'integer'].includes(node.get('condition')?.type ?? '')
    if (node.type === 'return_statement') return node.children.length === 0
    return !ORDER_MATTERS.includes(node.type) && callee !== 'print' && catalog.members(null, callee).length === 0
  })
}
