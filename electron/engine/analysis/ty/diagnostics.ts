// Findings from what the worker said: ty's json diagnostics, its parser's refusal, or its death.
import { type Finding, finding } from '@shared/findings'
import { START } from '@shared/positions'
import { z } from 'zod'
import type { MontyException } from '../../monty/events'
import type { Death } from '../../monty/worker'
import type { RawCheck } from './lane'

const position = z.object({ row: z.number(), column: z.number() }).nullable()
const diagnosticsSchema = z.array(
  z.object({ code: z.string(), message: z.string(), location: position, end_location: position }),
)

export function checkerFindings({ diagnostics, death }: RawCheck): Finding[] {
  const reported = diagnosticsSchema
    .parse(JSON.parse(diagnostics ?? '[]'))
    .map(({ code, message, location, end_location }) => {
      const start = location ?? { row: 1, column: 1 }
      const end = end_location ?? start
      return finding('checker', 'error', code, message, {
        line: start.row,
        column: start.column,
        endLine: end.row,
        endColumn: end.column,
      })
    })
  return death && death.cause !== 'killed' ? [deathFinding(death), ...reported] : reported
}

export function parserFinding({ type, message, frames }: MontyException): Finding {
  return finding(
    'parser',
    'error',
    type === 'NotImplementedError' ? 'unsupported-syntax' : 'syntax-error',
    message,
    frames.at(-1) ?? START,
  )
}

function deathFinding({ cause, detail }: Death): Finding {
  if (cause === 'timeout') {
    return finding(
      'checker',
      'warning',
      'checker-timeout',
      "Monty's checker did not finish, so this snippet is unchecked.",
      START,
    )
  }
  const reason = /panicked at [^\n]*\n?([^\n]*)/.exec(detail)?.[1] || detail.split('\n')[0]
  return {
    ...finding(
      'checker',
      'warning',
      'checker-panic',
      "Monty's checker panics here: a real host that type-checks would lose its session.",
      START,
    ),
    help: `The playground goes on checking without the context's \`global\` statements, the usual cause. The worker said: ${reason?.slice(0, 300)}`,
  }
}

/** The `info:` and `help:` lines that only ty's full format has, for each diagnostic by `line:column`. */
export function hintsIn(full: string): Record<string, string[]> {
  const blocks = full.split(/^(?=(?:error|warning|info)\[)/m)
  const hints: Record<string, string[]> = {}
  for (const block of blocks) {
    const at = /^ *--> [^\n]*?:(\d+:\d+)$/m.exec(block)?.[1]
    // A hint that points at other code makes sense only with that code's line.
    const notes = [...block.matchAll(/^(?:info|help|note): (.*)(?:\n *--> [\s\S]*?\n *\d+ \| (.*)\n *\| +[\^-])?/gm)]
    const useful = notes.filter(([, text]) => !/^(Searched in| +\d\. |make sure your Python|rule `)/.test(text ?? ''))
    if (at)
      hints[at] = [
        ...(hints[at] ?? []),
        ...useful.map(([, text, code]) => (code ? `${text}: ${code.trim()}` : (text ?? ''))),
      ]
  }
  return hints
}
