// Makes rewrites: their edits, then the helpers and imports that those call for.

import { chunksOf } from '../../python/chunks'
import { applyEdits, collide, type Edit, insert, replace } from '../../python/edits'
import { formatImport, IMPORT_STATEMENTS } from '../../python/imports'
import { isEchoed } from '../../python/names'
import { Outline, statementOf } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { lineEndOf, lineStartOf } from './editing'
import {
  FIRST_LINE,
  type Helper,
  LAST_LINE,
  MARKED,
  nameDefinedBy,
  sectionOf,
  withDependencies,
} from './helpers/library'
import type { Rewrite, Subject } from './rule'

/** Stands in a helper's place while the snippet's own names are read. */
const PLACEHOLDER = 'None'

/**
 * Rewrites may share edits. One that collides with an earlier one is left for another time.
 * @returns null if the snippet has rebound a name that a helper needs
 */
export function rewritten(subject: Subject, rewrites: Rewrite[]): string | null {
  const { source } = subject.outline
  const edits = new Map<string, Edit>()
  const keepingNames: string[] = []
  for (const rewrite of new Set(rewrites)) {
    const fresh = rewrite.edits.filter((edit) => !edits.has(JSON.stringify(edit)))
    const made = [...edits.values()]
    if (fresh.some((edit) => made.some((other) => collide(edit, other)))) continue
    for (const edit of fresh) edits.set(JSON.stringify(edit), edit)
    keepingNames.push(...(rewrite.imported ?? []))
  }
  const all = [...edits.values()]
  const marked = applyEdits(source, [
    ...all,
    ...keepingEchoes(subject.outline, all),
    ...keepingComments(subject.outline, all),
  ])
  return marked.includes('\0') || keepingNames.length > 0 ? withHelpers(marked, keepingNames, subject) : marked
}

