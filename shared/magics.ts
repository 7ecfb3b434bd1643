// IPython's `%magic`, `!shell` and `name?` lines, which are not Python.
import { LineScanner } from './line-scanner'

export interface Magic {
  start: number
  end: number
  /** The line as Python. */
  text: string
}

const MAGIC = /^([ \t]*)(%%?\w.*|![\w.$].*)$/
/** What follows these is ordinary Python. */
const AROUND_A_CELL = /^%%(time|timeit|capture|prun)\b/
const AROUND_A_STATEMENT = /^(%time)\s+(.+)/

export const MAGICS_NOTE = "IPython's `%magic` and `!shell` lines are not Python, so they were turned into comments."

export function magicsIn(source: string): Magic[] {
  const magics: Magic[] = []
  const scanner = new LineScanner()
  let start = 0
  for (const line of source.split('\n')) {
    const [, margin = '', command] = (scanner.atStatementStart && MAGIC.exec(line)) || []
    if (command?.startsWith('%%') && !AROUND_A_CELL.test(command))
      return [...magics, { start, end: source.length, text: source.slice(start).replace(/^(?=.)/gm, '# ') }]
    if (command) magics.push({ start, end: start + line.length, text: margin + asPython(command, margin !== '') })
    else scanner.feed(line)
    start += line.length + 1
  }
  return magics
}

/** The source with those lines turned into comments. */
export function withoutMagics(source: string): string {
  return magicsIn(source).reduceRight(
    (rest, { start, end, text }) => rest.slice(0, start) + text + rest.slice(end),
    source,
  )
}

function asPython(command: string, isInBlock: boolean): string {
  const [, magic, statement] = AROUND_A_STATEMENT.exec(command) ?? []
  return statement ? `${statement}  # ${magic}` : `${isInBlock ? 'pass  ' : ''}# ${command}`
}

/** With what it is a part of, which may be a literal: `math.sqrt`, `'a'.upper`, `[].append`. */
const NAME = String.raw`(?:(?:'\w*'|"\w*"|\[\]|\{\})\.)?[\p{L}_][\p{L}\p{N}_.]*`
const QUESTION = new RegExp(String.raw`^(?:\?\??(${NAME})|(${NAME})\?\??|help\(\s*(${NAME})\s*\))$`, 'u')

/** What a question with no name is taken to be about. */
export const GENERAL_HELP = 'help()'

/** The name in `name?` or `help(name)`. */
export function nameAskedAbout(source: string): string | null {
  if (/^(\?|help|help\(\s*\))$/.test(source.trim())) return GENERAL_HELP
  return QUESTION.exec(source.trim())?.slice(1).join('') ?? null
}
