// What the text of a recorded error shows of its cause.
import { clip } from '@shared/text'

/** The host, and not the tool's own code, turned the call down. */
export const REFUSED_ARGUMENTS =
  /validation errors? for |Valid parameters for |unexpected keyword argument|missing \d+ required|positional arguments?\b|multiple values for argument/

/** pydantic's refusals that come from a validator or a type of its own, of which a declaration shows nothing. */
export const REFUSED_BY_A_VALIDATOR =
  /\[type=(value_error|assertion_error|timezone_\w+|date(time)?_(past|future)|url_\w+|uuid_version|decimal_(max|whole)\w+)|(Value error|Assertion failed), |should (not )?have timezone info/

/** An enum and the `Literal` that declares it refuse a value in the same words, under two codes. */
export function withoutPydanticCodes(error: string): string {
  return error.replace(/\[type=\w+,|errors\.pydantic\.dev\S+/g, '')
}

const MAX_TITLE_CHARS = 120
const TYPE_NAME = /^(int|float|str|bool|bytes|list|dict|tuple|set|NoneType|None|[^\w\s]{1,3})$/

/** The first line, without what differs between two failures of one cause: ids, values and names. */
export function withoutParticulars(error: string, values: string[] = []): string {
  const [line = ''] = error.split('\n')
  const [, type = line, message = ''] = /^((?:refused: )?\[[\w-]+\] |[\w.]+: )(.*)/.exec(line) ?? []
  // A KeyError quotes the whole of its message.
  const words = /^(['"]).* .*\1$/.test(message) && values.length > 0 ? message.slice(1, -1) : message
  const plain = values
    .reduce(
      (text, value) => text.replaceAll(new RegExp(`(?<!\\w)${value.replace(/\W/g, '\\$&')}(?!\\w)`, 'g'), '…'),
      words,
    )
    .replace(/(?<!\w)(['"`])(.*?)\1(?!\w)/g, (whole, _, inner: string) => (TYPE_NAME.test(inner) ? whole : '…'))
    .replace(/[[{].*[\]}]|[^\s,;:()]*[\d@/…][^\s,;:()]*/g, '…')
    .replace(/\b\w+\(\)/g, (call) =>
      type.startsWith('TypeError') && !/^(int|float|len|sum|min|max|round)\(/.test(call) ? '…()' : call,
    )
  return clip(type + plain, MAX_TITLE_CHARS)
}