/** A comment inside what is replaced goes above its statement. */
function keepingComments(outline: Outline, edits: Edit[]): Edit[] {
  const { source } = outline
  return edits.flatMap(({ start, end, text }) => {
    const found = [...source.slice(start, end).matchAll(/#/g)].map(({ index }) => start + index)
    const outsideStrings = found.filter(
      (at) => !outline.of('string').some((string) => string.start < at && at < string.end),
    )
    const lines = outsideStrings.filter(
      (at, index) => index === 0 || source.slice(outsideStrings[index - 1], at).includes('\n'),
    )
    const lost = lines.map((at) => /.*/.exec(source.slice(at))?.[0] ?? '').filter((comment) => !text.includes(comment))
    if (lost.length === 0) return []
    const statement = statementOf(outline.nodeAt(start, start + 1))
    return statement.parent
      ? insert(lineStartOf(statement), lost.map((comment) => `${statement.margin}${comment}\n`).join(''))
      : []
  })
}

/** `{size=}` would print the rewritten expression, so it becomes `size={size!r}`. */
function keepingEchoes(outline: Outline, edits: Edit[]): Edit[] {
  const isEdited = (node: Node) => edits.some(({ start, end }) => node.start < start && end < node.end)
  return outline
    .of('interpolation')
    .filter((node) => isEchoed(node) && isEdited(node))
    .flatMap(({ source, start, children: [expression, conversion] }) => {
      const at = expression?.end ?? start
      const sign = /^\s*=\s*/.exec(source.slice(at))?.[0] ?? ''
      const echo = (source.slice(start + 1, at) + sign).replace(/[{}]/g, '$&$&')
      return [insert(start, echo), replace({ start: at, end: at + sign.length }, conversion ? '' : '!r')]
    })
}

function withHelpers(marked: string, keepingNames: string[], { outline, wasRunEarlier }: Subject): string | null {
  const marks = [...marked.matchAll(MARKED)].map(([, mark = '']) => mark)
  const importMarks = marks.filter((mark) => mark.includes('.'))
  const helpers = withDependencies([...keepingNames, ...marks.filter((mark) => !mark.includes('.'))])
  const { definitions } = sectionOf(outline)
  const isRebound = (name: string) => outline.variableOf(name)?.bindings.some(({ kind }) => kind !== 'import')
  const wasRun = ({ name, format }: Helper) =>
    !name.startsWith('_') && !isRebound(name) && wasRunEarlier?.(format(String))
  // The rewrite may free a name, by removing its import. Only that is worth parsing the snippet again for.
  const isBound = (name: string, { scopes }: Outline) =>
    scopes.all.some(({ variables }) => variables.get(name)?.bindings.length)
  const isTaken = (name: string) =>
    outline.earlier.meaningOf(name) ||
    (isBound(name, outline) && isBound(name, new Outline(marked.replace(MARKED, PLACEHOLDER))))
  const names = new Map(
    helpers.map((each) => {
      const known = definitions.get(each.name)
      if (known) return [each.name, nameDefinedBy(known)]
      const isFree = keepingNames.includes(each.name) || !isTaken(each.name) || wasRun(each)
      return [each.name, isFree ? each.name : outline.freeName(each.name)]
    }),
  )
  const nameOf = (mark: string) => names.get(mark) ?? mark.slice(mark.lastIndexOf('.') + 1)
  const fresh = helpers.filter((each) => !definitions.has(each.name) && !wasRun(each))
  if ([...fresh.flatMap(({ reads }) => reads), ...importMarks.map(nameOf)].some(isRebound)) return null

  const asImport = (mark: string) =>
    formatImport({ module: mark.slice(0, mark.lastIndexOf('.')), member: nameOf(mark), alias: null })
  const imports = new Set([...importMarks.map(asImport), ...fresh.flatMap((each) => each.imports)])
  const source = marked.replace(MARKED, (_, mark: string) => nameOf(mark))
  if (imports.size + fresh.length === 0) return source
  return applyEdits(source, additions(new Outline(openingOf(source)), imports, fresh, nameOf))
}

/** As much of the source as imports and helpers can be added to, with the statement after that. */
function openingOf(source: string): string {
  const helpersEnd = source.indexOf(LAST_LINE)
  const next = chunksOf(source).find(
    ({ start, text }) => start > helpersEnd && !/^(#.*\n|\s)*(import\b|from\b|[rR]?['"]|$)/.test(text),
  )
  return next ? source.slice(0, next.start + next.text.length) : source
}

/** Imports go below those that open the snippet, and helpers below them. */
function additions(outline: Outline, imports: Set<string>, fresh: Helper[], nameOf: (name: string) => string): Edit[] {
  const { root, source } = outline
  const section = sectionOf(outline)
  const isOpening = (node: Node, at: number) =>
    IMPORT_STATEMENTS.includes(node.type) ||
    (at === 0 && node.children[0]?.type === 'string' && root.children.length > 1)
  const count = root.children.findIndex((node, at) => !isOpening(node, at))
  const opening = root.children.slice(0, count < 0 ? undefined : count)
  const last = opening.at(-1)
  const at = last ? lineEndOf(last) : (section.start ?? startOfCode(outline))
  const present = outline.imports.filter((each) => opening.includes(each.node.parent ?? root))
  const missing = [...imports].filter((line) => !present.some((each) => formatImport(each) === line)).sort()
  // Names from one module share a line, which may be there already.
  const importing: Edit[] = []
  const lines: string[] = []
  for (const line of missing) {
    const [, from, name] = /^(from \S+ import )(.*)/.exec(line) ?? []
    const sibling = from && present.findLast((each) => each.member !== '*' && formatImport(each).startsWith(from))
    if (sibling) importing.push(insert(sibling.node.end, `, ${name}`))
    else if (from && lines.at(-1)?.startsWith(from)) lines[lines.length - 1] += `, ${name}`
    else lines.push(line)
  }
  if (lines.length > 0) importing.push(insert(at, last ? `\n${lines.join('\n')}` : `${lines.join('\n')}\n\n`))
  const texts = fresh.map(({ format }) => format(nameOf))
  if (texts.length === 0) return importing
  const joined = texts.reduce(
    (all, text, index) => all + (`${texts[index - 1]}${text}`.includes('\n') ? '\n\n\n' : '\n') + text,
  )
  if (section.start === null) {
    const block = `${FIRST_LINE}\n${joined}\n${LAST_LINE}`
    const gap = source.startsWith('\n\n', at) ? '' : '\n'
    return [...importing, insert(at, last ? `\n\n\n${block}${gap}` : `${block}\n\n\n`)]
  }
  // They go last, unless a helper that is there has just got one of them as its base.
  const bases = [...section.definitions.values()].map((node) => node.get('superclasses')?.text)
  if (!fresh.some(({ name }) => bases.includes(`(${nameOf(name)})`)))
    return [...importing, insert(section.end, `\n\n\n${joined}`)]
  const needed = fresh.flatMap(({ uses }) => uses.flatMap((name) => section.definitions.get(name) ?? []))
  const after = Math.max(...needed.map(lineEndOf))
  return [
    ...importing,
    needed.length > 0 ? insert(after, `\n\n\n${joined}`) : insert(section.start + FIRST_LINE.length, `\n${joined}\n\n`),
  ]
}

/** Below a `#!` line, the snippet's inputs, or other opening comments that a blank line sets apart. */
export function startOfCode({
  source,
  root: {
    children: [first],
  },
}: Outline): number {
  const above = source.slice(0, first ? lineStartOf(first) : undefined)
  return above.includes('\n\n') ? above.lastIndexOf('\n\n') + 2 : (/^(#.*\n)*#(!|<-).*\n/.exec(above)?.[0].length ?? 0)
}
