// `fix`: rewrites a file into the subset. The result goes to standard output, and all that is said of it to standard error.
import { type Agreement, describeAgreement, type Port } from '@shared/porting'
import { isBlankRecord } from '@shared/results'
import { indent } from '@shared/text'
import type { Cell } from '@shared/transcript'
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import {
  bytesOf,
  decodeText,
  diffResults,
  displayName,
  type Engine,
  installedCPython,
  readSession,
  sameResult,
} from '../engine/api'
import { EXIT, UsageError } from './exit'
import { findingJson, printJson } from './json'
import { type Input, openInput, readInput, type SessionOptions, withEngine } from './options'
import { rewrite, type SavingOptions } from './saving'
import { findingText, warn, write } from './text'

interface FixOptions extends SessionOptions, SavingOptions {
  write?: boolean
  diff?: boolean
}

export function fix(path: string, options: FixOptions): Promise<number> {
  return withEngine(options.monty, (engine) => fixWith(engine, path, options))
}

async function fixWith(engine: Engine, path: string, options: FixOptions): Promise<number> {
  const input = await readInput(path, options)
  const { opened } = input
  const name = displayName(path)
  if (options.write && (path === '-' || opened.isNotebook))
    throw new UsageError(
      `${name}: --write rewrites a Python file; it cannot rewrite ${path === '-' ? 'standard input' : 'a notebook'}`,
    )
  const { changes, ports, cells, agreements, session } = await fixed(engine, input, options)
  const document = { ...opened.document, cells }
  const [before, after] = [opened.document, document].map((each) => decodeText(bytesOf(each, opened)).text)
  const { cellLines } = readSession(after ?? '')
  const snippets = [...ports].map(([index, port]) => ({ index, port, agreement: agreements.get(index) }))
  const isAllDone = snippets.every(({ port, agreement }) => isDone(port, agreement))
  const writes = options.write && isAllDone
  const differsFromDisk = after !== before && !writes
  const placeOf = (index: number, { line, column } = { line: 1, column: 1 }) =>
    `${name}${differsFromDisk ? ' (rewritten)' : ''}:${(cellLines[index] ?? 1) + line - 1}:${column}`

  // The original is all that a later comparison could be made with.
  if (options.write && differsFromDisk)
    warn(`${name}: not written, since the rewrite is not done. This is how far it got.`)
  if (writes && after !== before) await rewrite(engine, path, input, document, session, options)
  if (options.json) {
    const reported = snippets.map(({ port: { source, verdict, reason, left }, agreement }) => ({
      source,
      verdict,
      reason,
      left: left.map(findingJson),
      cpython: agreement,
    }))
    printJson({ source: after, changes, snippets: reported })
  } else {
    if (options.diff && after !== before)
      write(
        process.stdout,
        createTwoFilesPatch(name, name, before ?? '', after ?? '', '', '', { headerOptions: FILE_HEADERS_ONLY }),
      )
    if (!options.diff && (!options.write || differsFromDisk)) write(process.stdout, after ?? '')
    for (const { title, reason } of changes) warn(`${title}: ${reason}`)
    for (const { index, port, agreement } of snippets) {
      for (const found of leftOf(port, agreement)) warn(findingText(placeOf(index, found), found))
      if (port.verdict === 'unknown') warn(`${placeOf(index)}: cannot tell whether it runs: ${port.reason}`)
      if (agreement) warn(`${placeOf(index)}: ${describeAgreement(agreement)}`)
      if (agreement?.status === 'differs')
        warn(
          indent(
            `- the original on CPython, + the result on Monty\n${diffResults(agreement.cpython, agreement.monty)}`,
            '  ',
          ),
        )
    }
  }
  return isAllDone ? EXIT.ok : EXIT.failed
}

/** CPython has settled whether a difference that might show does. */
function leftOf({ left }: Port, agreement?: Agreement): Port['left'] {
  return left.filter(({ differs }) => !differs || agreement?.status !== 'same')
}

function isDone(port: Port, agreement?: Agreement): boolean {
  const runs = port.verdict === 'runs' || (agreement?.status === 'same' && !agreement.monty.error)
  return runs && leftOf(port, agreement).length === 0 && agreement?.status !== 'differs'
}

async function fixed(engine: Engine, input: Input, { python }: FixOptions) {
  const original = await openInput(engine, input)
  const { changes, ports } = await original.fixFile()
  const originals = input.document.cells
  let cells = originals.map(
    (cell, at): Cell =>
      (ports.get(at)?.source ?? cell.source) === cell.source ? cell : { ...cell, source: ports.get(at)?.source ?? '' },
  )
  const agreements = new Map<number, Agreement | undefined>()
  const isOutdated =
    cells.some((cell, at) => cell !== originals[at]) && cells.some(({ recorded }) => !isBlankRecord(recorded))
  if (!python && !isOutdated) return { changes, ports, cells, agreements, session: original }

  const session = engine.open({ ...input.document, cells, seed: input.document.seed ?? 0 })
  await session.revisions.runAll()
  const compared = python
    ? await session.compareSession(
        installedCPython(python),
        originals.map(({ source }) => source),
      )
    : []
  for (const [index, { kind, result }] of session.view.cells.entries())
    if (kind === 'snippet' && result) agreements.set(index, compared.shift())
  // A result that the file records was had from the old source. One that failed `test` before is not for us to renew.
  if (isOutdated) {
    await original.revisions.runAll()
    const [before, after] = [original, session].map(({ document }) => document.cells)
    cells = cells.map((cell, at) => {
      const was = before?.[at]?.recorded
      const isFailureThatWasFixed = cell !== originals[at] && cell.recorded?.error && was?.error
      return cell.recorded && was && (isFailureThatWasFixed || sameResult(cell.recorded, was))
        ? { ...cell, recorded: after?.[at]?.recorded ?? null }
        : cell
    })
  }
  return { changes, ports, cells, agreements, session }
}
