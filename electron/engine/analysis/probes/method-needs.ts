// The methods that a snippet uses on builtin types. ty is asked for each receiver's type, and a sample stands in for it.
import type { Finding } from '@shared/findings'
import { offsetAt } from '@shared/positions'
import { applyEdits, insert } from '../../python/edits'
import type { Outline } from '../../python/outline'
import { isUsers } from '../../rules/helpers/section'
import { readObjection } from '../../rules/messages'
import type { Need } from './gaps'
import { sampleFor } from './samples'

const OPENING = 'reveal_type('
const MAX_RECEIVERS = 150

export async function methodNeeds(outline: Outline, askTy: (source: string) => Promise<Finding[]>): Promise<Need[]> {
  const uses = outline
    .of('attribute')
    .filter(
      (node) => node.field !== 'left' && !outline.dotted(node) && !node.ancestor('type', 'decorator', 'case_pattern'),
    )
    .filter((node) => isUsers(node, outline))
    .slice(0, MAX_RECEIVERS)
  const receivers = uses.map((node) => node.get('object') ?? node)
  if (uses.length === 0) return []
  const revealing = applyEdits(
    outline.source,
    receivers.flatMap(({ start, end }) => [insert(start, OPENING), insert(end, ')')]),
  )
  const revealed = (await askTy(revealing)).filter(({ code }) => code === 'revealed-type')
  const typeEndingAt = new Map(
    revealed.map((found) => [
      offsetAt(revealing, { line: found.endLine, column: found.endColumn }),
      readObjection(found).name,
    ]),
  )

  return uses.flatMap((node, at): Need[] => {
    const end = receivers[at]?.end ?? 0
    const shift = receivers.reduce(
      (sum, other) => sum + (other.start < end ? OPENING.length : 0) + (other.end < end ? 1 : 0),
      0,
    )
    const type = typeEndingAt.get(end + shift) ?? ''
    const sample = sampleFor(type)
    const attribute = node.get('attribute')
    if (!sample || !attribute || outline.named('class_definition', type, 'name').length > 0) return []
    const program = `${sample.prelude}${sample.expression}.${attribute.text}${node.field === 'function' ? '()' : ''}`
    return [{ node: attribute, name: `${sample.name}.${attribute.text}`, code: 'missing-member', program }]
  })
}
