// What the profiles' replies have in common.
import { MAX_REPLY_CHARS } from '@shared/bounds'
import { isRefusal } from '@shared/findings'
import type { Result } from '@shared/results'
import { head } from '@shared/text'

const CUT = '\n[truncated]'

/** Why the snippet failed, as a model is told. Null if it did not. */
export function failureText({ status, error, findings }: Result): string | null {
  if (error) return error.montyText.trimEnd()
  if (status !== 'refused') return status === 'stopped' ? 'Cancelled.' : null
  const objections = findings.filter((found) => found.refuses || isRefusal(found))
  return objections
    .map(({ line, column, code, message }) => `main.py:${line}:${column}: error[${code}] ${message}`)
    .join('\n')
}

export function cutToSize(text: string, maxChars = MAX_REPLY_CHARS): string {
  return text.length > maxChars ? head(text, maxChars - CUT.length) + CUT : text
}
