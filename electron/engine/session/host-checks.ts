// Questions that the stubs' worker answers on a copy: whether the settings' expressions work, and what the stubs hold.
import { MAX_TABLE_ROWS } from '@shared/bounds'
import type { StubState } from '@shared/inspection'
import { describeError } from '@shared/results'
import type { SettingProblem } from '@shared/settings'
import { clip } from '@shared/text'
import type { StartingPoint } from '../analysis/analyser'
import type { Bodies } from '../host/bodies/bodies'
import { isKind, isPrivate } from '../host/declarations/catalog'
import { isSlip, raisedBy, serveReply } from '../host/user-backends'
import type { Pool } from '../monty/pool'
import { itemsOf } from '../monty/values'
import { isIdentifier } from '../python/statements'
import type { Pipeline } from '../run/pipeline'
import type { Conditions } from '../run/record'

const MAX_STATE_ROWS = 50
const MAX_STATE_CHARS = 300

export async function settingProblems(
  pool: Pool,
  pipeline: Pipeline,
  conditions: Conditions,
): Promise<SettingProblem[]> {
  const { settings, host } = conditions
  const problems: SettingProblem[] = []
  const tryReply = async (bodies: Bodies, key: string[], reply: string, module: string | null) => {
    const { outcome } = await serveReply(bodies, reply, module)
    if (outcome.kind === 'raise' && (!raisedBy(reply) || isSlip(outcome.type, reply)))
      problems.push({ key, message: `${clip(reply, 80)} raises ${describeError(outcome)}` })
  }
  await pipeline.withBodies(null, conditions, async (bodies) => {
    for (const [name, expression] of Object.entries(settings.inputs ?? {})) {
      if (isIdentifier(name)) await tryReply(bodies, ['inputs', name], expression.replace(/^raise\b.*/s, '($&)'), null)
      else problems.push({ key: ['inputs', name], message: `${name} is a keyword of Python` })
    }
    for (const [name, { replies = [], raises, fail_on_call }] of Object.entries(settings.behaviours)) {
      const module = host.catalog.moduleNames.findLast((each) => name.startsWith(`${each}.`)) ?? null
      for (const reply of replies) await tryReply(bodies, ['stubs', name, 'replies'], reply, module)
      if (raises && fail_on_call) await tryReply(bodies, ['stubs', name, 'raises'], `raise ${raises}`, module)
    }
  })
  const { timezone } = settings.osPolicy ?? {}
  // JavaScript's list of zones is not quite the worker's.
  const reply =
    timezone && (await pool.use({ osPolicy: { timezone } }, (worker) => worker.send({ kind: 'feed', code: '' })))
  if (reply && reply.kind !== 'complete')
    problems.push({ key: ['os_policy', 'timezone'], message: `Monty does not know the time zone ${timezone}` })
  return problems
}

/** A list that the stubs keep, or the values of a dict, as the one page of a value graph. */
export async function stubRows(
  pipeline: Pipeline,
  { conditions, after }: StartingPoint,
  name: string,
  module: string | null,
): Promise<string[]> {
  if (!isIdentifier(name)) return []
  const rows = `[*(${name}.values() if isinstance(${name}, dict) else ${name})][:${MAX_TABLE_ROWS}]`
  const served = await pipeline.withBodies(after, conditions, (bodies) =>
    bodies.evaluate(`len(${name}), '%r' % (${rows},)`, module),
  )
  const [size, text] = served?.outcome.kind === 'value' ? itemsOf(served.outcome.value) : []
  return typeof text === 'string' ? [JSON.stringify(['', 'list', '', 'sequence', Number(size), text])] : []
}

/** Constants and type aliases are left out: by convention their names start with a capital. */
export async function stubState(pipeline: Pipeline, { conditions, after }: StartingPoint): Promise<StubState> {
  const variables = [...conditions.host.catalog.all()]
    .filter((member) => isKind(member, 'variable') && member.declaration.value !== null)
    .filter(
      ({ declaration: { name } }) => !name.startsWith('__') && (isPrivate(name) ? /^_+[^A-Z]/ : /^[^A-Z]/).test(name),
    )
    .slice(0, MAX_STATE_ROWS)
  const read = async (bodies: Bodies) => {
    const rows: StubState['variables'] = []
    for (const member of variables) {
      const { outcome } = await bodies.evaluate(
        `('%r' % (${member.declaration.name},))[:${MAX_STATE_CHARS + 1}]`,
        member.scope.module,
      )
      if (outcome.kind === 'value')
        rows.push({
          name: member.declaration.name,
          module: member.scope.module,
          preview: clip(String(outcome.value), MAX_STATE_CHARS),
        })
    }
    return rows
  }
  return {
    variables: (variables.length > 0 && (await pipeline.withBodies(after, conditions, read))) || [],
    callCounts: Object.fromEntries(after?.hostState.callCounts ?? []),
  }
}
