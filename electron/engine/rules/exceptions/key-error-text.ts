// On Monty a `KeyError` from a lookup holds its key as text. Nothing can get the key back, so this is only a warning,
// where a handler shows the error of a lookup by something else than a string.
import { builtinTypeOf } from '../../python/evident-types'
import { readHandler } from '../../python/outline'
import { calleeTaking } from '../editing/expressions'
import type { Rule } from '../rule'

export const keyErrorText: Rule = {
  id: 'key-error-text',
  kind: 'differs',
  probe: 'try:\n    {}[1]\nexcept KeyError as error:\n    assert error.args == (1,)',
  message: "On Monty a `KeyError` holds its key as text: `'1'`, where CPython's holds `1`.",
  help: 'Use the key that you looked up, and not the one in the exception.',
  looksAt: { names: ['KeyError', 'LookupError'] },
  check: (mentions, { outline }) =>
    mentions.flatMap((mention) => {
      const clause = mention.ancestor('except_clause', 'block')
      if (clause?.type !== 'except_clause') return []
      const { alias, body } = readHandler(clause)
      const lookups = clause.parent?.get('body')?.find('subscript') ?? []
      const isByNoText = lookups.some(
        ({ children: [holder, key] }) =>
          !['list', 'tuple', 'str'].includes(builtinTypeOf(holder, outline) ?? '') &&
          ['int', 'float', 'bool', 'tuple'].includes(builtinTypeOf(key, outline) ?? ''),
      )
      const node = outline
        .reads(alias)
        .find(
          (read) =>
            body.contains(read) &&
            read.parent?.type !== 'raise_statement' &&
            outline.dotted(calleeTaking(read)) !== 'type',
        )
      return isByNoText && node ? { node } : []
    }),
}
