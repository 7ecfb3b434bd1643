// What the text of a recorded error shows of its cause.
import { clip } from '@shared/text'

/** The host, and not the tool's own code, turned the call down. */
export const REFUSED_ARGUMENTS =
  /validation errors? for |Valid parameters for |unexpected keyword argument|missing \d+ required|positional arguments?\b|multiple values for argument/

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
