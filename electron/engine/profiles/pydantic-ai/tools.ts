// What pydantic-ai makes of a function as a tool.
import type { Finding } from '@shared/findings'
import { finding } from '@shared/findings'
import { overlap } from '@shared/positions'
import { dict, type Value } from '../../monty/values'
import {
  AS_FIELDS,
  parametersOf,
  type RecordShape,
  type Validated,
  Validator,
  validateCall,
} from '../frameworks/validation'
import type { CheckedSnippet } from '../profile'
import { CALL_TOOL, type Tool, toolsOf } from '../tool-table'

/** How the note starts that pydantic-ai adds to the description of an output function. */
const OUTPUT_NOTE = 'Calling this submits the final output of the agent run and stops the code.'

/** Its stub's name, unless a stub cannot have the name that pydantic-ai gives it. */
export function sandboxNameOf({ name, target }: Tool): string {
  return /^_\w+$/.test(name) || name === CALL_TOOL ? name : target.name
}

export function isOutputFunction({ declared }: Tool): boolean {
  return declared.declaration.docstring?.includes(OUTPUT_NOTE) ?? false
}

/**
 * A function's only parameter, if it is a model, a dataclass or a TypedDict: its fields are then the tool's arguments.
 * One that takes only keywords is left alone, since that is how a stub looks that has been rendered already.
 */
export function loneModelOf(tool: Tool): { name: string; shape: RecordShape } | null {
  const [parameter, other] = tool.target.signatures.at(-1)?.parameters ?? []
  const shape = parameter && !other && ['positional', 'either'].includes(parameter.kind) ? parameter.type.shape() : null
  const isModel = shape?.kind === 'record' && ['typeddict', 'dataclass'].includes(shape.info.style)
  return parameter && isModel ? { name: parameter.name, shape } : null
}

/** A lone model is taken field by field, or whole under the parameter's name. */
export function validateArguments(tool: Tool, given: [string, Value][]): Validated {
  const [lone, [parameter]] = [loneModelOf(tool), parametersOf(tool)]
  if (!lone || !parameter) return validateCall(tool, given, AS_FIELDS)
  const attempt = (value: Value): Validated => {
    const validator = new Validator()
    return { values: [[lone.name, validator.check(value, parameter.type, [])]], errors: validator.errors }
  }
  const [only, other] = given
  const flat = attempt(dict(given))
  if (only?.[0] !== lone.name || other) return flat
  return lone.shape.fields.some(({ name }) => name === lone.name) && flat.errors.length === 0 ? flat : attempt(only[1])
}

/** A stub is called as its author wrote it, too. ty knows only the fields, so its objections become one warning. */
export async function allowWholeModels({ outline, host, findings }: CheckedSnippet): Promise<Finding[]> {
  const calls = [...toolsOf(host).tools.values()].flatMap((tool) => {
    const lone = loneModelOf(tool)
    if (!lone || lone.shape.fields.some(({ name }) => name === lone.name)) return []
    return outline.root.find('call').flatMap((call) => {
      const [only, other] = call.get('arguments')?.children ?? []
      const isWhole = call.get('function')?.text === tool.target.name && only?.get('name')?.text === lone.name && !other
      return isWhole ? { range: outline.rangeOf(call), name: tool.target.name } : []
    })
  })
  const isAbout = (found: Finding, { range }: (typeof calls)[number]) =>
    ['unknown-argument', 'missing-argument'].includes(found.code) && overlap(found, range)
  const warnings = calls
    .filter((call) => findings.some((found) => isAbout(found, call)))
    .map(({ range, name }) =>
      finding(
        'contract',
        'warning',
        'whole-model',
        `pydantic-ai shows the model's fields as the arguments of ${name}. It takes the whole model too, but its type check refuses that in a session's first snippet.`,
        range,
      ),
    )
  return [...findings.filter((found) => !calls.some((call) => isAbout(found, call))), ...warnings]
}
