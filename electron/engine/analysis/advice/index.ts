// Applies the rules: each hit explains the finding that is already at its place, or becomes one.
import { type Finding, type Fix, finding } from '@shared/findings'
import { overlap, type Range } from '@shared/positions'
import type { Probes } from '../probes/probes'
import { AWAITING_RULES } from './awaiting'
import { BUILTIN_RULES } from './builtins'
import { CALLBACK_RULES } from './callbacks'
import { CLASS_RULES } from './classes'
import { DELETION_RULE } from './deletion'
import { DIFFERENCE_RULES } from './differences'
import { expectsAGap, foreseenFailure } from './foreseen'
import { GENERATOR_RULES } from './generators/rules'
import { HABIT_RULES } from './habits'
import { LIBRARY_RULES } from './library'
import { REGEX_RULES } from './regex'
import { RESULT_RULES } from './results'
import { rewritten } from './rewriting'
import type { Hit, Rewrite, Rule, Subject } from './rule'
import { STAND_IN_RULES } from './stand-ins'
import { STATEMENT_RULES } from './statements'
import { TYPING_RULES } from './typing'

/** Fix all takes them in this order, so one that may bring in work for another comes before it. */
export const RULES: Rule[] = [
  ...HABIT_RULES,
  ...STATEMENT_RULES,
  ...DIFFERENCE_RULES,
  ...LIBRARY_RULES,
  ...TYPING_RULES,
  ...GENERATOR_RULES,
  ...CLASS_RULES,
  ...STAND_IN_RULES,
  DELETION_RULE,
  ...CALLBACK_RULES,
  ...AWAITING_RULES,
  ...RESULT_RULES,
  ...BUILTIN_RULES,
  ...REGEX_RULES,
]

const MAX_FINDINGS_PER_RULE = 20

export async function withAdvice(subject: Subject, probes: Probes): Promise<Finding[]> {
  const { outline } = subject
  let { findings } = subject
  for (const general of RULES) {
    const hits = await hitsOf(general, subject, probes)
    const fixes = new Map<string, Fix | null>()
    for (const { node, rewrite, about, isLatent } of hits.slice(0, MAX_FINDINGS_PER_RULE)) {
      const rule = { ...general, ...about }
      const at = outline.rangeOf(node)
      if (rewrite && !fixes.has(rewrite.title)) fixes.set(rewrite.title, fixOf(subject, alike(hits, rewrite)))
      const advice = { help: rule.help, topic: rule.topic ?? rule.id, fix: fixes.get(rewrite?.title ?? '') ?? null }
      const isExplained = (found: Finding) =>
        rule.kind !== 'differs' || rule.id === 'missing-await'
          ? found.source !== 'probe' && !found.topic && overlap(found, at) && !isAboutAPart(found, at)
          : false
      const isSaid = findings.some(isExplained)
      // The parser's own words do not say what to do, and it names only its first objection.
      findings = findings.map((found) => (isExplained(found) ? { ...found, ...advice } : found))
      if (isSaid || rule.kind === 'explains') continue
      const found =
        rule.kind === 'fails' && !rule.isSyntax
          ? foreseenFailure(rule.id, rule.message, outline.nodeAt(node.start, node.end), at, outline)
          : finding('probe', rule.isSyntax ? 'error' : 'warning', rule.id, rule.message, at)
      findings = [...findings, { ...found, ...advice, ...(rule.kind === 'differs' && !isLatent && { differs: true }) }]
    }
  }
  return findings
}

/** The places where the rule applies on this worker, but for those where the code expects the gap. */
export async function hitsOf(rule: Rule, subject: Subject, probes: Probes): Promise<Hit[]> {
  const hits: Hit[] = []
  for (const hit of rule.find(subject)) {
    const probe = hit.about?.probe ?? rule.probe
    if (probe && !(await probes.failureOf(probe))) continue
    const mayBeExpected = rule.kind === 'fails' && !rule.isSyntax
    if (!mayBeExpected || !expectsAGap(subject.outline.nodeAt(hit.node.start, hit.node.end))) hits.push(hit)
  }
  return hits
}

/** One click fixes every hit that is fixed in the same way. */
function alike(hits: Hit[], { title }: Rewrite): Rewrite[] {
  return hits.flatMap(({ rewrite }) => (rewrite?.title === title ? rewrite : []))
}

export function fixOf(subject: Subject, rewrites: Rewrite[]): Fix | null {
  const source = rewritten(subject, rewrites)
  const caveat = [...new Set(rewrites.flatMap((rewrite) => rewrite.caveat ?? []))].join(' ')
  if (source === null || source === subject.outline.source) return null
  return { title: rewrites[0]?.title ?? '', source, ...(caveat && { caveat }) }
}

/** ty's objection to a name or an operation inside the construct would stand after any rewrite of it. */
function isAboutAPart(found: Finding, at: Range): boolean {
  const startsInside = found.line > at.line || (found.line === at.line && found.column > at.column)
  return startsInside && found.source === 'checker' && !/syntax|import/.test(found.code)
}
