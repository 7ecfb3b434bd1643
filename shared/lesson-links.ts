// Which built-in lesson explains a finding.
import type { Finding } from './findings'

/** By a finding's topic or, failing that, its code. The first lesson that matches is the one. */
const LESSON_SUBJECTS: [lesson: string, subjects: RegExp][] = [
  ['04-host-functions.py', /^host-call-in-key$/],
  ['06-async.py', /^(missing-await|gather-return-exceptions|async-for|async-with)$/],
  ['07-classes.py', /^(custom-exception|method-decorator|super|unsupported-base|.*builtin-subclass|metaclass)$/],
  ['08-generators-and-del.py', /^(generator|del)$/],
  ['09-standard-library.py', /^(missing-module|missing-member|import-not-found)$/],
  [
    '10-silent-differences.py',
    /^(ignored-.*|dataclass-inheritance|eager-iteration|re-sub-callable|.*-generator-expression|set-order|set-pop)$/,
  ],
  ['12-limits.py', /^(MemoryError|TimeoutError|RecursionError)$/],
  ['13-agents.py', /^invalid-tool-arguments$/],
  ['14-files-and-the-clock.py', /^(PermissionError|open)$/],
]
const THE_CHECKER = '02-the-checker.py'

/** @returns the lesson's id */
export function lessonFor({ topic, code, source }: Pick<Finding, 'topic' | 'code' | 'source'>): string | null {
  const [found] = [topic, code].flatMap((subject) =>
    LESSON_SUBJECTS.filter(([, subjects]) => subjects.test(subject ?? '')),
  )
  return found?.[0] ?? (source === 'checker' && code !== 'invalid-syntax' ? THE_CHECKER : null)
}
