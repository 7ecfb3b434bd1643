// `report`: the failures of many runs by cause, and what a change would do to them.

import {
  CAUSE_KINDS,
  type Cause,
  describeChangedRun,
  describeCount,
  describeReport,
  describeRescue,
  OUTCOMES,
  type Report,
  type TriedChange,
} from '@shared/report'
import { indent } from '@shared/text'
import { FileError, withFileNameInErrors, writeBytes } from '../engine/api'
import { EXIT, UsageError } from './exit'
import { type ChangeOptions, withHostChange } from './grants'
import { withEngine, workerPath } from './options'
import { say, showProgress } from './text'

interface ReportOptions extends ChangeOptions {
  monty?: string
  json?: boolean
  html?: string
}

const MAX_LISTED = 10

export function report(paths: string[], options: ReportOptions): Promise<number> {
  const { html } = options
  if (paths.includes('-')) throw new UsageError('report reads files and folders, and not standard input')
  if (html && !/\.html?$/i.test(html))
    throw new UsageError(`--html names the page to write, as in report.html, and would replace ${html}`)
  return withHostChange(options, (host) =>
    withEngine(undefined, async (engine) => {
      const runs = await engine.openRuns(paths)
      await runs.read({ onProgress: (done, total) => showProgress(`Reading ${done} of ${total}`) })
      await runs.tryFixAll()
      const found = await runs.report()
      showProgress('')
      if (found.files === 0)
        throw new FileError(
          found.unreadable.map(({ error }) => error).join('\n') ||
            `${paths.join(', ')}: there is no session, recording or trace`,
        )
      const monty = options.monty && (await workerPath(options.monty))
      const onProgress = (done: number, total: number) => showProgress(`Replaying ${done} of ${total}`)
      const tried = host || monty ? await runs.try({ host, monty }, { onProgress }) : null
      showProgress('')
      if (options.json) say(JSON.stringify({ ...found, ...tried }))
      else say([...reportText(found), ...(tried ? changeText(tried) : [])].join('\n\n'))

      if (html)
        await withFileNameInErrors(html, async () => writeBytes(html, await runs.page(found, tried), 'private if new'))
      return EXIT.ok
    }),
  )
}

function reportText(found: Report): string[] {
  const { causes, tools, unreadable } = found
  const width = Math.max(4, ...tools.map(({ name }) => name.length))
  const row = (name: string, calls: unknown, errors: unknown) =>
    `${name.padEnd(width)}  ${String(calls).padStart(7)}  ${String(errors).padStart(7)}`
  return [
    describeReport(found),
    ...causes.map(causeText),
    tools.length > 0 &&
      [row('Tool', 'Calls', 'Errors'), ...tools.map(({ name, calls, errors }) => row(name, calls, errors))].join('\n'),
    unreadable.length > 0 && `Could not be read:\n${indent(unreadable.map(({ error }) => error).join('\n'), '  ')}`,
  ].filter((part) => part !== false)
}

function causeText(cause: Cause, at: number): string {
  const { kind, title, example, advice, promptLine, places } = cause
  const lines = [
    `${CAUSE_KINDS[kind]}: ${describeCount(cause)}.`,
    indent(`${example.code}\n${example.error}`, '  | '),
    ...advice,
    promptLine && `A line for the prompt: ${promptLine}`,
    describeRescue(cause),
    `In ${listed(places.map(({ file, snippet }) => `${file} (snippet ${snippet})`)).join(', ')}`,
  ]
  return `${at + 1}. ${title}\n${indent(lines.filter(Boolean).join('\n'), '   ')}`
}

function changeText({ outcomes, differences, runs }: TriedChange): string[] {
  const ofOutcome = (outcome: string) =>
    listed(runs.flatMap((run) => (run.outcome === outcome ? `${run.file}: ${describeChangedRun(run)}` : []))).map(
      (line) => `${outcome.padEnd(8)}${line}`,
    )
  return [
    [
      `With the change: ${OUTCOMES.map((outcome) => `${outcomes[outcome]} ${outcome}`).join(', ')}.`,
      ...differences.map((line) => `  ${line}`),
    ].join('\n'),
    OUTCOMES.flatMap(ofOutcome).join('\n'),
  ].filter(Boolean)
}

function listed(items: string[]): string[] {
  return items.length > MAX_LISTED
    ? [...items.slice(0, MAX_LISTED), `and ${items.length - MAX_LISTED} more, which --json lists`]
    : items
}
