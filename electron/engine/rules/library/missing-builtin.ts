// Builtins that Monty lacks, and for which a helper of the same name stands in: `callable`, `bytearray`, `EOFError`.
import { groupBy } from '../../group-by'
import { replace } from '../../python/edits'
import { wordsOf } from '../../python/statements'
import { helper, standInFor } from '../helpers/library'
import { type Rule, sharing } from '../rule'
import { aboutMissing } from './stand-in'

const NAMES = wordsOf(`callable ascii aiter anext exit quit bytearray IOError EnvironmentError GeneratorExit
  StopAsyncIteration BufferError EOFError SystemError ReferenceError FloatingPointError InterruptedError ConnectionError
  BrokenPipeError ConnectionRefusedError ConnectionResetError Warning UserWarning DeprecationWarning RuntimeWarning`)

export const missingBuiltin: Rule = {
  id: 'missing-builtin',
  topic: 'callable',
  kind: 'fails',
  message: 'Monty lacks this builtin.',
  help: 'A few lines in the snippet can stand in for it.',
  looksAt: { names: [...NAMES] },
  check: (mentions, { outline, catalog }) =>
    [...groupBy(mentions, ({ text }) => text)].flatMap(([name, own]) => {
      const rewrite = {
        title: `Define ${name}`,
        edits: own.map((mention) => replace(mention, helper(standInFor('builtins', name)?.name ?? name))),
        takesOver: outline.variableOf(name)?.bindings.length ? [] : [name],
      }
      return catalog.members(null, name).length > 0
        ? []
        : sharing(own, () => rewrite, aboutMissing(name, 'missing-builtin', name))
    }),
}
