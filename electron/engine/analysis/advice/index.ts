// Applies the rules: each hit explains the finding that is already at its place, or becomes one.
import { type Finding, finding } from '@shared/findings'
import { overlap, type Range } from '@shared/positions'
import { applyEdits } from '../../python/edits'
import { isGuarded } from '../../python/outline'
import type { Probes } from '../probes/probes'
import { AWAITING_RULES } from './awaiting'
import { CALLBACK_RULES } from './callbacks'
import { CLASS_RULES } from './classes'
import { HABIT_RULES } from './habits'
import { ITERATION_RULES } from './iteration'
import { LIBRARY_RULES } from './library'
import { RESULT_RULES } from './results'
import type { Hit, Rule, Subject } from './rule'
import { SPECIAL_METHOD_RULES } from './special-methods'
import { STATEMENT_RULES } from './statements'

export const RULES: Rule[] = [
  ...STATEMENT_RULES,
  ...HABIT_RULES,
  ...ITERATION_RULES,
  ...CALLBACK_RULES,
  ...AWAITING_RULES,
  ...CLASS_RULES,
  ...RESULT_RULES,
  ...LIBRARY_RULES,
  ...SPECIAL_METHOD_RULES,
]

/** Each hit carries a copy of the whole snippet. */
const MAX_HITS = 20

export async function withAdvice(subject: Subject, probes: Probes): Promise<Finding[]> {
  const { outline } = subject
  let { findings } = subject
  for (const rule of RULES) {
    const hits = rule.find(subject).slice(0, MAX_HITS)
    if (hits.length === 0 || (rule.probe && !(await probes.failureOf(rule.probe)))) continue
    const source = rewritten(outline.source, hits)
    for (const { node, rewrite } of hits) {
      const at = outline.rangeOf(node)
      const advice = {
        help: rule.help,
        topic: rule.topic ?? rule.id,
        fix: rewrite ? { title: rewrite.title, source } : null,
      }
      const isExplained = (found: Finding) =>
        found.source !== 'probe' && !found.topic && overlap(found, at) && !isAboutAPart(found, at)
      const isSaid = findings.some(isExplained)
      // The parser's own words do not say what to do, and it names only its first objection.
      findings = findings.map((found) => (isExplained(found) ? { ...found, ...advice } : found))
      const whole = outline.nodeAt(node.start, node.end)
      if (isSaid || rule.kind === 'explains' || (rule.kind === 'fails' && isGuarded(whole))) continue
      const severity = rule.kind === 'fails' && outline.isUnconditional(whole) ? 'error' : 'warning'
      findings = [...findings, { ...finding('probe', severity, rule.id, rule.message, at), ...advice }]
    }
  }
  return findings
}

/** ty's objection to a name or an operation inside the construct would stand after any rewrite of it. */
function isAboutAPart(found: Finding, at: Range): boolean {
  const startsInside = found.line > at.line || (found.line === at.line && found.column > at.column)
  return startsInside && found.source === 'checker' && !/syntax|import/.test(found.code)
}

/** One click mends every hit of the rule. Hits may share edits. */
function rewritten(source: string, hits: Hit[]): string {
  const edits = new Map(hits.flatMap(({ rewrite }) => rewrite?.edits ?? []).map((edit) => [JSON.stringify(edit), edit]))
  return applyEdits(source, [...edits.values()])
}
