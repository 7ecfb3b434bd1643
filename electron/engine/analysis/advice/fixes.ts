// The fix that a finding offers: the whole snippet, with some rewrites made.
import type { Fix } from '@shared/findings'
import { batchOf, rewritten } from '../../rules/apply'
import type { Hit, Rule, Subject } from '../../rules/rule'

/** A fix crosses to the window as text. Fix all needs the edits behind it, to trace each to the original. */
const sources = new WeakMap<Fix, { rule: Rule; hits: Hit[] }>()

export function fixOf(rule: Rule, hits: Hit[], subject: Subject): Fix | null {
  const rewrites = hits.flatMap(({ rewrite }) => rewrite ?? [])
  const batch = rewrites.length > 0 ? batchOf(rewrites, subject) : null
  const source = batch && rewritten(subject.outline.source, batch)
  if (source === null || source === subject.outline.source) return null
  const { title = '', caveat } = rewrites[0] ?? {}
  const fix = { title, source, ...(caveat && { caveat }) }
  sources.set(fix, { rule, hits })
  return fix
}

export function hitsBehind(fix: Fix | null): { rule: Rule; hits: Hit[] } | undefined {
  return fix ? sources.get(fix) : undefined
}
