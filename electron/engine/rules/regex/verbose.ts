// Monty has no `re.VERBOSE` or `re.UNICODE`. The first can be said in the pattern, and the second is on already.
//
//   re.compile(r'\d+  # digits', re.VERBOSE)      →      re.compile(r'(?x)\d+  # digits')
//
// It is unsafe if the pattern may have a space or a `#` inside `[…]`, which Monty then skips and CPython does not.
import { insert, replace } from '../../python/edits'
import { onlyValueOf } from '../../python/hierarchy'
import { stringOf } from '../../python/literals'
import type { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { argumentAt, around, calleeTaking, removeItems } from '../editing/expressions'
import { attempt, cannot, type Rewrite, type Rule } from '../rule'

export const verbose: Rule = {
  id: 're-verbose',
  topic: 're.VERBOSE',
  kind: 'fails',
  probe: 'import re\nre.VERBOSE',
  message: 'Monty has no `re.VERBOSE` or `re.UNICODE`.',
  help: 'Start the pattern with `(?x)`. Unicode matching is on already.',
  looksAt: { names: ['re.VERBOSE', 're.X', 're.UNICODE', 're.U'] },
  check: (flags, { outline }) => flags.map((node) => ({ node, ...attempt(() => asInlineFlag(node, outline)) })),
}

function asInlineFlag(flag: Node, outline: Outline): Rewrite {
  const argument = flag.parent?.type === 'keyword_argument' ? flag.parent : flag
  const isLast = argument.parent?.field === 'arguments' && argument.parent.children.at(-1) === argument
  const removal = isLast ? removeItems([argument]) : [replace(flag, '0')]
  if (outline.dotted(flag)?.startsWith('re.U')) return { title: 'Leave the flag out', edits: removal }
  let flags = flag
  while (flags.parent?.operator === '|') flags = flags.parent
  const callee = calleeTaking(flags)
  const pattern =
    callee?.parent && outline.dotted(callee)?.startsWith('re.') ? argumentAt(callee.parent, 0, 'pattern') : undefined
  if (!pattern) cannot('It is not given straight to a function of `re`.')
  const opening = pattern.type === 'string' ? pattern.children[0] : undefined
  const text = stringOf(onlyValueOf(pattern, outline) ?? pattern)
  return {
    title: 'Start the pattern with (?x)',
    edits: [...removal, ...(opening ? [insert(opening.end, '(?x)')] : around(pattern, "'(?x)' + (", ')'))],
    ...((text === undefined || hasASpaceInASet(text)) && {
      caveat: 'Monty also skips a space or a `#` inside `[…]`, unless it has a backslash.',
    }),
  }
}

function hasASpaceInASet(pattern: string): boolean {
  let state: 'plain' | 'set' | 'comment' = 'plain'
  for (let at = 0; at < pattern.length; at++) {
    const character = pattern.charAt(at)
    if (state === 'comment') state = character === '\n' ? 'plain' : state
    else if (character === '\\') at++
    else if (state === 'plain') state = character === '[' ? 'set' : character === '#' ? 'comment' : state
    else if (character === '#' || !character.trim()) return true
    else if (character === ']' && !['[', '[^'].some((start) => pattern.endsWith(start, at))) state = 'plain'
  }
  return false
}
