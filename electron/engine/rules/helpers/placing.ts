// Where additions go in a snippet: other names for builtins first, then imports below its own, then the helpers.
import { groupBy } from '../../group-by'
import { weakMemo } from '../../memo'
import { type Edit, insert } from '../../python/edits'
import { formatImport, IMPORT_STATEMENTS, type Import } from '../../python/imports'
import { isForTheChecker, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { isDocstring, lineEndOf, lineStartOf } from '../editing/lines'
import { MARK } from './library'
import { aliasedBuiltin, FIRST_LINE, LAST_LINE, type Section, sectionsOf } from './section'

export interface Additions {
  aliases: string[]
  imports: Omit<Import, 'node'>[]
  /** Each after those that it uses. */
  helpers: { text: string; isStandIn: boolean }[]
}

/** The docstring, imports and names for builtins that a snippet starts with, and the statement after them. */
export const openingOf = weakMemo(({ root: { children } }: Outline): { statements: Node[]; next: Node | undefined } => {
  const count = children.findIndex((node, at) => {
    const isOpening =
      IMPORT_STATEMENTS.includes(node.type) ||
      importsForTheChecker(node) ||
      aliasedBuiltin(node) ||
      (at === 0 && isDocstring(node) && children.length > 1)
    return !isOpening || (children[at + 1]?.start ?? Infinity) < lineEndOf(node)
  })
  return { statements: children.slice(0, count < 0 ? undefined : count), next: children[count] }
})

function importsForTheChecker({ type, children: [, block, otherwise] }: Node): boolean {
  const isImport = (node: Node) => IMPORT_STATEMENTS.includes(node.type) && isForTheChecker(node)
  return type === 'if_statement' && !otherwise && Boolean(block?.children.every(isImport))
}

/** Below a `#!` line, the snippet's inputs, or other opening comments that a blank line sets apart. */
function startOfCode({ source, comments, root }: Outline): number {
  const end = root.children[0] ? lineStartOf(root.children[0]) : source.length
  const above = comments.filter(({ start }) => start < end)
  const helpersStart = above.find(({ start }) => source.startsWith(FIRST_LINE, start))?.start ?? end
  const last = above.findLast(
    ({ start, end }) =>
      start < helpersStart &&
      (source.startsWith('\n\n', end) || source.startsWith('#!', start) || source.startsWith('#<-', start)),
  )
  return last ? Math.min(last.end + (source.startsWith('\n\n', last.end) ? 2 : 1), source.length) : 0
}

/** @param edits the rewrites' own, which may remove some of the opening */
export function placed(
  { aliases, imports, helpers }: Additions,
  home: Section | undefined,
  edits: Edit[],
  outline: Outline,
): Edit[] {
  const { source } = outline
  const { statements } = openingOf(outline)
  const below = (last: Node | undefined) => {
    const at = last ? Math.min(lineEndOf(last) + 1, source.length) : startOfCode(outline)
    return edits.find(({ start, end }) => start < at && at < end)?.end ?? at
  }
  // Before any other text that goes to the same place.
  const lines = (at: number, text: string, order: number): Edit[] =>
    text
      ? [{ ...insert(at, at === source.length && !source.endsWith('\n') ? `\n${text}` : text), order: order - 10 }]
      : []
  const isUntouched = (node: Node) => !edits.some(({ start, end }) => start < node.end && node.start < end)

  // A rewrite of the opening itself may need an import, as `if TYPE_CHECKING:` does.
  const firstUse = edits.reduce(
    (first, { start, text }) => (text.includes(MARK) ? Math.min(first, start) : first),
    Infinity,
  )
  const earlier = statements.filter((node) => lineEndOf(node) < firstUse)

  const importing: Edit[] = []
  const added: string[] = []
  for (const [key, names] of groupBy(imports, (each) => (each.member ? each.module : formatImport(each)))) {
    const list = names
      .map(({ member, alias }) => (alias ? `${member} as ${alias}` : member))
      .sort()
      .join(', ')
    const sibling = earlier
      .findLast((node) => node.get('module_name')?.text === key && isUntouched(node))
      ?.all('name')
      .at(-1)
    if (sibling) importing.push(insert(sibling.end, `, ${list}`))
    else added.push(names[0]?.member ? `from ${key} import ${list}\n` : `${key}\n`)
  }
  const first = statements.findLast((node) => isDocstring(node) || node.type === 'future_import_statement')
  const at = below(statements.at(-1))
  const opening = [
    ...lines(below(first), aliases.map((line) => `${line}\n`).join(''), 0),
    ...lines(below(earlier.at(-1)), added.sort().join(''), 1),
  ]
  const [forMonty = '', standIns = ''] = [false, true].map((isStandIn) =>
    joined(helpers.filter((each) => each.isStandIn === isStandIn)),
  )
  if (!home) {
    const hasOpening = opening.length > 0 || statements.some(isUntouched)
    const gap = ['\n\n', '\n', ''][source.startsWith('\n\n', at) ? 2 : source.startsWith('\n', at) ? 1 : 0]
    const section = `${hasOpening ? '\n\n' : ''}${FIRST_LINE}\n${[forMonty, standIns].filter(Boolean).join('\n\n\n')}\n${LAST_LINE}\n${gap}`
    return [...importing, ...opening, ...lines(at, helpers.length > 0 ? section : '', 2)]
  }
  // A stand-in may need a helper as soon as it is defined, as its base. No helper needs a stand-in.
  const end = home.end - LAST_LINE.length
  const firstStandIn = home.definitions.find(({ helper }) => helper.isStandIn)?.statement
  return [
    ...importing,
    ...opening,
    ...(firstStandIn
      ? lines(firstStandIn.start, forMonty && `${forMonty}\n\n\n`, 2)
      : lines(end, forMonty && `\n\n${forMonty}\n`, 2)),
    ...lines(end, standIns && `\n\n${standIns}\n`, 3),
  ]
}

/** Lines that use helpers in place of an import that opens the snippet, and so must wait until those are defined. */
export function belowTheHelpers(lines: string[], outline: Outline): Edit[] {
  const { statements, next } = openingOf(outline)
  const [section, last] = [sectionsOf(outline).find(({ start }) => start <= (next?.start ?? 0)), statements.at(-1)]
  const first =
    section || !last
      ? undefined
      : outline.comments.find(({ start }) => start > lineEndOf(last) && start < (next?.start ?? 0))
  const at = section ? section.end + 1 : (first?.start ?? next?.start ?? Infinity)
  const text = lines.map((line) => `${line}\n`).join('')
  return text
    ? [{ ...insert(Math.min(at, outline.source.length), at >= outline.source.length ? `\n${text}` : text), order: -5 }]
    : []
}

function joined(helpers: { text: string }[]): string {
  const isLong = (at: number) => helpers[at]?.text.includes('\n')
  return helpers.map(({ text }, at) => (at === 0 ? '' : isLong(at - 1) || isLong(at) ? '\n\n\n' : '\n') + text).join('')
}
