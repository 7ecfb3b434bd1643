// Picks the few rules that could find anything in a snippet, so that a short one does not pay for them all.
import { groupBy } from '../group-by'
import { attributeName } from '../python/outline'
import { RULES } from '.'
import type { Rule, Subject } from './rule'

const BY_NODE = indexBy(({ nodes = [], members }) => (members ? [...nodes, 'class_definition'] : nodes))
const BY_NAME = indexBy(({ names = [] }) => names)
const BY_ATTRIBUTE = indexBy(({ attributes = [] }) => attributes)
const ABOUT_OBJECTIONS = RULES.filter(({ looksAt }) => looksAt.objections)

/** In the order of `RULES`. */
export function rulesFor({ outline, findings }: Subject): Rule[] {
  const relevant = new Set(findings.length > 0 ? ABOUT_OBJECTIONS : [])
  const add = (listed: { rule: Rule }[] = []) => {
    for (const { rule } of listed) relevant.add(rule)
  }
  for (const type of outline.nodeTypes) add(BY_NODE.get(type))
  for (const name of outline.mentionedNames) add(BY_NAME.get(name))
  for (const attribute of outline.of('attribute')) add(BY_ATTRIBUTE.get(attributeName(attribute)))
  return RULES.filter((rule) => relevant.has(rule))
}

function indexBy(keysOf: (looksAt: Rule['looksAt']) => string[]): Map<string | null, { rule: Rule }[]> {
  const pairs = RULES.flatMap((rule) => keysOf(rule.looksAt).map((key) => ({ key, rule })))
  return groupBy(pairs, ({ key }) => key)
}
