// An observed run as a session that answers from its own call lines.

import { MAX_ANSWER_CHARS } from '@shared/bounds'
import { NOTHING_RECORDED, type Recorded } from '@shared/results'
import { normalizeSource } from '@shared/text'
import { type Cell, snippet } from '@shared/transcript'
import { EMPTY_DOCUMENT, type SessionDocument } from '../../files/document'
import { groupBy } from '../../group-by'
import { classNamed } from '../../host/bodies/objects'
import { LOGGED_CHARS } from '../../host/call-log'
import { Catalog, isKind, qualifiedName } from '../../host/declarations/catalog'
import { classInfo, isProperty, methodsNamed } from '../../host/declarations/class-info'
import { CallRecorder, type RecordedCall, recordedValueText } from '../../host/recording/call-recorder'
import { snakeName } from '../../host/schemas/python-text'
import { withAbsences } from '../../host/tools/absent-tools'
import { reprArguments } from '../../monty/repr'
import { isCompound, mapValue, type Pair, type Value } from '../../monty/values'
import { stubNameOf, withInferredStubs } from './inferred-stubs'
import { nameSnippets, type ObservedCall, type ObservedRun, type ObservedSnippet, snippetsOf } from './observed'
import { mayReadInput, withOnlyUsedVariables } from './used-settings'

/** In a framework's words, and in ty's. */
const UNKNOWN_NAME = /^\w+: Unknown (?:function|tool): (\S+)$|^refused: \[unresolved-reference\] Name `(\w+)`/gm

type Completion = (value: Value) => Value

/** @returns a session with a cell for each of the run's, and all that it lacks */
export function documentOf(run: ObservedRun): { document: SessionDocument; gaps: string[] } {
  const stubs = withInferredStubs(run)
  const catalog = Catalog.of(stubs)
  const snippets = snippetsOf(run)
  const gaps = new Set(run.gaps)
  const completed = withFieldsRead(snippets, catalog)
  const modules = run.files.flatMap(({ path, bytes }) => (path.endsWith('.py') ? Buffer.from(bytes).toString() : []))
  const isUsed = mayReadInput([...snippets.map(({ source }) => source), ...modules])
  const inputs = new Map(
    snippets.map((each) => [
      each,
      formatInputs(
        [...each.inputs].filter(([name]) => isUsed(name)),
        completed,
        gaps,
      ),
    ]),
  )
  const [first = new Map<string, string>(), ...others] = inputs.values()
  const shared = new Map([...first].filter(([name, text]) => others.every((other) => other.get(name) === text)))
  const lacksAnswers = new Set<ObservedSnippet>()

  const cells = run.cells.map((cell): Cell => {
    if (cell.kind !== 'snippet')
      return snippet(cell.kind === 'note' ? normalizeSource(cell.source) : '', { kind: cell.kind })
    const own = [...(inputs.get(cell) ?? [])].filter(([name]) => !shared.has(name))
    const source = own.map(([name, text]) => `#<- ${name} = ${text}\n`).join('') + normalizeSource(cell.source)
    const { lines, isWhole } = callLinesOf(cell.calls ?? [], catalog, completed)
    if (!isWhole) lacksAnswers.add(cell)
    const result = cell.result ?? (lines.length > 0 ? NOTHING_RECORDED : null)
    return snippet(source, {
      skipCheck: cell.skipCheck,
      recorded:
        result && withAbsences({ ...result, ...(cell.calls && { calls: lines }) }, toolsLacked(result, catalog)),
    })
  })
  const lacking = nameSnippets(snippets, (each) => lacksAnswers.has(each))
  if (lacking)
    gaps.add(
      `Some answers in ${lacking} are past what a session file holds, or cannot be written as Python, so stubs stand in.`,
    )
  const settings = {
    ...run.settings,
    answers: 'recorded' as const,
    ...(shared.size > 0 && { inputs: Object.fromEntries(shared) }),
  }
  const document = { ...EMPTY_DOCUMENT, settings, seed: run.seed, stubs, files: run.files, cells }
  return { document: withOnlyUsedVariables(document), gaps: [...gaps] }
}

