// Fix all: rewrites a snippet until it runs and passes the type check, or until no safe rewrite is left.
import { type Assessment, type Finding, isRefusal } from '@shared/findings'
import { changesOf, isObstacle, type Port } from '@shared/porting'
import { offsetAt } from '@shared/positions'
import { SILENCING, silencing } from '../analysis/advice/false-alarms'
import { hitsBehind } from '../analysis/advice/fixes'
import type { Analyser, StartingPoint } from '../analysis/analyser'
import { type AssessOptions, assess } from '../analysis/verdict'
import { statementOf } from '../python/outline'
import { sectionsOf } from '../rules/helpers/section'
import { readObjection } from '../rules/messages'
import type { Subject } from '../rules/rule'
import type { Proposal, Rewriter } from './rewriter'

export interface FixOptions {
  /** The ids of rewrites that are not to be made. */
  leaveOut?: ReadonlySet<string>
  /** Takes the snippets that Fix all has rewritten before as they now are, and not as they were written. */
  ignoresOriginals?: boolean
}

export const TYPE_IGNORE = 'type-ignore'
const FALSE_ALARM = "Monty's checker objects to code that Python allows."
const UNREACHED = "Monty's checker objects to this. The trial run did not reach it, so the objection may be right."

/** @param rewriter has one snippet, which the rules have been over already */
export async function finishFixing(
  analyser: Analyser,
  start: StartingPoint,
  rewriter: Rewriter,
  original: string,
  options: AssessOptions,
): Promise<Port> {
  for (;;) {
    const assessment = await assess(analyser, start, rewriter.source, options)
    if (!options.signal?.aborted && (await followUp(rewriter, assessment))) continue
    const { verdict, reason, findings } = assessment
    const rewrites = rewriter.rewritesIn()
    return {
      original,
      source: rewriter.source,
      changes: changesOf(rewrites),
      rewrites,
      verdict,
      reason,
      left: findings.filter(isObstacle).map((found) => ({
        ...withItsCaveat(found),
        originalLine: rewriter.originalLineAt(offsetAt(rewriter.source, found)),
      })),
    }
  }
}

function withItsCaveat(found: Finding): Finding {
  const { title, caveat } = found.fix ?? {}
  return caveat
    ? {
        ...found,
        help: `"${title}" may change the meaning, so Fix all leaves it to you. ${caveat} ${found.help ?? ''}`.trim(),
      }
    : found
}

/** Makes the rewrites that the checker or the trial has led to. Silencing the checker comes last. */
async function followUp(rewriter: Rewriter, { findings, verdict }: Assessment): Promise<boolean> {
  const offered = new Set(findings.filter(isObstacle).flatMap(({ fix }) => hitsBehind(fix) ?? []))
  if (rewriter.apply([...offered].flatMap(({ rule, hits }) => hits.map((hit) => ({ rule, hit }))))) {
    await rewriter.applyRules()
    return true
  }
  const { subject } = rewriter
  const objections = findings.filter((found) => maySilence(found, subject) && (found.falseAlarm || verdict !== 'fails'))
  return rewriter.apply(
    silencing(objections, rewriter.source).map(({ edit, covered }): Proposal => {
      const isProved = covered.every(({ falseAlarm }) => falseAlarm)
      const rule = { id: TYPE_IGNORE, message: isProved ? FALSE_ALARM : UNREACHED }
      return {
        rule,
        hit: {
          node: edit,
          rewrite: { title: isProved ? SILENCING : `${SILENCING} where the trial did not reach`, edits: [edit] },
        },
      }
    }),
  )
}

/** Not a name that may really be missing, a call that breaks a stub's contract, or a member that a stand-in lacks. */
function maySilence(found: Finding, { outline, catalog }: Subject): boolean {
  if (!isRefusal(found) || found.refuses) return false
  const { kind, holder } = readObjection(found)
  // What was a property in CPython may be a method here, and then the checker is right.
  if (kind === 'uncalled-method') return false
  const offset = offsetAt(outline.source, found)
  const node = outline.nodeAt(offset, offset + 1)
  const callsTheHost = () => {
    const callee = node.ancestor('call')?.get('function')
    const calls = [...statementOf(node).walk(({ type }) => type !== 'block')].filter(({ type }) => type === 'call')
    const method = callee?.get('attribute')?.text
    return (
      calls.some((call) => catalog.membersNamed(outline.dotted(call.get('function')) ?? '').length > 0) ||
      (method && catalog.summaries().some(({ name }) => name.endsWith(`.${method}`)))
    )
  }
  if ((found.code.includes('argument') || found.code.includes('overload')) && callsTheHost()) return false
  // The rest of the snippet runs without it, and a probe's finding takes the place of the checker's.
  if (found.code === 'import-not-found' && statementOf(node).parent?.type === 'block') return true
  const isOfAStandIn = sectionsOf(outline).some(({ definitions }) =>
    definitions.some(({ name, helper }) => helper.isStandIn && name === holder),
  )
  return (
    found.falseAlarm ||
    !(found.topic || isOfAStandIn || found.code === 'unresolved-reference' || found.code === 'import-not-found')
  )
}
