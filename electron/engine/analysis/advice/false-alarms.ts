// ty objects, but the worker has shown that the code runs.
import type { Finding } from '@shared/findings'
import { LineScanner } from '@shared/line-scanner'
import { applyEdits, type Edit, insert } from '../../python/edits'
import { RUNS_ANYWAY } from '../../rules/messages'

const IGNORE = '# type: ignore'
export const SILENCING = `Add ${IGNORE}`

/** @param name what ty does not know, if that is its objection */
export function asFalseAlarm(found: Finding, name?: string): Finding {
  const message = name
    ? `\`${name}\` runs, but Monty's checker does not know it; a host that type-checks will refuse this.`
    : found.message.replace(/\.?$/, RUNS_ANYWAY)
  return { ...found, falseAlarm: true, message, topic: found.topic ?? name }
}

/** A false alarm that has no better rewrite can be silenced. */
export function withSilencing(findings: Finding[], source: string): Finding[] {
  const alarms = findings.filter(({ falseAlarm }) => falseAlarm)
  if (alarms.every(({ fix }) => fix)) return findings
  const comments = silencing(alarms, source)
  const covered = new Set(comments.flatMap((each) => each.covered))
  const fix = {
    title: SILENCING,
    source: applyEdits(
      source,
      comments.map(({ edit }) => edit),
    ),
  }
  return findings.map((found) => (covered.has(found) && !found.fix ? { ...found, fix } : found))
}

/** The comments that silence these objections, each with those that it covers. */
export function silencing(objections: Finding[], source: string): { edit: Edit; covered: Finding[] }[] {
  const waiting = new Set(objections.filter(({ code }) => !code.includes('syntax') && !code.includes('ignore-comment')))
  const scanner = new LineScanner()
  let end = -1
  return source.split('\n').flatMap((text, index) => {
    scanner.feed(text)
    end += text.length + 1
    // A comment may end the diagnostic's first line or its last, but not one that goes on in a string or after a backslash.
    if (scanner.quote || scanner.continued) return []
    const covered = [...waiting].filter(({ line, endLine }) => line === index + 1 || endLine === index + 1)
    for (const found of covered) waiting.delete(found)
    // At the start of a file the comment is safe only because code stands before it.
    return covered.length > 0 ? { edit: insert(end, `  ${IGNORE}`), covered } : []
  })
}
