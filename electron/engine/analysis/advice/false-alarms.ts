// ty objects, but the worker has shown that the code runs.
import type { Finding, Fix } from '@shared/findings'
import { LineScanner } from '@shared/line-scanner'

const IGNORE = '# type: ignore'
export const SILENCING = `Add ${IGNORE}`
const UNSILENCEABLE = /syntax|ignore-comment/

/** @param name what ty does not know, if that is its objection */
export function asFalseAlarm(found: Finding, name?: string): Finding {
  const message = name
    ? `\`${name}\` runs, but Monty's checker does not know it; a host that type-checks will refuse this.`
    : `${found.message.replace(/\.?$/, '.')} It runs, but a host that type-checks will refuse this.`
  return { ...found, falseAlarm: true, message, topic: found.topic ?? name }
}

/** A false alarm that has no better rewrite can be silenced. */
export function withSilencing(findings: Finding[], source: string): Finding[] {
  const alarms = findings.filter(({ falseAlarm }) => falseAlarm)
  if (alarms.every(({ fix }) => fix)) return findings
  const { fix, covered } = silenced(alarms, source)
  return findings.map((found) => (covered.has(found) && !found.fix ? { ...found, fix } : found))
}

/** The source with these objections silenced, and those of them that could be. */
export function silenced(objections: Finding[], source: string): { fix: Fix; covered: Set<Finding> } {
  const alarms = objections.filter(({ code }) => !UNSILENCEABLE.test(code))
  const scanner = new LineScanner()
  const covered = new Set<Finding>()
  const lines = source.split('\n').map((text, index) => {
    scanner.feed(text)
    // A comment may end the diagnostic's first line or its last, but not one that goes on in a string or after a backslash.
    const here =
      scanner.quote || scanner.continued
        ? []
        : alarms.filter((found) => !covered.has(found) && [found.line, found.endLine].includes(index + 1))
    for (const found of here) covered.add(found)
    // At the start of a file the comment is safe only because code stands before it.
    return here.length > 0 ? `${text}  ${IGNORE}` : text
  })
  return { fix: { title: SILENCING, source: lines.join('\n') }, covered }
}
