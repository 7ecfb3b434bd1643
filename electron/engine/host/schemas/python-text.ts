// Foreign names and prose, made safe to write into Python source.
import { KEYWORDS } from '../../python/statements'

/** Python's builtins, and what generated stubs import. */
const RESERVED =
  `abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex
  delattr dict dir divmod enumerate eval exec filter float format frozenset getattr globals hasattr hash help hex id input
  int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow print property range
  repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip call_tool
  Any Literal NotRequired TypedDict Union Ellipsis Exception NotImplemented Warning BaseException KeyboardInterrupt
  StopIteration SystemExit`.split(/\s+/)

export function isPlainName(name: string): boolean {
  return /^[A-Za-z]\w*$/.test(name) && !KEYWORDS.has(name)
}

function wordsIn(name: string): string[] {
  return name.normalize('NFKC').match(/[\p{Ll}\p{Lu}\p{Lo}0-9]+/gu) ?? []
}

/** `get-weather` gives `get_weather`, and `from` gives `from_`. */
export function snakeName(name: string, fallback: string): string {
  if (isPlainName(name)) return name
  const joined = wordsIn(name).join('_') || fallback
  if (KEYWORDS.has(joined)) return `${joined}_`
  return /^\d/.test(joined) ? `${fallback}_${joined}` : joined
}

export function className(name: string): string {
  const joined = wordsIn(name)
    .map((word) => word.replace(/^[a-z]/, (first) => first.toUpperCase()))
    .join('')
    .slice(-60)
  // A class that ends in `Error` could be taken for a builtin exception.
  if (KEYWORDS.has(joined) || /(Error|Warning)$/.test(joined)) return `${joined}Info`
  return /^[A-Z]/.test(joined) ? joined : `Item${joined}`
}

/** Hands out each name once. */
export class Names {
  private readonly taken: Set<string>

  constructor(taken: Iterable<string> = []) {
    this.taken = new Set(taken)
  }

  static atTopLevel(taken: Iterable<string> = []): Names {
    return new Names([...RESERVED, ...taken])
  }

  claim(wanted: string): string {
    let name = wanted
    for (let suffix = 2; this.taken.has(name); suffix++) name = `${wanted}${/^[A-Z]/.test(wanted) ? '' : '_'}${suffix}`
    this.taken.add(name)
    return name
  }
}

export function oneLine(text: string): string {
  return text
    .toWellFormed()
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
}

/** Not indented. */
export function docstring(text: string): string {
  const lines = text
    .trim()
    .split(/\r\n?|\n/)
    .map((line) => (/^ */.exec(line)?.[0] + oneLine(line)).trimEnd())
  const escaped = lines.join('\n').replace(/\\|"(?="|$)/g, '\\$&')
  return `"""${escaped}${lines.length > 1 ? '\n' : ''}"""`
}
