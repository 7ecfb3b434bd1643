// A framework's call to a tool. A stub gets what the arguments convert to. A real tool gets them as they were given.
import type { Place } from '@shared/results'
import type { StubCall } from '../../host/backend'
import type { Router } from '../../host/router'
import type { Outcome } from '../../monty/requests'
import { itemsOf, list, type Value } from '../../monty/values'
import { callArgumentsOf, type Tool } from '../tool-table'
import { asJsonData } from './json-text'
import type { Validated } from './validation'

interface FrameworkCall extends Pick<NonNullable<StubCall['direct']>, 'asStubAnswer'> {
  /** By the names of the stub's parameters. */
  given: [string, Value][]
  /** By the snippet's own keys, where those differ. */
  sent?: [string, Value][]
  validate(): Validated
  refusal(found: Validated): Outcome
}

export async function callTool(router: Router, tool: Tool, site: Place | null, call: FrameworkCall) {
  const { target, real } = tool
  const { given, sent = given.map(([name, value]): [string, Value] => [real?.keys.get(name) ?? name, value]) } = call
  const kwargs =
    real?.validates === 'json' ? sent.map(([key, value]): [string, Value] => [key, asJsonData(value, false)]) : sent
  const how = { shownName: tool.name, direct: { arguments: { args: [], kwargs }, asStubAnswer: call.asStubAnswer } }
  // A stub with overloads has no one schema.
  const found = target.signatures.length === 1 ? call.validate() : { values: given, errors: [] }
  const asGiven = { args: [], kwargs: given }
  if (found.errors.length > 0) return router.answer(target, asGiven, site, { ...how, refusal: call.refusal(found) })
  const made = target.hasBody
    ? await router.parts.bodies.materialize(target.place.module, list(found.values.map(([, value]) => value)))
    : null
  const values = made?.outcome.kind === 'value' ? itemsOf(made.outcome.value) : []
  const converted = callArgumentsOf(
    { ...tool, real: undefined },
    new Map(found.values.map(([name, value], at) => [name, values[at] ?? value])),
  )
  return router.answer(target, asGiven, site, { ...how, converted })
}
