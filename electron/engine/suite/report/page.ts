// A report as one HTML page. Of the runs it holds only each cause's example, and no answer of a tool.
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
import { asMarkdownText, htmlPage } from '../../exporting/pages/notes'
import { fenced } from '../../files/markdown'

const BAR_WIDTH = 20

export function reportPage(
  name: string,
  report: Report,
  tried: TriedChange | null,
  shortened: (path: string) => string,
): string {
  const { causes, tools, unreadable } = report
  const bar = ({ count }: Cause) => '█'.repeat(Math.ceil((BAR_WIDTH * count) / (causes[0]?.count ?? 1)))
  const parts = [
    `# ${asMarkdownText(`Runs in ${name}`)}`,
    describeReport(report),
    table(
      ['Cause', 'Failures', ''],
      causes.map((cause) => [cause.title, String(cause.count), bar(cause)]),
    ),
    ...(tried ? changeSection(tried, shortened) : []),
    ...causes.flatMap((cause) => causeSection(cause, shortened)),
    tools.length > 0 && '## Tools',
    table(
      ['Tool', 'Calls', 'Errors'],
      tools.map(({ name, calls, errors }) => [name, String(calls), String(errors)]),
    ),
    unreadable.length > 0 && '## Files that could not be read',
    ...unreadable.map(({ error }) => asMarkdownText(shortened(error))),
  ]
  return htmlPage(parts.filter(Boolean).join('\n\n'))
}

function causeSection(cause: Cause, shortened: (path: string) => string): (string | null)[] {
  const { kind, title, example, advice, promptLine, places } = cause
  return [
    `## ${withCode(title)}`,
    `${CAUSE_KINDS[kind]}: ${describeCount(cause)}.`,
    fenced(example.code, 'python'),
    fenced(example.error, 'text'),
    [...advice, promptLine && `A line for the prompt: ${promptLine}`, describeRescue(cause)]
      .flatMap((line) => (line ? `- ${withCode(line)}` : []))
      .join('\n'),
    asMarkdownText(`In ${places.map(({ file, snippet }) => `${shortened(file)} (snippet ${snippet})`).join(', ')}.`),
  ]
}

function changeSection(
  { outcomes, differences, runs, untried }: TriedChange,
  shortened: (path: string) => string,
): string[] {
  return [
    '## The change that was tried',
    differences.map((difference) => `- ${withCode(difference)}`).join('\n'),
    `${OUTCOMES.map((outcome) => `${outcomes[outcome]} ${outcome}`).join(', ')}${untried > 0 ? `, and ${untried} not tried` : ''}.`,
    table(
      ['File', 'Outcome', ''],
      runs.map((run) => [shortened(run.file), run.outcome, describeChangedRun(run)]),
    ),
  ]
}

/** All is text, except what stands between backticks. */
function withCode(text: string): string {
  const escaped = (plain: string) => plain.replace(/[!-/:-@[-`{-~]/g, '\\$&')
  return text
    .replace(/\s+/g, ' ')
    .split(/(`[^`|]+`)/)
    .map((part, at) => (at % 2 ? part : escaped(part)))
    .join('')
}

function table(header: string[], rows: string[][]): string {
  const lines = [header, header.map(() => '---'), ...rows.map((row) => row.map(withCode))]
  return rows.length > 0 ? lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n') : ''
}
