// Makes a session of a trace or a message history.
import { MAX_TRACE_BYTES } from '@shared/bounds'
import { readText } from '../../../files/disk'
import { FileError, type SessionDocument } from '../../../files/document'
import { BadJson, readJsonValues } from '../../../host/schemas/exact-json'
import { repr } from '../../../monty/repr'
import { dict, list, type Value } from '../../../monty/values'
import { maskSession } from '../../../secrets/mask-session'
import type { Services } from '../../../session/services'
import { confirmByReplay } from '../confirm'
import { nameSnippets, type ObservedRun, type ObservedSnippet, snippetsOf } from '../observed'
import { documentOf, withGapsNoted } from '../observed-document'
import { readAgentSpans } from './agent-spans'
import { runOfConversations } from './conversation-run'
import { withHostModules } from './host-modules'
import { readMessages } from './messages'
import { isFeedSpan, runOfMontySpans } from './monty-spans'
import { readSpans } from './spans'

export interface ImportedTrace {
  document: SessionDocument
  readAs: string
  /** What the trace lacks. The document's first note says the same. */
  gaps: string[]
  /** How many secrets were masked, and where. */
  masked: string | null
}

const ACCEPTED =
  "What can be imported: pydantic-ai's spans (OTLP JSON, the console exporter's, or a Logfire query's rows) or its all_messages_json(), Logfire's Monty spans, and an OpenAI or Anthropic message list"
const KEPT_SESSION =
  'It does not say that the session was kept from run to run, as with a `repl_store`, but its results do. So there is no restart between them.'
const SCRUBBED = /\[Scrubbed due to (?:\\?'|")(.*?)(?:\\?'|")\]/

export async function importTrace(services: Services, path: string, keepsSecrets = false): Promise<ImportedTrace> {
  const { run, readAs } = readTrace(valuesIn(await readText(path, MAX_TRACE_BYTES)))
  const confirmed = await bestReading(services, await withModules(services, run))
  const all = confirmed.gaps
  const masked = keepsSecrets ? null : await maskSession(services, confirmed.document, { isRecorded: true })
  return {
    document: withGapsNoted((masked ?? confirmed).document, all),
    readAs,
    gaps: all,
    masked: masked?.report ?? null,
  }
}

/** It is replayed only if it lacks results or leaves restarts in doubt, and no secret is masked. null if it is JSON of another kind. */
export async function readTraceFile(services: Services, path: string): Promise<SessionDocument | null> {
  const values = valuesIn(await readText(path, MAX_TRACE_BYTES))
  if (!recognise(values)) return null
  const run = await withModules(services, readTrace(values).run)
  const isWhole = snippetsOf(run).every(({ result }) => result) && !run.cells.some(isAssumedRestart)
  return (isWhole ? documentOf(run) : await bestReading(services, run)).document
}

async function withModules({ stubChecker }: Services, run: ObservedRun): Promise<ObservedRun> {
  const isBuiltIn = async (module: string) => (await stubChecker.moduleNameProblem(module)) !== null
  return run.settings.profile === 'pydantic-ai' ? withHostModules(run, isBuiltIn) : run
}

function isAssumedRestart(cell: ObservedRun['cells'][number]): boolean {
  return cell.kind === 'restart' && Boolean(cell.isAssumed)
}

/** A trace does not say whether a `repl_store` kept the session between runs, so the replay that agrees better decides. */
async function bestReading(services: Services, run: ObservedRun) {
  const confirm = async (reading: ObservedRun) => {
    const { document, gaps } = documentOf(reading)
    const confirmed = await confirmByReplay(services, reading, document)
    return { ...confirmed, gaps: [...gaps, ...confirmed.gaps] }
  }
  const restarted = await confirm(run)
  const cells = run.cells.filter((cell) => !isAssumedRestart(cell))
  if (restarted.differences === 0 || cells.length === run.cells.length) return restarted
  const kept = await confirm({ ...run, cells, gaps: [KEPT_SESSION, ...run.gaps] })
  return kept.differences < restarted.differences ? kept : restarted
}

/** Whether the file is one that `importTrace` would take for a trace. */
export async function isTraceFile(path: string): Promise<boolean> {
  try {
    return Boolean(readTrace(valuesIn(await readText(path, MAX_TRACE_BYTES))))
  } catch (error) {
    if (error instanceof FileError) return false
    throw error
  }
}

function readTrace(values: Value[]): { run: ObservedRun; readAs: string } {
  const found = recognise(values)
  if (!found) throw new FileError(`this JSON is no trace or message history. ${ACCEPTED}`)
  if (snippetsOf(found.run).length === 0)
    throw new FileError(
      `this is ${found.readAs}, but it holds no code: no tool call has a "code" argument. A trace must be made with its content included`,
    )
  return { ...found, run: withScrubbingNoted(found.run) }
}

function valuesIn(text: string): Value[] {
  try {
    return readJsonValues(text)
  } catch (error) {
    throw error instanceof BadJson ? new FileError(`this is not JSON: ${error.message}. ${ACCEPTED}`) : error
  }
}

function recognise(values: Value[]): { run: ObservedRun; readAs: string } | null {
  const spans = readSpans(values)
  if (spans.length > 0) {
    const run = runOfConversations(readAgentSpans(spans))
    // Where both are traced, the agent's spans say more.
    return snippetsOf(run).length === 0 && spans.some(isFeedSpan)
      ? { run: runOfMontySpans(spans), readAs: "Logfire's Monty spans" }
      : { run, readAs: snippetsOf(run).length > 0 ? "pydantic-ai's spans" : 'a list of spans' }
  }
  const messages = readMessages(values)
  return messages && { run: runOfConversations(messages.conversations), readAs: messages.readAs }
}

/** Logfire replaces any text that holds a word such as "session", code too. */
function withScrubbingNoted(run: ObservedRun): ObservedRun {
  const words: string[] = []
  const cells = run.cells.map((cell) => {
    const [whole, word = ''] = (cell.kind === 'snippet' && SCRUBBED.exec(cell.source)) || []
    if (cell.kind !== 'snippet' || whole !== cell.source) return cell
    words.push(word)
    return {
      kind: 'note' as const,
      source: `A snippet is missing here. Logfire scrubbed it, because it held "${word}".`,
    }
  })
  const hasScrubbedValue = ({ calls, inputs, result }: ObservedSnippet) => {
    const values = (calls ?? []).flatMap(({ given, outcome }) => [
      ...given.args,
      dict(given.kwargs),
      outcome?.kind === 'value' ? outcome.value : null,
    ])
    return SCRUBBED.test(`${repr(list([...values, ...inputs.values()]), Infinity)} ${result?.value} ${result?.error}`)
  }
  const scrubbed = nameSnippets(snippetsOf({ cells }), hasScrubbedValue)
  const gaps = [
    ...(words.length > 0
      ? [
          `Logfire scrubbed the code of ${words.length === 1 ? 'a snippet' : `${words.length} snippets`}, for holding "${[...new Set(words)].join('", "')}". A note marks each place.`,
        ]
      : []),
    ...(scrubbed
      ? [`Logfire scrubbed values in ${scrubbed}. Search for "Scrubbed due to", and put the real ones back.`]
      : []),
  ]
  return { ...run, cells, gaps: [...gaps, ...run.gaps] }
}
