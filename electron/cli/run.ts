import { describeError, type Result, type Segment, streamText } from '@shared/results'
import type { CellView } from '@shared/transcript'
import type { Session } from '../engine/api'
import { eachSession } from './each-session'
import { resultJson, resultOf } from './json'
import { type Input, type SessionOptions, SKIPPED } from './options'
import { findingText, say, warn, write } from './text'

export function run(paths: string[], options: SessionOptions & { steps?: boolean }): Promise<number> {
  return eachSession(paths, 'run', options, async (session, input) => {
    const checkingStubs = session.host.checkStubs().then(({ findings }) => findings)
    if (!options.json) {
      for (const found of await checkingStubs)
        if (found.severity !== 'info') warn(findingText(input.inStubs(found.module, found), found))
      narrate(session, input)
    }
    await session.revisions.runAll({ runsStopped: options.runStopped })
    for (const [index, { kind, result }] of session.view.cells.entries())
      if (kind === 'snippet' && !result) warn(`${input.inCell(index)}: warning: ${SKIPPED}`)
    const snippets = session.view.cells.filter(({ kind }) => kind === 'snippet')
    const reports = []
    for (const cell of options.json ? snippets : [])
      reports.push(options.steps ? await withSteps(session, cell) : resultJson(resultOf(cell)))
    const hasFailed = snippets.map(resultOf).some(({ status }) => status === 'error' || status === 'refused')
    return { hasFailed, stubFindings: await checkingStubs, snippets: reports }
  })
}

async function withSteps(session: Session, cell: CellView): Promise<object> {
  const report = resultJson(resultOf(cell))
  if (!cell.result || cell.result.status === 'refused') return { ...report, steps: [] }
  const { steps, notices } = await session.debugger.list(cell.id)
  return { ...report, notices: [...report.notices, ...notices], steps }
}

/** Prints output as it comes, and each result when its snippet ends. */
function narrate(session: Session, input: Input): void {
  const indexes = new Map(session.view.cells.map(({ id }, index) => [id, index]))
  let shownChars = 0
  const show = (output: Segment[], alreadyShown: number) => {
    let skip = alreadyShown
    for (const { stream, text } of output) {
      write(process[stream], text.slice(Math.max(skip, 0)))
      skip -= text.length
    }
  }
  session.subscribe((event) => {
    if (event.type === 'progress') {
      show(event.output, 0)
      shownChars += streamText(event.output).length
    } else if (event.type === 'cell' && event.cell.result) {
      show(event.cell.result.output, shownChars)
      shownChars = 0
      report(event.cell.result, indexes.get(event.cell.id) ?? -1, indexes, input)
    }
  })
}

function report(
  { status, output, truncated, value, error, findings, notices }: Result,
  index: number,
  indexes: Map<string, number>,
  input: Input,
) {
  const last = output.at(-1)
  if (last && !last.text.endsWith('\n')) write(process[last.stream], '\n')
  if (value !== null) say(value)
  const here = input.inCell(index)
  for (const found of findings) if (found.severity !== 'info') warn(findingText(input.inCell(index, found), found))
  if (status === 'refused') warn(`${here}: refused, did not run`)
  if (error && !findings.some(({ source }) => source === 'parser')) {
    const places = error.frames.map((frame) => {
      const cell = indexes.get(frame.cellId ?? '')
      return {
        frame,
        place: cell === undefined ? `${frame.file}:${frame.line}` : input.inCell(cell, frame),
        isInFile: cell !== undefined,
      }
    })
    warn(`${places.findLast(({ isInFile }) => isInFile)?.place ?? here}: ${describeError(error)}`)
    if (places.length > 1) for (const { frame, place } of places) warn(`  ${place}, in ${frame.name ?? '<module>'}`)
  }
  for (const notice of [...(truncated ? ['The output or the value was cut.'] : []), ...notices])
    warn(`${here}: note: ${notice}`)
}