/** The stubs that the snippet failed to find, because its host offered them only later. */
function toolsLacked({ error }: Recorded, catalog: Catalog): string[] {
  const names = [...(error ?? '').matchAll(UNKNOWN_NAME)].map((found) => snakeName(found[1] ?? found[2] ?? '', 'tool'))
  return names.filter((name) => isKind(catalog.members(null, name).at(-1), 'function'))
}

/** With a first note that says what it lacks, so that whoever opens the file learns it too. */
export function withGapsNoted(document: SessionDocument, gaps: string[]): SessionDocument {
  if (gaps.length === 0) return document
  const note = `**What this recording lacks**\n\n${gaps.map((gap) => `- ${gap}`).join('\n')}`
  return { ...document, cells: [snippet(note, { kind: 'note' }), ...document.cells] }
}

function formatInputs(inputs: [string, Value][], completed: Completion, gaps: Set<string>): Map<string, string> {
  const formatted = new Map<string, string>()
  for (const [name, value] of inputs) {
    // The stubs supply these.
    if (isCompound(value) && (value.kind === 'function' || value.kind === 'type')) continue
    const text = recordedValueText(completed(value), null, MAX_ANSWER_CHARS)
    if (text && text.length < MAX_ANSWER_CHARS) formatted.set(name, text)
    else gaps.add(`The input \`${name}\` is too large for a session file, or cannot be written as Python.`)
  }
  return formatted
}

function callLinesOf(
  calls: ObservedCall[],
  catalog: Catalog,
  completed: Completion,
): { lines: string[]; isWhole: boolean } {
  const recorder = new CallRecorder()
  for (const call of calls) {
    const { given, outcome, owner } = call
    if (isField(call, catalog)) continue
    const declared = owner?.kind === 'class' && classNamed(catalog, owner.name, null)
    const name = declared ? `${qualifiedName(declared)}.${call.name}` : stubNameOf(call)
    const logged = { name, arguments: reprArguments(given, LOGGED_CHARS), result: null, answeredBy: 'tool' as const }
    const recorded: RecordedCall = { target: { name }, arguments: given, logged }
    recorder.open(recorded)
    const original = outcome?.kind === 'value' ? completed(outcome.value) : undefined
    if (outcome) recorder.close(recorded, { outcome, original, exceptionName: call.exceptionName }, false)
  }
  return { lines: recorder.lines, isWhole: recorder.notice === null }
}

/** An attribute that is declared as a plain one is part of its object, and no call. */
function isField({ attributeOf, owner, name }: ObservedCall, catalog: Catalog): boolean {
  const declared = attributeOf && owner && classNamed(catalog, owner.name, null)
  if (!declared) return false
  return !methodsNamed(classInfo(catalog, declared), name).some(({ declaration }) => isProperty(declaration))
}

/** Gives objects the fields that were served on demand, as they were when first read. */
function withFieldsRead(snippets: ObservedSnippet[], catalog: Catalog): Completion {
  const reads = snippets.flatMap(({ calls }) => calls ?? []).filter((call) => isField(call, catalog))
  const byObject = groupBy(reads.toReversed(), ({ attributeOf }) => attributeOf)
  const completed = (value: Value, outerIds: string[] = []): Value =>
    mapValue(value, (part) => {
      if (part.kind !== 'instance' || outerIds.includes(part.id)) return part
      const fields = (byObject.get(part.id) ?? []).flatMap(({ name, outcome }): Pair[] =>
        outcome?.kind === 'value' ? [[name, completed(outcome.value, [...outerIds, part.id])]] : [],
      )
      return { ...part, attrs: [...new Map([...part.attrs, ...fields])] }
    })
  return byObject.size > 0 ? completed : (value) => value
}
