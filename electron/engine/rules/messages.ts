// The wording of Monty's errors and of ty's objections. Rules read it only here, and each is matched whole.
import type { Finding } from '@shared/findings'
import { offsetAt } from '@shared/positions'
import type { Span } from '../python/syntax'

const AWAITABLE = String.raw`'(?:coroutine|external_future|Future)\w*'`

const FAILURES = [
  ['unawaited', `\\w+: ${AWAITABLE} object (?:is not \\w+|has no attribute '\\w+')`],
  [
    'no-attribute',
    String.raw`AttributeError: (?:module |type object )?'(?<holder>[\w.]+)'(?: object)? has no attribute '(?<name>\w+)'`,
  ],
  [
    'takes-no-attribute',
    String.raw`AttributeError: '(?<holder>[\w.]+)' object has no attribute '(?<name>\w+)' and no __dict__ for setting new attributes`,
  ],
  ['no-name', String.raw`NameError: name '(?<name>\w+)' is not defined`],
  ['no-module', String.raw`ModuleNotFoundError: No module named '(?<name>[\w.]+)'`],
  [
    'no-member',
    String.raw`ImportError: cannot import name '(?<name>\w+)' from '(?<holder>[\w.]+)'(?: \(unknown location\))?`,
  ],
  ['withheld', String.raw`RuntimeError: '(?<name>[\w.]+)' is not supported in this environment`],
  ['read-only', String.raw`PermissionError: \[Errno 30\] Read-only file system: .*`],
  ['not-mounted', 'PermissionError: Permission denied: .*'],
  ['cannot-suspend', 'NotImplementedError: .* cannot suspend in this synchronous context'],
  ['print-to-an-object', String.raw`TypeError: print\(\) 'file' argument must be sys\.stdout or sys\.stderr, not .*`],
  [
    'not-iterable',
    String.raw`TypeError: (?:'(?<name>\w+)' object is not iterable|argument of type '\w+' is not (?:a container or )?iterable|cannot unpack non-iterable \w+ object)`,
  ],
  ['not-an-integer', "TypeError: 'float' object cannot be interpreted as an integer"],
  [
    'not-an-iterator',
    String.raw`TypeError: (?:'list' object is not an iterator|iter\(\) returned non-iterator of type 'list')`,
  ],
  ['callable-replacement', String.raw`TypeError: callable replacement is not yet supported in [\w.]+\(\)`],
  [
    'builtin-base',
    String.raw`TypeError: Monty does not support subclassing '(?<name>[\w.]+)': classes can only inherit from classes defined in Python and object`,
  ],
  [
    'exception-arguments',
    'RuntimeError: Internal error in monty: exceptions can only be called with zero or one string argument',
  ],
] as const

const OBJECTIONS = [
  ['no-name', 'Name `(?<name>\\w+)` used when not defined'],
  ['no-module', 'Cannot resolve imported module `(?<name>[\\w.]+)`'],
  ['no-member', '(?:Module|Class) `(?<holder>[\\w.]+)` has no (?:member|attribute) `(?<name>\\w+)`'],
  ['no-attribute', 'Object of type `(?<holder>.+)` has no attribute `(?<name>\\w+)`'],
  [
    'plain-dict',
    'Argument(?: to .+)? is incorrect: Expected `(?<name>\\w+|list\\[\\w+\\])`, found `(?:list\\[)?dict\\[.*`',
  ],
  ['uncalled-method', 'Method `.+` is always truthy: Did you mean to call this method\\?'],
  ['uncalled-method', 'Object of type `.+` is not assignable to attribute `\\w+` of type `\\(.*\\) -> .+`'],
  ['constant-attribute', 'Object of type `.+` is not assignable to attribute `\\w+` of type `Literal\\[.*`'],
  ['not-callable', 'Object of type `.+` is not callable'],
  ['revealed-type', 'Revealed type: `(?<name>.*)`'],
] as const

/** These need no wording, as ty has a code for each. */
const BY_CODE: Record<string, 'syntax' | 'unused-ignore'> = {
  'invalid-syntax': 'syntax',
  'unused-ignore-comment': 'unused-ignore',
  'unused-type-ignore-comment': 'unused-ignore',
}

/** What is added to an objection once the worker has run the code. */
export const RUNS_ANYWAY = '. It runs, but a host that type-checks will refuse this.'

interface Reading<Kind> {
  kind: Kind | 'other'
  /** What the message is about, and the module or the type that should have had it. Empty where it names none. */
  name: string
  holder: string
}

export type Failure = Reading<(typeof FAILURES)[number][0]> & { type: string }
export type Objection = Reading<(typeof OBJECTIONS)[number][0] | 'syntax' | 'unused-ignore'>

function readerOf<Kind>(table: readonly (readonly [Kind, string])[]): (message: string) => Reading<Kind> {
  const patterns = table.map(([kind, pattern]) => ({ kind, pattern: new RegExp(`^${pattern}$`, 's') }))
  return (message) => {
    const { kind = 'other', pattern } = patterns.find((each) => each.pattern.test(message)) ?? {}
    return { kind, name: '', holder: '', ...pattern?.exec(message)?.groups }
  }
}

const [readError, readDiagnostic] = [readerOf(FAILURES), readerOf(OBJECTIONS)]

export function readFailure({ type, message }: { type: string; message: string | null }): Failure {
  return { type, ...readError(`${type}: ${message}`) }
}

/** Monty calls some of its gaps internal errors. What it says after that, or null for any other error. */
export function gapInInternalError({ type, message }: { type: string; message: string }): string | null {
  return (type === 'RuntimeError' && /^Internal error in monty: (.*)$/s.exec(message)?.[1]) || null
}

export function readObjection({ source, code, message }: Finding): Objection {
  const kind = source === 'parser' ? 'syntax' : BY_CODE[code]
  return kind ? { kind, name: '', holder: '' } : readDiagnostic(message.replace(RUNS_ANYWAY, ''))
}

export function spanOf(found: Finding, source: string): Span {
  return { start: offsetAt(source, found), end: offsetAt(source, { line: found.endLine, column: found.endColumn }) }
}
