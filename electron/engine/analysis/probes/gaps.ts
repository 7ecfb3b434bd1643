// Tries a snippet's imports, builtins, module members and base classes on a fresh worker, one at a time.
import { type Finding, isRefusal } from '@shared/findings'
import { overlap } from '@shared/positions'
import { describeError } from '@shared/results'
import { formatImport, topLevelName } from '../../python/imports'
import type { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { expectsAGap } from '../../rules/find'
import { readObjection } from '../../rules/messages'
import type { Subject } from '../../rules/rule'
import { substituteFor } from '../../rules/substitutes'
import { asFalseAlarm } from '../advice/false-alarms'
import { foreseenFailure } from '../advice/foreseen'
import type { Probes } from './probes'

/** One thing that the snippet needs of Monty. */
export interface Need {
  node: Node
  /** As the reference names it: `heapq`, `re.VERBOSE`, `callable`. */
  name: string
  code: 'missing-module' | 'missing-member' | 'missing-builtin' | 'unsupported-base'
  program: string
}

const MAX_NEEDS = 300
const MAX_GAPS = 30

/** What the worker lacks becomes a finding. What it has, and ty objects to, becomes a false alarm. */
export async function withGaps(
  { outline, catalog, findings: given }: Subject,
  probes: Probes,
  needs: Need[],
): Promise<Finding[]> {
  const isHosts = ({ name }: Need) =>
    catalog.moduleNames.includes(topLevelName(name)) || catalog.members(null, topLevelName(name)).length > 0
  let findings = given
  const failed: Need[] = []
  for (const need of needs.filter((each) => !isHosts(each)).slice(0, MAX_NEEDS)) {
    const { node, name, code, program } = need
    // `heapq.heappush` says nothing that `import heapq` has not.
    const follows = failed.some(
      (other) =>
        other.code !== 'missing-builtin' &&
        (name.startsWith(`${other.name}.`) || (name === other.name && other.node.parent?.type.startsWith('import'))),
    )
    if (follows || failed.length >= MAX_GAPS) continue
    const failure = await probes.failureOf(program)
    const isGap =
      failure && (code === 'unsupported-base' || /^(Import|ModuleNotFound|Attribute|Name)Error$/.test(failure.type))
    if (!isGap && !findings.some(isRefusal)) continue
    const at = outline.rangeOf(code === 'missing-module' ? (node.parent ?? node) : node)
    const isHere = (found: Finding) =>
      overlap(found, at) && (!isRefusal(found) || /^(unresolved|import)-/.test(found.code))
    if (!isGap) {
      const isAboutIt = (found: Finding) =>
        !failure &&
        isRefusal(found) &&
        isHere(found) &&
        readObjection(found).name.split('.').at(-1) === name.split('.').at(-1)
      if (code !== 'unsupported-base')
        findings = findings.map((found) => (isAboutIt(found) ? asFalseAlarm(found, name) : found))
      continue
    }
    failed.push(need)
    const help = substituteFor(name)
    const advice = { help, topic: code === 'missing-builtin' && !help ? undefined : name }
    // A name that we have no advice for may only be a typo, and then ty has said it best.
    const isKnown = help !== undefined && code !== 'unsupported-base'
    const explain = (found: Finding) => ({
      ...found,
      ...advice,
      ...(isKnown && isRefusal(found) && { cause: `Monty has no \`${name}\`.` }),
    })
    if (findings.some(isHere))
      findings = findings.map((found) => (isHere(found) && !found.help ? explain(found) : found))
    else if (!expectsAGap(node, outline))
      findings = [...findings, { ...foreseenFailure(code, describeError(failure), node, at, outline), ...advice }]
  }
  return findings
}

export function needsOf(outline: Outline): Need[] {
  const imports = outline.imports
    .filter(({ member, module }) => member !== '*' && !module.startsWith('.'))
    .flatMap(({ module, member, node }): Need[] => [
      {
        node,
        name: module,
        code: 'missing-module',
        program: module === '__future__' ? formatImport({ module, member, alias: null }) : `import ${module}`,
      },
      ...(member && module !== '__future__'
        ? [
            {
              node,
              name: `${module}.${member}`,
              code: 'missing-member' as const,
              program: formatImport({ module, member, alias: null }),
            },
          ]
        : []),
    ])
  const hidesNames = outline.meaningOf('*') || outline.of('wildcard_import').length + outline.callsTo('exec').length > 0
  const builtins = (hidesNames ? [] : [...outline.scopes.module.variables.values()])
    .flatMap(({ name, reads }) => (name.startsWith('__') || outline.meaningOf(name) ? [] : reads))
    .sort((a, b) => a.start - b.start)
    .map((node): Need => ({ node, name: node.text, code: 'missing-builtin', program: node.text }))
  const members = outline
    .of('attribute')
    .flatMap((node) => (node.field === 'left' || node.ancestor('type') ? [] : (libraryNeed(node, outline) ?? [])))
  const bases = outline
    .of('class_definition')
    .flatMap((node) => node.get('superclasses')?.children ?? [])
    .flatMap((node): Need[] => {
      const name = outline.dotted(node.get('value') ?? node)
      return name
        ? [
            {
              node,
              name,
              code: 'unsupported-base',
              program: `${importFor(node.get('value') ?? node, outline)}class C(${name}): pass`,
            },
          ]
        : []
    })
  return [...imports, ...builtins, ...members.sort((a, b) => a.node.end - b.node.end), ...bases]
}

function libraryNeed(node: Node, outline: Outline): Need | undefined {
  const name = outline.dotted(node)
  if (!name) return undefined
  // A builtin type's method exists only when it is called.
  const program = `${importFor(node, outline)}${name}${node.field === 'function' ? '()' : ''}`
  return { node, name, code: 'missing-member', program }
}

function importFor(node: Node, outline: Outline): string {
  const meaning = outline.meaningOf(node.find('identifier')[0] ?? node)
  return meaning && meaning !== 'bound' ? `import ${meaning.module}\n` : ''
}
