// On Monty `!=` is always the opposite of `==`, whatever `__ne__` says.
//
//   a != b      →      is_unequal(a, b)
import { comparingWith } from './comparisons'
import { ignoredMethod } from './ignored'

export const inequality = ignoredMethod({
  methods: { __ne__: 'def __ne__(self, o): return False\nassert not C() != C()' },
  help: '`!=` is always the opposite of `==`.',
  edits: (instances, outline) =>
    comparingWith(
      (operator, ...operands) =>
        operator === '!=' && operands.some((each) => instances.includes(each) !== false) ? 'is_unequal' : undefined,
      outline,
    ),
})
