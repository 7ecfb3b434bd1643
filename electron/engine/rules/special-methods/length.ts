// Monty's `len` does not call `__len__`, and an empty instance is still true.
//
//   len(stack)      →      length_of(stack)
//   if stack:       →      if is_true(stack):
import { ignoredMethod } from './ignored'
import { replacingBuiltin, testingTruth } from './truth'

export const length = ignoredMethod({
  methods: { __len__: 'def __len__(self): return 0\nlen(C())' },
  help: '`len` raises `TypeError`, and an instance is always true. Use a named method.',
  edits: (instances, outline) => [
    ...replacingBuiltin(
      'len',
      'length_of',
      ([value]) => value !== undefined && instances.includes(value) !== false,
      outline,
    ),
    ...testingTruth(instances, outline),
  ],
})
