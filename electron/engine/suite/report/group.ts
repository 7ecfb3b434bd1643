// Groups the failures of many runs by their cause.
import type { Cause, Report } from '@shared/report'
import type { RunSummary } from './read-run'

const MAX_PROMPT_CHARS = 200

export function groupByCause(runs: Map<string, RunSummary>, unreadable: Report['unreadable']): Report {
  const report: Report = {
    files: runs.size,
    failedFiles: 0,
    snippets: 0,
    failures: 0,
    unrun: 0,
    causes: [],
    tools: [],
    unreadable,
  }
  const causes = new Map<string, Cause>()
  const tools = new Map<string, Report['tools'][number]>()
  for (const [file, run] of runs) {
    report.snippets += run.snippets
    report.unrun += run.unrun
    report.failures += run.failures.length
    report.failedFiles += Number(run.failures.length > 0)
    for (const [name, { calls, errors }] of run.tools) {
      const sum = tools.get(name)
      tools.set(name, { name, calls: calls + (sum?.calls ?? 0), errors: errors + (sum?.errors ?? 0) })
    }
    for (const { snippet, line, code, error, wasRetried, ...said } of run.failures) {
      const cause = causes.get(said.title) ?? {
        ...said,
        count: 0,
        share: 0,
        retries: 0,
        example: { code, error },
        rescued: null,
        places: [],
      }
      causes.set(said.title, cause)
      if (cause.tool !== said.tool) cause.tool = null
      // An argument may be too small in one run, and too large in another.
      const isAnotherRule = said.kind === 'argument' && said.promptLine && !cause.promptLine?.includes(said.promptLine)
      if (isAnotherRule && said.field && (cause.promptLine?.length ?? 0) < MAX_PROMPT_CHARS)
        cause.promptLine += ` ${said.promptLine}`
      cause.count = cause.places.push({ file, snippet, line })
      cause.retries += Number(wasRetried)
    }
  }
  for (const cause of causes.values()) cause.share = cause.count / report.failures
  report.causes = [...causes.values()].sort(
    (a, b) => b.count - a.count || b.retries - a.retries || a.title.localeCompare(b.title, 'en'),
  )
  report.tools = [...tools.values()].sort((a, b) => b.calls - a.calls || a.name.localeCompare(b.name, 'en'))
  return report
}
