// The JSON that outside programs rely on. Keys may be added here, but none renamed or removed.
import type { Finding } from '@shared/findings'
import { EMPTY_RESULT, type Result, streamText } from '@shared/results'
import type { CellView } from '@shared/transcript'
import { SKIPPED } from './options'
import { say } from './text'

export function printJson(value: object): void {
  say(JSON.stringify(value, null, 2))
}

export function findingJson({
  source,
  code,
  severity,
  message,
  line,
  column,
  endLine,
  endColumn,
  falseAlarm,
  fix,
  cause,
  help,
}: Finding) {
  return {
    source,
    code,
    severity,
    message,
    line,
    column,
    endLine,
    endColumn,
    falseAlarm,
    fix,
    cause: cause ?? null,
    help: help ?? null,
  }
}

/** A snippet that was stopped when it was recorded is not run again. */
export function resultOf({ result }: CellView): Result {
  return result ?? { ...EMPTY_RESULT, status: 'stopped', notices: [SKIPPED] }
}

export function resultJson({
  status,
  output,
  truncated,
  value,
  error,
  findings,
  calls,
  callCount,
  notices,
  reply,
}: Result) {
  return {
    status,
    stdout: streamText(output, 'stdout'),
    stderr: streamText(output, 'stderr'),
    truncated,
    value,
    error: error && { type: error.type, message: error.message, line: error.line, traceback: error.traceback },
    findings: findings.map(findingJson),
    calls: calls.map(({ name, arguments: args, result, error, answeredBy, output, isUnrecorded }) => ({
      name,
      arguments: args,
      result,
      error,
      answeredBy,
      output,
      isUnrecorded,
    })),
    callCount,
    notices,
    reply,
  }
}
