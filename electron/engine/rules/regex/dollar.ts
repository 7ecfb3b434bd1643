// On Monty `$` does not match before a last line end, as CPython's does. It is marked only in a program that may have
// text with one.
//
//   r'^\d+$'      →      r'^\d+(?=\n?$)'
import { replace } from '../../python/edits'
import { stringOf } from '../../python/literals'
import { attributeName, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { calleeTaking } from '../editing/expressions'
import { isDocstring } from '../editing/lines'
import { isUsers } from '../helpers/section'
import type { Hit, Rule } from '../rule'
import { type Use, usesAmong, usesNamed } from './uses'

export const dollar: Rule = {
  id: 're-dollar',
  kind: 'differs',
  probe: "import re\nassert re.match('a$', 'a\\n')",
  message: "On Monty `$` does not match before a last line end, as CPython's does.",
  help: 'Strip the text first, or write `(?=\\n?$)`.',
  looksAt: usesNamed('compile', 'match', 'search', 'findall', 'finditer', 'split', 'sub', 'subn'),
  check(callees, { outline }) {
    const hits = usesAmong(callees, outline).flatMap((use) => endingInDollar(use, outline))
    return hits.length > 0 && mayKeepLineEnds(outline)
      ? hits.filter(({ node }, at) => hits.findIndex((each) => each.node === node) === at)
      : []
  },
}

function mayKeepLineEnds(outline: Outline): boolean {
  const isASeparator = (node: Node) =>
    node.field === 'object' ||
    outline.dotted(calleeTaking(node)) === 'print' ||
    ['split', 'replace', 'strip'].includes(attributeName(calleeTaking(node)))
  const isALine = (node: Node, text = stringOf(node) ?? '') =>
    text.length > 1 &&
    text.endsWith('\n') &&
    !text.endsWith('\n\n') &&
    !isASeparator(node) &&
    !isDocstring(node.parent ?? undefined)
  return [
    ...outline.of('string').filter((node) => isALine(node)),
    ...outline.callsTo('open'),
    ...outline.attributes('readline', 'readlines', 'read', 'read_text'),
  ].some((node) => isUsers(node, outline))
}

function endingInDollar({ pattern, maker }: Use, outline: Outline): Hit[] {
  const text = stringOf(pattern) ?? ''
  const closing = pattern?.children.at(-1)
  const flags = text.startsWith('(?') ? text.slice(2, text.indexOf(')')) : ''
  const hasFlags = maker
    ?.find('attribute', 'identifier')
    .some((each) => ['re.M', 're.MULTILINE'].includes(outline.dotted(each) ?? ''))
  const isByLine = hasFlags || (flags.includes('m') && [...flags].every((letter) => 'aimsux'.includes(letter)))
  if (
    !pattern ||
    !closing ||
    isByLine ||
    !text.endsWith('$') ||
    ['\\$', '\\s*$', '\\s+$'].some((ending) => text.endsWith(ending))
  )
    return []
  return [
    {
      node: pattern,
      rewrite: {
        title: 'Allow a last line end',
        edits: [replace({ start: closing.start - 1, end: closing.start }, '(?=\\n?$)')],
      },
    },
  ]
}
