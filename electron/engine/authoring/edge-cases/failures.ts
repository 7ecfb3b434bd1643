// Tells one failure of a snippet from another, and puts it into words.
import type { EdgeCase } from '@shared/authoring'
import { offsetAt } from '@shared/positions'
import { statementOf } from '../../python/outline'
import { parse } from '../../python/syntax'
import { feedBefore, historyOf } from '../../run/record'
import { answerText, linesFor, type Replacement, type ToTry, type Trial } from './trials'

/** The same for the same exception from the same place. null if it did not fail. */
export function failureKey({ result: { error, status }, isEndless }: Trial): string | null {
  if (status === 'stopped') return null
  if (isEndless) return 'endless'
  return (
    error &&
    [
      error.type,
      ...error.frames.flatMap(({ cellId, line, column, endLine, endColumn }) => [
        cellId,
        line,
        column,
        endLine,
        endColumn,
      ]),
    ].join(' ')
  )
}

/** Whether the exception comes from a `raise` or an `assert` that the user wrote. */
export function isOwnRaise({ result }: Trial, { request, after }: ToTry): boolean {
  const frame = result.error?.frames.at(-1)
  const requests = [request, ...historyOf(feedBefore(after, request)).map((feed) => feed.request)]
  const source = requests.find(({ cellId }) => cellId === frame?.cellId)?.source
  if (!frame || source === undefined) return false
  const at = offsetAt(source, frame)
  const end = offsetAt(source, { line: frame.endLine, column: frame.endColumn })
  const covering = [...parse(source).root.walk()].findLast((node) => node.start <= at && node.end >= end)
  const statement = covering && statementOf(covering)
  if (statement?.type === 'assert_statement') return result.error?.type === 'AssertionError'
  // The exception's own arguments may crash.
  return statement?.type === 'raise_statement' && (covering === statement || covering?.parent === statement)
}

/** @param condition as in "if `f()` returns `[]`" */
export function edgeCaseOf(
  { result }: Trial,
  kind: EdgeCase['kind'],
  replacements: Replacement[],
  condition: string,
): EdgeCase {
  const { type = '', message = '', line = null } = result.error ?? {}
  const isEndless = kind === 'endless'
  return {
    kind,
    title: `${isEndless ? 'It never ends' : `\`${type}\``} ${condition}`,
    error: isEndless
      ? {
          type: 'TimeoutError',
          message: 'the snippet does not end',
          line: line ?? result.calls.at(-1)?.site?.line ?? null,
        }
      : { type, message, line },
    answers: replacements.map((each) => ({
      name: each.call.name,
      arguments: each.call.arguments,
      result: `${'raises' in each.answer ? 'raise ' : ''}${answerText(each)}`,
    })),
    callLines: linesFor(replacements),
  }
}
