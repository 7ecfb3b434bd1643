// `fix`: rewrites a file into the subset. The result goes to standard output, and all that is said of it to standard error.
import {
  describeAgreement,
  describeCoverage,
  describeLeftOut,
  describeUnproved,
  isSound,
  type ProvedPort,
} from '@shared/porting'
import type { Position } from '@shared/positions'
import { counted, indent } from '@shared/text'
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import { bytesOf, decodeText, diffResults, displayName, type Engine, readSession } from '../engine/api'
import { type CPythonOptions, withCPython } from './cpython'
import { EXIT, UsageError } from './exit'
import { findingJson, printJson } from './json'
import { openInput, readInput, type SessionOptions, withEngine } from './options'
import { rewrite, type SavingOptions } from './saving'
import { findingText, warn, write } from './text'

interface FixOptions extends SessionOptions, SavingOptions, CPythonOptions {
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
  const { changes, ports, cells, originals, ranAs } = await withCPython(options, async (cpython) =>
    (await openInput(engine, input)).fixFile(cpython),
  )
  const document = { ...opened.document, cells, originals }
  const [before = '', after = ''] = [opened.document, document].map((each) => decodeText(bytesOf(each, opened)).text)
  const isAllSound = [...ports.values()].every(isSound)
  const writes = options.write && isAllSound
  const differsFromDisk = after !== before && !writes
  const { cellLines } = readSession(after)
  const placeOf = (index: number, { line, column } = { line: 1, column: 1 }) =>
    `${name}${differsFromDisk ? ' (rewritten)' : ''}:${(cellLines[index] ?? 1) + line - 1}:${column}`

  // The original is all that a later comparison could be made with.
  if (options.write && differsFromDisk)
    warn(`${name}: not written, since the rewrite is not done. This is how far it got.`)
  if (writes && after !== before)
    await rewrite(engine, path, input, document, { document: ranAs, hasUsedTools: false }, options)
  if (options.json) {
    const snippets = [...ports.values()].map(({ source, verdict, reason, left, agreement, unproved, leftOut }) => ({
      source,
      verdict,
      reason,
      left: left.map(findingJson),
      cpython: agreement,
      unproved,
      leftOut,
    }))
    printJson({ source: after, changes, snippets })
  } else {
    if (options.diff && after !== before)
      write(
        process.stdout,
        createTwoFilesPatch(name, name, before, after, '', '', { headerOptions: FILE_HEADERS_ONLY }),
      )
    if (!options.diff && (!options.write || differsFromDisk)) write(process.stdout, after)
    for (const { title, reason } of changes) warn(`${title}: ${reason}`)
    for (const [index, port] of ports) reportOn(port, (position) => placeOf(index, position), ports.size > 1)
    warn(`${name}: ${summaryOf([...ports.values()])}`)
  }
  return isAllSound ? EXIT.ok : EXIT.failed
}

function reportOn(port: ProvedPort, placeOf: (position?: Position) => string, isOneOfSeveral: boolean): void {
  const { left, verdict, reason, agreement } = port
  for (const found of left) warn(findingText(placeOf(found), found))
  if (verdict === 'unknown' && agreement.status !== 'same') warn(`${placeOf()}: cannot tell whether it runs: ${reason}`)
  for (const text of [...describeLeftOut(port), ...describeUnproved(port)])
    warn(isOneOfSeveral ? `${placeOf()}: ${text}` : text)
  if (agreement.status === 'same' || (agreement.status === 'unknown' && !isOneOfSeveral)) return
  warn(`${placeOf()}: ${describeAgreement(agreement)}`)
  if (agreement.status === 'differs')
    warn(
      indent(
        `- the original on CPython, + the result on Monty\n${diffResults(agreement.cpython, agreement.monty)}`,
        '  ',
      ),
    )
}

/** It says "done" only of what was compared and agrees. */
function summaryOf(ports: ProvedPort[]): string {
  const [uncompared] = ports.filter(({ agreement }) => agreement.status === 'unknown')
  const whyNot = uncompared ? ` ${describeAgreement(uncompared.agreement)}` : ''
  if (ports.every(isSound))
    return uncompared
      ? `it runs, but is not proved.${whyNot}`
      : `done. CPython gives the same. ${describeCoverage(ports)}`
  const left = ports.flatMap((port) => port.left).length
  const differs = ports.some(({ agreement }) => agreement.status === 'differs')
  return [
    'not done.',
    left > 0 ? ` ${counted(left, 'problem')} ${left === 1 ? 'is' : 'are'} left.` : '',
    differs ? ' CPython gives something else.' : whyNot,
  ].join('')
}
