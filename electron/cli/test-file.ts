// Runs one session again, and compares it with what it recorded.
import { NOTHING_RECORDED, type Recorded } from '@shared/results'
import { diffArrays } from 'diff'
import type { Engine, SessionDocument, Toolbox } from '../engine/api'
import {
  displayName,
  FileError,
  linesToCompare,
  readBytes,
  sameResult,
  saveSessionFile,
  withFileNameInErrors,
  writeSession,
} from '../engine/api'
import { UsageError } from './exit'
import { type Input, openInput, readInput, type SessionOptions } from './options'
import { warn } from './text'

export interface TestOptions extends SessionOptions {
  update?: boolean
  calls?: boolean
}

/** All but `cases` is the JSON that outside programs rely on. */
export interface TestedFile {
  file: string
  snippets: number
  skipped: string[]
  differences: { place: string; diff: string }[]
  /** Arguments and results that are not of the types that the stubs declare. Format 1 passes with them. */
  breaches: { place: string; message: string }[]
  /** Exercises that pass as they are given, or fail with their solution. */
  flaws: { place: string; message: string }[]
  isUpdated: boolean
  cases: { name: string; seconds: number; isSkipped: boolean; failure: string }[]
}

export type FileOutcome = TestedFile | { file: string; error: string }

const CONTEXT_LINES = 3
const NO_CALLS: Recorded = { ...NOTHING_RECORDED, calls: [] }

export function hasFailed(outcome: FileOutcome, { update }: TestOptions): boolean {
  return (
    'error' in outcome ||
    outcome.breaches.length + outcome.flaws.length > 0 ||
    (!update && outcome.differences.length > 0)
  )
}

export async function testFile(
  engine: Engine,
  toolbox: Toolbox,
  path: string,
  options: TestOptions,
): Promise<TestedFile> {
  const input = await readInput(path, options)
  const { opened, document, inCell } = input
  if (options.update && (path === '-' || opened.isNotebook)) {
    throw new UsageError(
      `${displayName(path)}: --update rewrites a session file; it cannot rewrite ${path === '-' ? 'standard input' : 'a notebook'}`,
    )
  }
  const session = await openInput(engine, input, toolbox)
  if (options.calls) session.upgrade()
  await session.revisions.runAll({ runsStopped: options.runStopped })
  const { cells, seed, format } = session.document
  // Options are for this run, so the file keeps its own stubs and settings.
  const updated = session.withSavedTools({ ...opened.document, cells, seed, format })
  const tested: TestedFile = {
    file: displayName(path),
    snippets: 0,
    skipped: [],
    differences: [],
    breaches: [],
    flaws: [],
    isUpdated: false,
    cases: [],
  }
  const flawsByCell = await engine.flawsInLesson(session)
  for (const [index, { kind, result, title }] of session.view.cells.entries()) {
    if (kind !== 'snippet') continue
    const place = inCell(index)
    const expected = document.cells[index]?.recorded ?? (document.format > 1 ? NO_CALLS : NOTHING_RECORDED)
    const actual = cells[index]?.recorded
    const differences =
      result && actual && !sameResult(expected, actual) ? [{ place, diff: diffOf(expected, actual) }] : []
    const breaches = (result?.findings ?? [])
      .filter(({ source }) => source === 'contract' && format > 1)
      .map((found) => ({ place: inCell(index, found), message: found.message }))
    tested.differences.push(...differences)
    const flaws = flawsByCell.has(index) ? [{ place, message: `${title}: ${flawsByCell.get(index)}` }] : []
    tested.breaches.push(...breaches)
    tested.flaws.push(...flaws)
    if (!result) tested.skipped.push(place)
    tested.cases.push({
      name: `snippet ${++tested.snippets}${title && `: ${title}`}`,
      seconds: (result?.durationMs ?? 0) / 1000,
      isSkipped: !result,
      failure: [
        ...differences.map(({ diff }) => `${place}: - recorded, + now\n${diff}`),
        ...[...breaches, ...flaws].map((each) => `${each.place}: ${each.message}`),
      ].join('\n'),
    })
  }
  const { holdsRealAnswers } = session
  await session.dispose()
  // New answers to the same calls are no difference, and are still worth having.
  const isWorthWriting =
    tested.differences.length > 0 ||
    (format > 1 && writeSession(updated) !== writeSession({ ...opened.document, seed }))
  if (options.update && isWorthWriting) await rewrite(path, input, updated, holdsRealAnswers)
  return { ...tested, isUpdated: Boolean(options.update && isWorthWriting) }
}

export async function rewrite(
  path: string,
  { opened }: Input,
  document: SessionDocument,
  holdsRealAnswers: boolean,
): Promise<void> {
  if (holdsRealAnswers)
    warn(
      `${path}: warning: it will hold what real tools answered, which may be private data. Look before you share it.`,
    )
  const { warning } = await withFileNameInErrors(path, async () => {
    if (!opened.bytes.equals(await readBytes(path)))
      throw new FileError('it was changed while its snippets ran, so it was not updated')
    return saveSessionFile(path, document, opened)
  })
  if (warning) warn(`${path}: warning: ${warning}`)
}

export function diffOf(expected: Recorded, actual: Recorded): string {
  const [before, after] = linesToCompare(expected, actual)
  const parts = diffArrays(before, after, { maxEditLength: 2_000 }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ]
  return parts
    .flatMap(({ value, added, removed }) => {
      const isLongAndSame = !added && !removed && value.length > 2 * CONTEXT_LINES + 1
      const shown = isLongAndSame ? [...value.slice(0, CONTEXT_LINES), '…', ...value.slice(-CONTEXT_LINES)] : value
      return shown.map((line) => `  ${added ? '+' : removed ? '-' : ' '} ${line}`)
    })
    .join('\n')
}
