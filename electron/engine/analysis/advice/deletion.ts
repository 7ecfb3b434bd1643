import { replace } from '../../python/edits'
import { evidentClass } from '../../python/evident-types'
import { isTarget } from '../../python/names'
import { type Node, unparenthesized } from '../../python/syntax'
import { atom } from './editing'
import { helper } from './helpers/library'
import { type Rewrite, type Rule, SNIPPET_BREAK, type Subject } from './rule'

export const DELETION_RULE: Rule = {
  id: 'del',
  kind: 'fails',
  isSyntax: true,
  probe: 'x = [1]\ndel x[0]',
  message: 'Monty has no `del` statement.',
  help: 'Remove a key or an item with `pop`, and a slice by assigning `[]` to it. A name cannot be unbound: set it to `None`.',
  find: (subject) =>
    subject.outline.of('delete_statement').map((node) => ({ node, rewrite: withoutDel(node, subject) })),
}

function withoutDel(statement: Node, subject: Subject): Rewrite | null {
  const first = unparenthesized(statement.children[0] ?? statement)
  const targets = /^(expression_list|tuple|list)$/.test(first.type) ? first.children : [first]
  const removals = targets.map((target) => removal(target, subject))
  if (removals.includes(null)) return null
  // As the last statement, what `pop` gives would become the snippet's value.
  const all = subject.outline.root.children
  const isLast =
    all.includes(statement) &&
    (all[all.indexOf(statement) + 1]?.text ?? SNIPPET_BREAK) === SNIPPET_BREAK &&
    removals.at(-1)?.includes('.pop(')
  const isKept = targets.some(({ type }) => type !== 'subscript')
  return {
    title: isKept ? 'Set it to None' : 'Remove it without del',
    edits: [replace(statement, [...removals, ...(isLast ? ['None'] : [])].join('; '))],
    ...(isKept && { caveat: 'It still exists: reading it gives `None`, and raises nothing.' }),
  }
}

function removal(target: Node, { outline, wasRunEarlier }: Subject): string | null {
  if (target.type !== 'subscript')
    return target.type === 'identifier' && isReadAgain(target, outline) ? null : `${target.text} = None`
  const [holder, keys] = [target.get('value'), target.all('subscript')]
  const [key] = keys
  if (!holder || !key || (keys.length > 1 && keys.some(({ type }) => type === 'slice'))) return null
  const type = evidentClass(holder, outline) ?? ''
  const isAround = (word: string) => outline.source.includes(word) || wasRunEarlier?.(word)
  const isPlain =
    /^(list|dict|defaultdict)$/.test(type) || !['deque', 'Counter', '__delitem__', 'slice('].some(isAround)
  if (key.type === 'slice') {
    const bounds = boundsOf(key)
    return isPlain && bounds.length < 3
      ? `${target.text} = []`
      : `${helper('delete_item')}(${holder.text}, slice(${bounds.join(', ')}))`
  }
  const inside = target.text.slice(key.start - target.start, -1).trim()
  const formatted = keys.length > 1 || inside.endsWith(',') ? `(${inside})` : key.text
  // A Counter does not mind a missing key.
  if (type === 'Counter') return `${atom(holder)}.pop(${formatted}, None)`
  return isPlain && !isAround('slice(')
    ? `${atom(holder)}.pop(${formatted})`
    : `${helper('delete_item')}(${holder.text}, ${formatted})`
}

/** With `None` for each that is left out. */
function boundsOf({ source, start, end, children }: Node): string[] {
  const bounds = ['None']
  let at = start
  for (const child of [...children, null]) {
    for (const _ of source.slice(at, child?.start ?? end).match(/:/g) ?? []) bounds.push('None')
    if (child) bounds[bounds.length - 1] = child.text
    at = child?.end ?? end
  }
  return bounds
}

/** A program that reads a name that it has deleted counts on the `NameError`. */
function isReadAgain(name: Node, outline: Subject['outline']): boolean {
  const next = outline.variableOf(name)?.uses.find(({ start }) => start > name.start)
  return next !== undefined && !isTarget(next)
}
