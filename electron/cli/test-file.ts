// `test` on one file: the engine judges it, and this says where in the file each thing is.
import {
  displayName,
  driftOf,
  type Engine,
  FileError,
  isUnchanged,
  type Toolbox,
  withFileNameInErrors,
} from '../engine/api'
import { UsageError } from './exit'
import { openInput, readInput, type SessionOptions } from './options'
import type { UnreadableFile } from './paths'
import { rewrite, type SavingOptions } from './saving'

export interface TestOptions extends SessionOptions, SavingOptions {
  update?: boolean
  calls?: boolean
  mustSucceed?: boolean
  takeFiles?: boolean
}

/** All but `cases` is the JSON that outside programs rely on. */
export interface TestedFile {
  file: string
  snippets: number
  skipped: string[]
  differences: { place: string; diff: string }[]
  /** Arguments and results that are not of the types that the stubs declare. */
  breaches: { place: string; message: string }[]
  /** Snippets that must succeed and fail, and exercises that pass as they are given or fail with their solution. */
  flaws: { place: string; message: string }[]
  /** What a pass does not prove. */
  caveats: string[]
  isUpdated: boolean
  /** Why `--update` left the file, or some of its differences, as they were. */
  notUpdated: string | null
  cases: { name: string; seconds: number; isSkipped: boolean; failure: string }[]
}

export type FileOutcome = TestedFile | UnreadableFile

export function hasFailed(outcome: FileOutcome, { update }: TestOptions): boolean {
  if ('error' in outcome) return true
  const { breaches, flaws, differences, notUpdated } = outcome
  return breaches.length + flaws.length > 0 || notUpdated !== null || (!update && differences.length > 0)
}

/** @param isNamed the user named this very file, and not its folder */
export async function testFile(
  engine: Engine,
  toolbox: Toolbox,
  { path, isNamed }: { path: string; isNamed: boolean },
  options: TestOptions,
): Promise<TestedFile> {
  const input = await readInput(path, options)
  const { opened, inCell } = input
  const file = displayName(path)
  if (options.update && isNamed && (path === '-' || opened.isNotebook))
    throw new UsageError(
      `${file}: --update rewrites a session file; it cannot rewrite ${path === '-' ? 'standard input' : 'a notebook'}`,
    )
  if (isNamed && !opened.document.cells.some(({ kind, source }) => kind === 'snippet' && /^\s*[^#\s]/m.test(source)))
    throw new FileError(`${file}: there is nothing to test: it has no snippet`)
  const session = await openInput(engine, input, toolbox)
  if (options.takeFiles) {
    await session.revisions.replayBefore(null)
    for (const { mountPath } of session.files.folders)
      await withFileNameInErrors(path, () => session.takeInFiles(mountPath))
  }
  const { snippets, caveats, whyNotToUpdate } = await session.judge(opened.document, {
    mustSucceed: options.mustSucceed,
    runsStopped: options.runStopped,
    isUpdate: options.update,
  })
  await session.dispose()

  const placed = snippets.map(({ index, differences, breaches, flaw }) => ({
    differences: differences.map(({ line, diff }) => ({ place: inCell(index, { line, column: 1 }), diff })),
    breaches: breaches.map((found) => ({ place: inCell(index, found), message: found.message })),
    flaws: flaw ? [{ place: inCell(index), message: flaw }] : [],
  }))
  const differences = placed.flatMap((each) => each.differences)
  const { cells, seed, files, settings } = session.document
  const taken = options.takeFiles && { files, settings: { ...opened.document.settings, mounts: settings.mounts } }
  // Options are for this run, so the file keeps its own stubs and settings.
  // What real tools answer now must fit the stubs that the file is saved with.
  const stubs = session.hasUsedTools
    ? (await driftOf(opened.document.stubs, await session.toolStubs(), { keepsGone: true })).updated
    : opened.document.stubs
  const updated = session.withSavedTools({ ...opened.document, ...taken, stubs, cells, seed })
  // New answers to the same calls are no difference, and are still worth having. So is a checksum.
  const lacksChecksum = cells.some(
    ({ recorded }, at) => recorded?.checksums && !opened.document.cells[at]?.recorded?.checksums,
  )
  const isWorthWriting = options.calls || lacksChecksum || !isUnchanged(updated, { ...opened.document, seed })
  const mayWrite = options.update && !whyNotToUpdate && !opened.isNotebook
  const isUpdated = Boolean(
    mayWrite && isWorthWriting && (await rewrite(engine, path, input, updated, session, options)),
  )
  const leftOver = [
    whyNotToUpdate,
    opened.isNotebook && differences.length > 0 && 'a notebook is never rewritten',
    snippets.some((each) => each.differences.some(({ line }) => line > 1)) &&
      'a result in the middle of a snippet is not rewritten. Correct it, or put "# %%" below it',
  ]
  return {
    file,
    snippets: snippets.length,
    skipped: snippets.flatMap(({ index, result }) => (result ? [] : inCell(index))),
    differences,
    breaches: placed.flatMap((each) => each.breaches),
    flaws: placed.flatMap((each) => each.flaws),
    caveats,
    isUpdated,
    notUpdated: (options.update && leftOver.find(Boolean)) || null,
    cases: snippets.map(({ title, result }, at) => ({
      name: `snippet ${at + 1}${title && `: ${title}`}`,
      seconds: (result?.durationMs ?? 0) / 1000,
      isSkipped: !result,
      failure: [
        ...(placed[at]?.differences ?? []).map(({ place, diff }) => `${place}: - recorded, + now\n${diff}`),
        ...[...(placed[at]?.breaches ?? []), ...(placed[at]?.flaws ?? [])].map(
          ({ place, message }) => `${place}: ${message}`,
        ),
      ].join('\n'),
    })),
  }
}
