// Finds where rules apply. The outline has walked the tree once, and a rule is only handed what it has asked for.
import { hierarchyOf } from '../python/hierarchy'
import { handlersAround, isGuarded, type Outline, readHandler, statementOf } from '../python/outline'
import type { Node } from '../python/syntax'
import { isInHelper, isInStandIn } from './helpers/section'
import { readObjection, spanOf } from './messages'
import type { Hit, Rule, Subject } from './rule'

/** Whether a small program raises on the worker. */
export type Probe = (program: string) => Promise<unknown>

const GAP_ERRORS = ['ImportError', 'ModuleNotFoundError', 'AttributeError', 'NameError', 'NotImplementedError']
const BROAD_ERRORS = ['BaseException', 'Exception', 'TypeError']

/** The places where the rule would apply on a worker that needs it. */
export function check(rule: Rule, subject: Subject): Hit[] {
  const { outline, findings } = subject
  const { nodes = [], names = [], attributes = [], members = [], objections } = rule.looksAt
  const objected = objections ? findings.filter((found) => objections.includes(readObjection(found).kind)) : []
  const owners = members.length > 0 ? hierarchyOf(outline).defining(...members) : []
  const places = [
    ...outline.of(...nodes),
    ...outline.mentionsOf(...names),
    ...outline.attributes(...attributes),
    ...owners.flatMap(({ scope }) => members.flatMap((name) => scope.variables.get(name)?.bindings[0]?.node ?? [])),
    ...objected.map((found) => spanOf(found, outline.source)).map(({ start, end }) => outline.nodeAt(start, end)),
  ]
  // A helper is as Monty needs it. But the checker may object to it, and its special methods call for rewrites elsewhere.
  const open = members.length > 0 || objections ? places : places.filter((node) => !isInHelper(node, outline))
  if (open.length === 0) return []
  const hits = rule.check(
    [...new Set(open)].sort((a, b) => a.start - b.start),
    subject,
  )
  return hits.filter(({ node, rewrite }) => rewrite || !(isInStandIn(node, outline) || isInHelper(node, outline)))
}

/** Those of the hits that this worker needs. */
export async function needed(hits: Hit[], rule: Rule, fails: Probe): Promise<Hit[]> {
  const kept: Hit[] = []
  for (const hit of hits) {
    const probe = hit.about?.probe ?? rule.probe
    if (!probe || (await fails(probe))) kept.push(hit)
  }
  return kept
}

/** Whether the code takes care that the node may not work here: it tests first, or it catches just such an error. */
export function expectsAGap(node: Node, outline: Outline): boolean {
  const isImport = statementOf(node).type.startsWith('import')
  return (
    isGuarded(node, outline) || isCaught(node, GAP_ERRORS, outline) || (isImport && isCaughtByTheWay(node, outline))
  )
}

export function isCaughtByTheWay(node: Node, outline: Outline): boolean {
  return isCaught(node, BROAD_ERRORS, outline)
}

function isCaught(node: Node, errors: string[], outline: Outline): boolean {
  return handlersAround(node).some((clause) => {
    const names = readHandler(clause).classes.map((each) => outline.dotted(each) ?? '')
    return (names.length > 0 ? names : ['BaseException']).some((name) => errors.includes(name))
  })
}
