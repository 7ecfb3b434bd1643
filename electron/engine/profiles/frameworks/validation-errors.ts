// What pydantic finds wrong with a value, and how it words that.
import { counted } from '@shared/text'
import { hostRepr, hostTypeName } from '../../host/schemas/client-objects'
import type { Value } from '../../monty/values'

/** pydantic's name for the kind of error, and its message. */
export type Problem = [type: string, message: string]
/** The converted value, or why there is none. */
export type Converted = { value: Value } | Problem

export interface Invalid {
  path: string[]
  type: string
  message: string
  input: Value
}

/** The release that the tests judge by. It is in the address that ends each error. */
const PYDANTIC_VERSION = '2.14'
const MAX_INPUT_BYTES = 50

export function shouldBe(type: string, expected: string): Problem {
  return [type, `Input should be ${expected}`]
}

/** The text of pydantic's `ValidationError`. */
export function describeErrors(title: string, errors: Invalid[]): string {
  const lines = errors.flatMap(({ path, type, message, input }) => [
    ...(path.length > 0 ? [path.map((step) => (step.includes('.') ? `\`${step}\`` : step)).join('.')] : []),
    `  ${message} [type=${type}, input_value=${shortened(hostRepr(input))}, input_type=${hostTypeName(input)}]`,
    ...(type === 'path_type'
      ? []
      : [`    For further information visit https://errors.pydantic.dev/${PYDANTIC_VERSION}/v/${type}`]),
  ])
  return [`${counted(errors.length, 'validation error')} for ${title}`, ...lines].join('\n')
}

/** It counts bytes, and leaves out a character that they would split. */
function shortened(text: string): string {
  const bytes = Buffer.from(text)
  if (bytes.length <= MAX_INPUT_BYTES) return text
  const [start, end] = [bytes.subarray(0, 25).toString(), bytes.subarray(-24).toString()]
  return `${start.replace(/\uFFFD$/, '')}...${end.replace(/^\uFFFD+/, '')}`
}
