// A snippet may use the classes of those before it, and then needs the rewrites that they call for. So it is rewritten
// as the end of one program, and is then cut off again with the helpers that it needs.
import { exceedsBytes, MAX_LIVE_CHECK_BYTES } from '@shared/bounds'
import { type Finding, finding } from '@shared/findings'
import { START } from '@shared/positions'
import type { Analyser, StartingPoint } from '../analysis/analyser'
import { boundName, formatImport, type Import } from '../python/imports'
import { Outline, statementOf } from '../python/outline'
import { type Node, parse } from '../python/syntax'
import { lineEndOf } from '../rules/editing/lines'
import { nameBoundBy } from '../rules/helpers/library'
import { type Additions, openingOf, placed } from '../rules/helpers/placing'
import { aliasedBuiltin, earlierDefinitionOf, sectionsOf } from '../rules/helpers/section'
import { Rewriter } from './rewriter'

const DRAFT = 'draft'

/**
 * @param earlier the snippets that have run, as they were before Fix all rewrote any
 * @returns the draft after the rules, and a warning if an earlier snippet would have to be rewritten for it
 */
export async function rewrittenInContext(
  analyser: Analyser,
  start: StartingPoint,
  source: string,
  earlier: string[],
  leaveOut: ReadonlySet<string>,
): Promise<{ rewriter: Rewriter; warnings: Finding[] }> {
  const draft = { label: DRAFT, source }
  const before = earlier
    .map((text, at) => ({ label: String(at), source: text }))
    .filter((each) => !parse(each.source).hasError)
  if (
    before.length === 0 ||
    parse(source).hasError ||
    exceedsBytes([...earlier, source].join(''), MAX_LIVE_CHECK_BYTES / 2)
  ) {
    const rewriter = Rewriter.of(analyser, start, [draft], leaveOut)
    await rewriter.applyRules()
    return { rewriter, warnings: [] }
  }
  const [whole, without] = [[...before, draft], before].map((snippets) =>
    Rewriter.of(analyser, { ...start, history: null }, snippets, leaveOut),
  ) as [Rewriter, Rewriter]
  await whole.applyRules()
  const rewriter = whole.snippet(before.length, start)
  const { outline } = rewriter.subject
  const home = sectionsOf(outline)[0]
  rewriter.add(placed(neededBy(outline, new Outline(source), whole.subject.outline), home, [], outline))
  if (before.every((_, at) => whole.rewritesIn(at).length === 0)) return { rewriter, warnings: [] }
  await without.applyRules()
  return { rewriter, warnings: before.flatMap((each, at) => warningAbout(each.source, whole, without, at)).slice(0, 1) }
}

/** What the rules have added to the earlier snippets that the last one uses, and that the session does not have. */
function neededBy(last: Outline, original: Outline, whole: Outline): Additions {
  const definitions = sectionsOf(whole).flatMap((section) => section.definitions)
  const aliases = openingOf(whole).statements.filter(aliasedBuiltin)
  const isThere = (name: string, statement: Node) => {
    const old = earlierDefinitionOf(name, last)?.statement
    // A function may have been rewritten for this snippet's classes. A class or a table must stay the one that it is.
    return old !== undefined && (statement.type !== 'function_definition' || old.text === statement.text)
  }
  const lacking = definitions.filter(({ name, statement }) => !isThere(name, statement))
  const globalsIn = (node: Node) =>
    node
      .find('identifier')
      .filter((name) => whole.variableOf(name)?.scope.kind === 'module')
      .map(({ text }) => text)
  // What the snippet imported is there for later ones too.
  const own = [...last.scopes.module.variables.values()]
    .filter(({ bindings }) => bindings.length === 0)
    .map(({ name }) => name)
  const used = new Set([...own, ...original.imports.map(boundName).filter((name) => !last.variableOf(name))])
  for (const name of used)
    for (const each of lacking) if (each.name === name) for (const other of globalsIn(each.statement)) used.add(other)

  const helpers = lacking.filter(({ name }) => used.has(name))
  const isAsBefore = (each: Import) => {
    const meaning = last.meaningOf(boundName(each))
    return meaning !== null && meaning !== 'bound' && formatImport(meaning) === formatImport(each)
  }
  const opening = whole.imports.filter(({ node }) => openingOf(whole).statements.includes(statementOf(node)))
  const imports = new Map(
    opening
      .filter((each) => used.has(boundName(each)) && !isAsBefore(each) && last.meaningOf(boundName(each)) !== 'bound')
      .map((each) => [boundName(each), each]),
  )
  return {
    aliases: aliases
      .filter((each) => used.has(nameBoundBy(each)?.text ?? '') && !last.meaningOf(nameBoundBy(each)?.text ?? ''))
      .map(({ text }) => text),
    imports: [...imports.values()],
    helpers: helpers.map(({ statement, helper }) => ({
      text: whole.source.slice(statement.start, lineEndOf(statement)),
      isStandIn: helper.isStandIn,
    })),
  }
}

/** It has run already, so a change that the last snippet calls for in one of its definitions cannot be made. */
function warningAbout(source: string, whole: Rewriter, without: Rewriter, index: number): Finding[] {
  const outline = new Outline(source)
  const lasting = outline.root.children
    .filter((statement) => nameBoundBy(statement))
    .map((statement) => outline.rangeOf(statement))
  const changesIn = (program: Rewriter) =>
    program
      .rewritesIn(index)
      .flatMap(({ title, lines }) =>
        lines
          .filter((line) => lasting.some((each) => each.line <= line && line <= each.endLine))
          .map((line) => ({ title, line })),
      )
  const before = changesIn(without)
  const unmade = changesIn(whole).find(
    ({ title, line }) => !before.some((each) => each.title === title && each.line === line),
  )
  if (!unmade) return []
  const message = `For this snippet, an earlier one would need a rewrite too ("${unmade.title}"), at \`${source.split('\n')[unmade.line - 1]?.trim()}\`.`
  return [
    {
      ...finding('probe', 'warning', 'earlier-snippet', message, START),
      differs: true,
      help: 'Put the two in one snippet and use Fix all on that, or run `fix` on the saved session.',
    },
  ]
}
