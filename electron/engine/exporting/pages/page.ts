// A session with its results, to be read: as Markdown, as one HTML file or as a notebook.
import { randomUUID } from 'node:crypto'
import { answerKeyOf, isAnswerKey, isExercise, readExercise } from '@shared/exercises'
import { type Recorded, type Result, streamText } from '@shared/results'
import type { ShareTarget } from '@shared/settings'
import { type Cell, isReset } from '@shared/transcript'
import { EMPTY_DOCUMENT, holdsRealAnswers, type SessionDocument } from '../../files/document'
import { describeHost, describeSettings, RESET_TEXTS, SKIP_CHECK_TEXT } from '../../files/host-description'
import { fenced } from '../../files/markdown'
import type { SessionSecrets } from '../../secrets/session-secrets'
import { asMarkdownText, htmlPage, safeMarkdown } from './notes'

/** A cell that has just run has its traceback too. */
type Shown = Cell & { result?: Result | null }

const TRACEBACK = { label: 'a traceback', isPython: false }

export async function writePage(
  document: SessionDocument,
  given: readonly Shown[],
  montyVersion: string,
  target: ShareTarget,
  secrets: SessionSecrets | null,
): Promise<string> {
  const cells = forReaders(document, given, secrets)
  const host = describeHost(document, montyVersion)
  if (target === 'ipynb') {
    const settings = secrets?.mask({
      ...document,
      settings: { ...document.settings, env: undefined },
      files: [],
      cells: [],
    })
    return notebook([...host, ...describeSettings(settings ?? document)].join('\n\n'), cells)
  }
  const [rules = '', ...stubs] = host
  const hasCharts = target === 'html' && cells.some(({ chart }) => chart)
  const chartHtml = hasCharts ? (await import('./charts')).chartHtml : () => null
  const figures = new Map<string, string>()
  const [first = [], ...rest] = cells.map((cell) => {
    const [figure, placeholder] = [chartHtml(cell), randomUUID()]
    if (figure) figures.set(placeholder, figure)
    return [...cellBlocks(cell, cells), ...(figure ? [placeholder] : [])]
  })
  // A session that opens with a note is for reading, so its settings come last.
  const blocks = cells[0]?.kind === 'note' ? [first, stubs, ...rest, rules] : [host, first, ...rest]
  const visible = (char: string) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`
  const markdown = `${blocks.flat().join('\n\n')}\n`.replace(/[^\P{Cc}\t\n]/gu, visible)
  return target === 'html' ? htmlPage(markdown, figures) : markdown
}

/** A reader gets what the snippets showed of a real tool's reply, and no more of it. */
function forReaders(document: SessionDocument, cells: readonly Shown[], secrets: SessionSecrets | null): Shown[] {
  const withoutData = (line: string) => line.replace(/\(.*/s, '(…)')
  const shown = cells.map((cell): Shown => {
    const { recorded, result } = cell
    const calls = holdsRealAnswers(document) ? recorded?.calls?.map(withoutData) : recorded?.calls
    const error = result?.error && {
      ...result.error,
      traceback: secrets?.maskText(result.error.traceback, TRACEBACK) ?? result.error.traceback,
    }
    return {
      ...cell,
      recorded: recorded && { ...recorded, calls },
      result: result && { ...result, error: error ?? null },
    }
  })
  return [...(secrets?.mask({ ...EMPTY_DOCUMENT, cells: shown }).cells ?? shown)]
}

/** What stands above a snippet's code, or is all of any other cell. An exercise keeps its check and its solution back. */
function proseOf(cell: Shown, all: readonly Cell[]): string[] {
  const { kind, source, title, skipCheck } = cell
  if (isReset(kind)) return [RESET_TEXTS[kind]]
  const heading = title && !(isExercise(cell) && answerKeyOf(all, title)) ? [`**${asMarkdownText(title)}**`] : []
  if (kind === 'note') return [...heading, safeMarkdown(isAnswerKey(cell) ? readExercise(source).task : source)]
  return [...heading, ...(skipCheck ? [SKIP_CHECK_TEXT] : [])]
}

function cellBlocks(cell: Shown, all: readonly Cell[]): string[] {
  if (cell.kind !== 'snippet') return proseOf(cell, all)
  const { output = [], value, error, calls = [] } = cell.recorded ?? {}
  const result = [
    ...calls.map((call) => `-> ${call}`),
    streamText(output).replace(/\n$/, ''),
    value,
    cell.result?.error?.traceback ?? error,
  ].filter(Boolean)
  return [
    ...proseOf(cell, all),
    fenced(cell.source, 'python'),
    ...(result.length > 0 ? [fenced(result.join('\n'), 'text')] : []),
  ]
}

function notebook(host: string, cells: readonly Shown[]): string {
  let count = 0
  const markdown = (source: string) => ({ cell_type: 'markdown', metadata: {}, source })
  const written = cells.flatMap((cell) => {
    const prose = proseOf(cell, cells).map(markdown)
    if (cell.kind !== 'snippet') return prose
    const outputs = cell.recorded ? outputsOf(cell.recorded, cell.result, count + 1) : []
    return [...prose, { cell_type: 'code', metadata: {}, execution_count: ++count, source: cell.source, outputs }]
  })
  const all = written
    .toSpliced(cells[0]?.kind === 'note' ? 1 : 0, 0, markdown(host))
    .map((cell, at) => ({ id: `cell-${at + 1}`, ...cell }))
  const metadata = {
    kernelspec: { name: 'python3', display_name: 'Python 3', language: 'python' },
    language_info: { name: 'python' },
  }
  return `${JSON.stringify({ cells: all, metadata, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`
}

function outputsOf({ output, value, error }: Recorded, result: Result | null | undefined, count: number): object[] {
  const [ename = '', ...message] = error?.split(': ') ?? []
  const traceback = (result?.error?.traceback ?? error ?? '').split('\n')
  return [
    ...output.map(({ stream, text }) => ({ output_type: 'stream', name: stream, text })),
    ...(value === null
      ? []
      : [{ output_type: 'execute_result', execution_count: count, metadata: {}, data: { 'text/plain': value } }]),
    ...(error === null ? [] : [{ output_type: 'error', ename, evalue: message.join(': '), traceback }]),
  ]
}
