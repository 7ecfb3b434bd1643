// All that a report keeps of one file: its failures, each with its cause, and how its tools did.
import { lineAt, positionAt } from '@shared/positions'
import { wasStopped } from '@shared/results'
import { clip } from '@shared/text'
import type { Cell } from '@shared/transcript'
import { readCallLine } from '../../files/call-lines'
import { holdsRealAnswers, type SessionDocument } from '../../files/document'
import { Catalog, isKind, isPrivate, qualifiedName } from '../../host/declarations/catalog'
import { signaturesOf } from '../../host/declarations/signature'
import { readRecordedValue } from '../../host/recording/playback'
import { recentMemo } from '../../memo'
import { bySandbox } from '../../profiles'
import { dataOfType, datumOfValue } from './data'
import { diagnose } from './diagnose'
import type { Diagnosis } from './diagnosis'
import { Tracer } from './tracer'

interface Failure extends Omit<Diagnosis, 'offset'> {
  snippet: number
  line: number | null
  code: string
  error: string
  wasRetried: boolean
}

export interface RunSummary {
  snippets: number
  unrun: number
  failures: Failure[]
  tools: Map<string, { calls: number; errors: number }>
}

/** More than is shown, since a secret that has been cut can no longer be found and masked. */
const MAX_EXAMPLE_CHARS = 2_000
const MAX_READ_ANSWERS = 50

/** The runs of one agent have the same stubs. */
const toolsOf = recentMemo(50, (stubs) => {
  const catalog = Catalog.of(JSON.parse(stubs))
  const functions = [...catalog.all()]
    .filter((member) => isKind(member, 'function'))
    .filter(({ declaration }) => !isPrivate(declaration.name))
  return { catalog, functions: new Map(functions.map((member) => [qualifiedName(member), member])) }
})

export function readRun(document: SessionDocument): RunSummary {
  const { cells, settings } = document
  const numbers = new Map(cells.filter(({ kind }) => kind === 'snippet').map((cell, at) => [cell, at + 1]))
  const summary: RunSummary = { snippets: numbers.size, unrun: 0, failures: [], tools: new Map() }
  // A snippet that gives nothing and one that never ran look alike, unless nothing else in the file has a result.
  const hasResults =
    holdsRealAnswers(document) ||
    cells.some(
      ({ recorded }) => recorded && (recorded.value ?? recorded.error ?? recorded.output[0] ?? recorded.calls?.[0]),
    )
  if (!hasResults) summary.unrun = numbers.size
  for (const sandbox of bySandbox(cells, settings)) {
    let before: Tracer | undefined
    for (const cell of sandbox) {
      const { source, recorded } = cell
      const calls = (recorded?.calls ?? []).flatMap((line) =>
        line.startsWith('...') ? [] : (readCallLine(line) ?? []),
      )
      for (const { name, answer } of calls) {
        const { calls: count = 0, errors = 0 } = summary.tools.get(name) ?? {}
        summary.tools.set(detached(name), { calls: count + 1, errors: errors + Number(Boolean(answer?.isRaised)) })
      }
      const declared = () => toolsOf(JSON.stringify(document.stubs))
      const resultsOf = (name: string) => {
        const { catalog, functions } = declared()
        const member =
          functions.get(name.replaceAll('-', '_')) ??
          [...functions.values()].find(
            ({ declaration, scope }) => scope.module && declaration.name === name.split('.').at(-1),
          )
        if (!member) return null
        const origin = { tool: qualifiedName(member), field: null }
        const answers = calls.flatMap((call) =>
          call.name === origin.tool && call.answer && !call.answer.isRaised ? call.answer.text : [],
        )
        // The last answers are those nearest to the failure.
        const values = answers
          .slice(-MAX_READ_ANSWERS)
          .map((text) => readRecordedValue(text, catalog, member.scope.module))
        const recordedData = values.flatMap((value) => (value === undefined ? [] : datumOfValue(value, origin)))
        const returns = signaturesOf(catalog, [member])[0]?.returns
        return {
          isAsync: member.declaration.isAsync,
          data: recordedData.length > 0 || !returns ? recordedData : dataOfType(returns, origin),
        }
      }
      const tracer: Tracer = new Tracer({ source, resultsOf }, before)
      if (!recorded?.error?.startsWith('refused')) before = tracer
      if (!recorded?.error || wasStopped(recorded)) continue

      const { catalog, functions } = declared()
      const signatureOf = (tool: string) => signaturesOf(catalog, [functions.get(tool) ?? []].flat())[0]
      const [error = ''] = recorded.error.split(/\n(?=refused: )/)
      const { offset, ...found } = diagnose({
        source,
        error,
        calls,
        settings,
        tracer,
        signatureOf,
        toolNames: [...functions.keys()],
      })
      const line = offset === null ? null : positionAt(source, offset).line
      const failure = {
        ...found,
        snippet: numbers.get(cell) ?? 0,
        line,
        code: clip(line ? lineAt(source, line).trim() : source, MAX_EXAMPLE_CHARS),
        error: clip(error.split('\n').slice(0, 3).join('\n'), MAX_EXAMPLE_CHARS),
        wasRetried: wasRetried(cell, cells, found),
      }
      summary.failures.push(structuredClone(failure))
    }
  }
  return summary
}

/** A part of a text keeps the whole of it in memory, and here that is a file. */
function detached(text: string): string {
  return structuredClone(text)
}

/** A restart begins another run of the agent, unless the failure itself made the host start afresh. */
function wasRetried(cell: Cell, cells: readonly Cell[], { kind }: Pick<Diagnosis, 'kind'>): boolean {
  const [next, after] = cells.slice(cells.indexOf(cell) + 1).filter((each) => each.kind !== 'note')
  const restartsHost = kind === 'limit' || /^(refused|SyntaxError)/.test(cell.recorded?.error ?? '')
  return next?.kind === 'snippet' || (restartsHost && after?.kind === 'snippet')
}
