// CPython finds an empty match right after another match, and Monty does not. There is no rewrite, only the warning.
import { stringOf } from '../../python/literals'
import type { Rule } from '../rule'
import { usesAmong, usesNamed } from './uses'

export const emptyMatch: Rule = {
  id: 're-empty-match',
  kind: 'differs',
  probe: "import re\nassert re.sub('x*', '-', 'axb') == '-a--b-'",
  message: 'This pattern can match nothing. CPython finds such a match right after another one, and Monty does not.',
  help: 'Make it match at least one character, as with `+` in place of `*`.',
  looksAt: usesNamed('sub', 'findall', 'finditer', 'split'),
  check: (callees, { outline }) =>
    usesAmong(callees, outline).flatMap(({ name, pattern, argument }) => {
      const isErasing = name === 'sub' && stringOf(argument(0, 'repl')) === ''
      return pattern && !isErasing && mayMatchNothing(stringOf(pattern) ?? '') ? { node: pattern } : []
    }),
}

/** JavaScript reads the common patterns alike, and one that it cannot read is left alone. */
function mayMatchNothing(pattern: string): boolean {
  const isOptional = [...'*?'].some((sign) => pattern.replaceAll('(?', '(').includes(sign))
  try {
    return (
      isOptional &&
      !pattern.startsWith('^') &&
      !pattern.endsWith('$') &&
      new RegExp(`^(?:${pattern.replaceAll('(?P<', '(?<')})$`).test('')
    )
  } catch {
    return false
  }
}
