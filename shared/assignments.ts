// Variables and inputs as lines of `name = value`, the way that people type and paste them.

export interface Assignments {
  values: Record<string, string>
  /** Where each name is set, from 1. */
  lines: Map<string, number>
  problem: string | null
}

const VARIABLE = /^\s*(?:export\s+)?([^=\s]+)\s*=\s*(.*?)\s*$/
const INPUT = /^([\p{ID_Start}_]\p{ID_Continue}*)\s*=(?!=)\s*(.*)$/u
const IS_BLANK = /^\s*(#|$)/

/** As in a .env file. */
export function readVariables(text: string): Assignments {
  const read = emptyAssignments()
  for (const [at, line] of text.split('\n').entries()) {
    const [, name, value = ''] = VARIABLE.exec(line) ?? []
    if (IS_BLANK.test(line)) continue
    if (name) assign(read, name, unquoted(value), at + 1)
    else read.problem ??= `Line ${at + 1} must read NAME=value.`
  }
  return read
}

export function writeVariables(values: Record<string, string> = {}): string {
  const format = (value: string) => (/^["'\s]|\s$|\p{Cc}|\s#/u.test(value) ? JSON.stringify(value) : value)
  return Object.entries(values)
    .map(([name, value]) => `${name}=${format(value)}`)
    .join('\n')
}

/** A line that is indented, or that closes a bracket, goes on with the expression above it. */
export function readInputs(text: string): Assignments {
  const read = emptyAssignments()
  let last: string | undefined
  for (const [at, line] of text.split('\n').entries()) {
    const [, name, expression = ''] = INPUT.exec(line) ?? []
    if (IS_BLANK.test(line)) continue
    if (name && expression) assign(read, name, expression, at + 1)
    else if (!name && last && /^[\s)\]}]/.test(line)) read.values[last] += `\n${line}`
    else read.problem ??= `Line ${at + 1} must read name = expression.`
    last = name ?? last
  }
  return read
}

export function writeInputs(values: Record<string, string> = {}): string {
  return Object.entries(values)
    .map(([name, expression]) => `${name} = ${expression}`)
    .join('\n')
}

function emptyAssignments(): Assignments {
  return { values: {}, lines: new Map(), problem: null }
}

function assign(read: Assignments, name: string, value: string, line: number): void {
  if (read.lines.has(name)) read.problem ??= `Line ${line} sets ${name} again.`
  read.values[name] = value
  read.lines.set(name, line)
}

function unquoted(value: string): string {
  const [, quoted] = /^("(?:[^"\\]|\\.)*"|'[^']*')\s*(?:#.*)?$/.exec(value) ?? []
  if (!quoted) return value.replace(/\s+#.*/, '')
  try {
    return JSON.parse(quoted)
  } catch {
    return quoted.slice(1, -1)
  }
}
