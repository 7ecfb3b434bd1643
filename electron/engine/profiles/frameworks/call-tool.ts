// A framework's call to a tool: it validates the arguments, and passes on what they convert to.
import type { Place } from '@shared/results'
import type { Router } from '../../host/router'
import type { Outcome } from '../../monty/requests'
import { itemsOf, list, type Value } from '../../monty/values'
import { callArgumentsOf, type Tool } from '../tool-table'
import { type Invalid, Validator } from './validation'

interface Framework {
  words: Parameters<Validator['arguments']>[2]
  refusal(errors: Invalid[]): Outcome
}

/** @param given by the names of the stub's parameters */
export async function callTool(
  router: Router,
  tool: Tool,
  given: [string, Value][],
  site: Place | null,
  framework: Framework,
) {
  const { target } = tool
  // A stub with overloads has no one schema.
  const [signature, overload] = target.signatures
  const validator = new Validator()
  const valid = signature && !overload ? validator.arguments(signature, given, framework.words) : given
  const asGiven = { args: [], kwargs: given }
  if (validator.errors.length > 0)
    return router.answer(target, asGiven, site, { shownName: tool.name, refusal: framework.refusal(validator.errors) })
  const made = target.hasBody
    ? await router.parts.bodies.materialize(target.place.module, list(valid.map(([, value]) => value)))
    : null
  const values = made?.outcome.kind === 'value' ? itemsOf(made.outcome.value) : []
  const converted = callArgumentsOf(
    { ...tool, real: undefined },
    new Map(valid.map(([name, value], at) => [name, values[at] ?? value])),
  )
  return router.answer(target, asGiven, site, { shownName: tool.name, converted })
}
