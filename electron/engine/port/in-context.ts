// A snippet may use the classes of those before it, and then needs the rewrites that they call for. So it is rewritten
// as the end of one program, and is then cut off again with the helpers that it needs.
import { exceedsBytes, MAX_LIVE_CHECK_BYTES } from '@shared/bounds'
import type { Change } from '@shared/porting'
import { FIRST_LINE, LAST_LINE, nameDefinedBy, sectionOf } from '../analysis/advice/helpers/library'
import { startOfCode } from '../analysis/advice/rewriting'
import { SNIPPET_BREAK } from '../analysis/advice/rule'
import { type Analyser, outlineOf, type StartingPoint, subjectOf } from '../analysis/analyser'
import { boundName, formatImport } from '../python/imports'
import { Outline } from '../python/outline'
import { wordsOf } from '../python/statements'
import { type Node, parse } from '../python/syntax'
import { historyOf } from '../run/record'
import { Rewriter } from './fix-all'

/**
 * @param originalOf what an earlier snippet was before Fix all rewrote it
 * @returns null if the snippets before it make no difference to it
 */
export async function rewrittenInContext(
  analyser: Analyser,
  start: StartingPoint,
  source: string,
  originalOf: (source: string) => string,
): Promise<{ source: string; changes: Change[] } | null> {
  const earlier = historyOf(start.history).map(({ request }) => originalOf(request.source))
  const before = earlier.map((text) => `${text}\n${SNIPPET_BREAK}\n`).join('')
  const mayMatter = /^\s*(class|yield)\b/m.test(before) && !exceedsBytes(before + source, MAX_LIVE_CHECK_BYTES)
  if (!mayMatter || parse(source).hasError) return null
  const own = new Rewriter(analyser, start, source)
  const whole = new Rewriter(analyser, { ...start, history: null }, before + source, (text) =>
    text.slice(text.lastIndexOf(SNIPPET_BREAK)),
  )
  await Promise.all([own.applyRules(), whole.applyRules()])
  const isOwn = ({ title }: Change) => own.changes.some((change) => change.title === title)
  const last = whole.source.slice(whole.source.lastIndexOf(SNIPPET_BREAK) + SNIPPET_BREAK.length).replace(/^\n+/, '')
  const usesTheirHelpers = [...sectionOf(new Outline(whole.source)).definitions.keys()].some((name) =>
    wordsOf(last).has(name),
  )
  return whole.changes.every(isOwn) && !usesTheirHelpers
    ? null
    : { source: withWhatItNeeds(last, new Outline(whole.source), start), changes: whole.changes }
}

function withWhatItNeeds(source: string, whole: Outline, start: StartingPoint): string {
  const outline = outlineOf(start, source)
  const { wasRunEarlier } = subjectOf(start, outline, [])
  const lineOf = (node: Node) => whole.source.slice(node.start, whole.source.indexOf('\n', node.end))
  // A function may have been rewritten for this snippet's classes. A class must stay the one that it is.
  const isThere = (node: Node) =>
    wasRunEarlier?.(node.type === 'function_definition' ? node.text : (node.text.split('\n')[0] ?? ''))
  const candidates = [...sectionOf(whole).definitions.values()].filter((node) => !isThere(node))
  const namesIn = (node: Node) =>
    node.find('identifier').flatMap(({ text, field }) => (field === 'attribute' ? [] : text))
  const used = new Set(namesIn(outline.root).filter((name) => !outline.variableOf(name)?.bindings.length))
  for (let known = -1; known !== used.size; ) {
    known = used.size
    for (const node of candidates) if (used.has(nameDefinedBy(node))) for (const name of namesIn(node)) used.add(name)
  }
  const helpers = candidates.filter((node) => used.has(nameDefinedBy(node))).map(lineOf)
  const isMissing = (name: string) => used.has(name) && (helpers.length > 0 || !outline.meaningOf(name))
  const opening = whole.imports.filter(
    ({ node }) => node.start < Math.max(sectionOf(whole).end, whole.source.indexOf(SNIPPET_BREAK)),
  )
  const imports = [...new Set(opening.filter((each) => isMissing(boundName(each))).map(formatImport))].join('\n')
  const blocks = [imports, helpers.length > 0 ? `${FIRST_LINE}\n${helpers.join('\n\n\n')}\n${LAST_LINE}` : ''].filter(
    Boolean,
  )
  const at = startOfCode(outline)
  return source.slice(0, at) + blocks.map((block) => `${block}\n\n\n`).join('') + source.slice(at)
}
