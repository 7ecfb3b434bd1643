// Makes findings of the rules: each hit explains the finding that is already at its place, or becomes one.
import { type Finding, type Fix, finding } from '@shared/findings'
import { overlap, type Range } from '@shared/positions'
import { groupBy } from '../../group-by'
import { check, expectsAGap, needed } from '../../rules/find'
import { rulesFor } from '../../rules/relevant'
import type { Hit, Rule, Subject } from '../../rules/rule'
import type { Probes } from '../probes/probes'
import { fixOf } from './fixes'
import { foreseenFailure } from './foreseen'

const MAX_FINDINGS_PER_RULE = 20

export async function withAdvice(subject: Subject, probes: Probes): Promise<Finding[]> {
  const { outline } = subject
  let { findings } = subject
  for (const rule of rulesFor(subject)) {
    const all = check(rule, subject)
    if (all.length === 0) continue
    const mayBeExpected = rule.kind === 'fails' && !rule.isSyntax
    const hits = (await needed(all, rule, (program) => probes.failureOf(program))).filter(
      ({ node }) => !mayBeExpected || !expectsAGap(outline.nodeAt(node.start, node.end), outline),
    )
    // One click fixes every hit that is fixed in the same way.
    const kindOf = ({ rewrite }: Hit) => `${rewrite?.title} ${rewrite?.caveat}`
    const [alike, fixes] = [groupBy(hits, kindOf), new Map<string, Fix | null>()]
    for (const hit of hits.slice(0, MAX_FINDINGS_PER_RULE)) {
      if (!fixes.has(kindOf(hit))) fixes.set(kindOf(hit), fixOf(rule, alike.get(kindOf(hit)) ?? [], subject))
      findings = withHit(findings, { ...rule, ...hit.about }, hit, fixes.get(kindOf(hit)) ?? null, subject)
    }
  }
  return findings
}

function withHit(
  findings: Finding[],
  rule: Rule,
  { node, obstacle, isLatent }: Hit,
  fix: Fix | null,
  { outline }: Subject,
): Finding[] {
  const at = outline.rangeOf(node)
  const advice = { help: obstacle ? `${obstacle} ${rule.help}` : rule.help, topic: rule.topic ?? rule.id, fix }
  const mayExplain = rule.kind !== 'differs' || rule.id === 'missing-await'
  const isExplained = (found: Finding) =>
    mayExplain && found.source !== 'probe' && !found.topic && overlap(found, at) && !isAboutAPart(found, at)
  // The parser's own words do not say what to do, and it names only its first objection.
  if (findings.some(isExplained))
    return findings.map((found) => (isExplained(found) ? { ...found, ...advice, ...causeOf(found, rule) } : found))
  const isSaid = findings.some(
    (found) => found.topic === advice.topic && found.line === at.line && found.column === at.column,
  )
  if (rule.kind === 'explains' || isSaid) return findings
  const found =
    rule.kind === 'fails' && !rule.isSyntax
      ? foreseenFailure(rule.id, rule.message, outline.nodeAt(node.start, node.end), at, outline)
      : finding('probe', rule.isSyntax ? 'error' : 'warning', rule.id, rule.message, at)
  return [...findings, { ...found, ...advice, ...(rule.kind === 'differs' && !isLatent && { differs: true }) }]
}

/** ty says how a gap shows in the types, and the rule says what the gap is. */
function causeOf({ source }: Finding, { message }: Rule): Pick<Finding, 'cause'> {
  return source === 'checker' ? { cause: message } : {}
}

/** ty's objection to a name or an operation inside the construct would stand after any rewrite of it. */
function isAboutAPart(found: Finding, at: Range): boolean {
  const startsInside = found.line > at.line || (found.line === at.line && found.column > at.column)
  return startsInside && found.source === 'checker' && !['invalid-syntax', 'import-not-found'].includes(found.code)
}
