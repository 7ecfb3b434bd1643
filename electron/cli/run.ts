import { describeError, type Result, streamText } from '@shared/results'
import { EMPTY_VIEW, type Entry, reduce } from '@shared/transcript'
import { Catalog } from '../engine/host/declarations/catalog'
import { Session } from '../engine/session/session'
import { EXIT } from './exit'
import { printReport, resultJson, resultOf } from './json'
import { type Input, readInput, type SessionOptions, withGrants } from './options'
import { findingText, say, warn, write } from './text'

export async function run(path: string, options: SessionOptions): Promise<number> {
  const input = await readInput(path, options)
  return withGrants(options, async (services) => {
    const session = new Session(services, input.document)
    const checkingStubs = services.stubChecker.check(Catalog.of(session.stubs))
    if (!options.json) {
      for (const found of await checkingStubs)
        if (found.severity !== 'info') warn(findingText(input.inStubs(found.module, found), found))
      narrate(session, input)
    }
    await session.revisions.runAll()
    const results = session.view.entries.filter(({ kind }) => kind === 'snippet').map(resultOf)
    if (options.json) printReport(services.pool.runtime.version, await checkingStubs, results.map(resultJson))
    return results.some(({ status }) => status === 'error' || status === 'refused') ? EXIT.failed : EXIT.ok
  })
}

/** Prints output as it comes, and each result when its snippet ends. */
function narrate(session: Session, input: Input): void {
  const indexes = new Map(session.view.entries.map(({ id }, index) => [id, index]))
  let view = { ...EMPTY_VIEW, entries: session.view.entries }
  let shownChars = 0
  const show = ({ output }: Result) => {
    let skip = shownChars
    for (const { stream, text } of output) {
      write(process[stream], text.slice(Math.max(skip, 0)))
      skip -= text.length
    }
    shownChars = streamText(output).length
  }
  session.transcript.subscribe((event) => {
    view = reduce(view, event)
    const id = event.type === 'progress' ? event.entryId : event.type === 'entry' ? event.entry.id : ''
    const index = indexes.get(id) ?? -1
    const entry: Entry | undefined = view.entries[index]
    if (entry?.result) show(entry.result)
    if (entry?.phase !== 'done' || !entry.result) return
    shownChars = 0
    report(entry.result, index, indexes, input)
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
      const cell = indexes.get(frame.entryId ?? '')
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
