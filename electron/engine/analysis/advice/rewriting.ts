// Makes rewrites: their edits, then the helpers and imports that those call for.
import { applyEdits, collide, type Edit, insert, replace } from '../../python/edits'
import { IMPORT_STATEMENTS, spellImport } from '../../python/imports'
import { isEchoed } from '../../python/names'
import { Outline } from '../../python/outline'
import { bindingsOf } from '../../python/statements'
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
  const marked = applyEdits(source, [...all, ...keepingEchoes(subject.outline, all)])
  return marked.includes('\0') || keepingNames.length > 0 ? withHelpers(marked, keepingNames, subject) : marked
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

function withHelpers(
  marked: string,
  keepingNames: string[],
  { outline: before, wasRunEarlier }: Subject,
): string | null {
  const marks = [...marked.matchAll(MARKED)].map(([, mark = '']) => mark)
  const helpers = withDependencies([...keepingNames, ...marks.filter((mark) => !mark.includes('.'))])
  const own = new Outline(marked.replace(MARKED, PLACEHOLDER), before.earlier)
  const { definitions } = sectionOf(own)
  const wasRun = ({ name, spell }: Helper) =>
    !name.startsWith('_') && !own.binds(name) && wasRunEarlier?.(spell(String))
  const names = new Map(
    helpers.map((each) => {
      const known = definitions.get(each.name)
      const isFree = keepingNames.includes(each.name) || !own.meaningOf(each.name) || wasRun(each)
      return [each.name, known ? nameDefinedBy(known) : isFree ? each.name : numbered(each.name, own)]
    }),
  )
  const nameOf = (mark: string) => names.get(mark) ?? mark.slice(mark.lastIndexOf('.') + 1)
  const fresh = helpers.filter((each) => !definitions.has(each.name) && !wasRun(each))
  const rebound = new Set(bindingsOf(own.source).map(({ name }) => name))
  const isRebound = (name: string) => rebound.has(name) && own.binds(name)
  if (
    fresh.some(({ reads }) => reads.some(isRebound)) ||
    marks.some((mark) => mark.includes('.') && isRebound(nameOf(mark)))
  )
    return null

  const asImport = (mark: string) =>
    spellImport({ module: mark.slice(0, mark.lastIndexOf('.')), member: nameOf(mark), alias: null })
  const imports = [
    ...marks.filter((mark) => mark.includes('.')).map(asImport),
    ...fresh.flatMap((each) => each.imports),
  ]
  const outline = new Outline(marked.replace(MARKED, (_, mark: string) => nameOf(mark)))
  return applyEdits(outline.source, additions(outline, new Set(imports), fresh, nameOf))
}

function numbered(name: string, outline: Outline): string {
  let number = 2
  while (outline.meaningOf(`${name}${number}`)) number++
  return `${name}${number}`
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
  const missing = [...imports].filter((line) => !present.some((each) => spellImport(each) === line)).sort()
  // Names from one module share a line, which may be there already.
  const importing: Edit[] = []
  const lines: string[] = []
  for (const line of missing) {
    const [, from, name] = /^(from \S+ import )(.*)/.exec(line) ?? []
    const sibling = from && present.findLast((each) => each.member !== '*' && spellImport(each).startsWith(from))
    if (sibling) importing.push(insert(sibling.node.end, `, ${name}`))
    else if (from && lines.at(-1)?.startsWith(from)) lines[lines.length - 1] += `, ${name}`
    else lines.push(line)
  }
  if (lines.length > 0) importing.push(insert(at, last ? `\n${lines.join('\n')}` : `${lines.join('\n')}\n\n`))
  const texts = fresh.map(({ spell }) => spell(nameOf))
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
function startOfCode({
  source,
  root: {
    children: [first],
  },
}: Outline): number {
  const above = source.slice(0, first ? lineStartOf(first) : undefined)
  return above.includes('\n\n') ? above.lastIndexOf('\n\n') + 2 : (/^(#.*\n)*#(!|<-).*\n/.exec(above)?.[0].length ?? 0)
}
