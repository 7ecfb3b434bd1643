// A session as a regression test: run it again, and compare with what it recorded.
import { NOTHING_RECORDED, type Recorded } from '@shared/results'
import { counted } from '@shared/text'
import { diffArrays } from 'diff'
import type { Session, SessionDocument } from '../engine/api'
import { comparableLines, displayName, FileError, naming, readBytes, sameResult, saveSessionFile } from '../engine/api'
import { EXIT, UsageError } from './exit'
import { printJson } from './json'
import { readInput, type SessionOptions, SKIPPED, withSessions } from './options'
import { say, warn } from './text'

interface TestOptions extends SessionOptions {
  update?: boolean
}

const CONTEXT_LINES = 3

export function test(paths: string[], options: TestOptions): Promise<number> {
  return withSessions(options, async (open, engine) => {
    const files: (Awaited<ReturnType<typeof testFile>> | { file: string; error: string })[] = []
    for (const path of paths) {
      try {
        const outcome = await testFile(open, path, options)
        files.push(outcome)
        if (!options.json) narrate(outcome, options)
      } catch (error) {
        // One unreadable file does not hide how the others do.
        if (!(error instanceof UsageError || error instanceof FileError)) throw error
        files.push({ file: path, error: error.message })
        warn(`error: ${error.message}`)
      }
    }
    if (options.json) printJson({ monty: engine.runtime.version, files })
    if (files.some((file) => 'error' in file)) return EXIT.badUsage
    return !options.update && files.some((file) => 'differences' in file && file.differences.length > 0)
      ? EXIT.failed
      : EXIT.ok
  })
}

async function testFile(open: (document: SessionDocument) => Session, path: string, options: TestOptions) {
  const { opened, document, inCell } = await readInput(path, options)
  if (options.update && (path === '-' || opened.isNotebook)) {
    throw new UsageError(
      `${displayName(path)}: --update rewrites a session file; it cannot rewrite ${path === '-' ? 'standard input' : 'a notebook'}`,
    )
  }
  const session = open(document)
  await session.revisions.runAll({ runsStopped: options.runStopped })
  const skipped = session.view.entries.flatMap(({ kind, result }, index) =>
    kind === 'snippet' && !result ? inCell(index) : [],
  )
  const { cells, seed } = session.document
  await session.dispose()
  const differences = cells.flatMap(({ recorded: actual }, index) => {
    const expected = document.cells[index]?.recorded ?? NOTHING_RECORDED
    return actual && !sameResult(expected, actual) ? [{ place: inCell(index), diff: diffOf(expected, actual) }] : []
  })
  // Options are for this run, so the file keeps its own stubs and settings.
  if (options.update && differences.length > 0) {
    const { warning } = await naming(path, async () => {
      if (!opened.bytes.equals(await readBytes(path)))
        throw new FileError('it was changed while its snippets ran, so it was not updated')
      return saveSessionFile(path, { ...opened.document, cells, seed }, opened)
    })
    if (warning) warn(`${path}: warning: ${warning}`)
  }
  return {
    file: displayName(path),
    snippets: cells.filter(({ kind }) => kind === 'snippet').length,
    skipped,
    differences,
  }
}

function narrate(
  { file, snippets, skipped, differences }: Awaited<ReturnType<typeof testFile>>,
  { update }: TestOptions,
): void {
  for (const { place, diff } of differences) say(`${place}: the result differs (- recorded, + now)\n${diff}`)
  for (const place of skipped) say(`${place}: warning: ${SKIPPED}`)
  const total = `${counted(snippets, 'snippet')}${skipped.length > 0 ? `, ${skipped.length} skipped` : ''}`
  if (differences.length === 0) say(`ok      ${file} (${total})`)
  else say(`${update ? 'updated' : 'FAILED '} ${file} (${differences.length} of ${total})`)
}

function diffOf(expected: Recorded, actual: Recorded): string {
  const [before, after] = [comparableLines(expected), comparableLines(actual)]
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
