// Monty's `reversed` does not call `__reversed__`, nor go backwards through `__getitem__`.
//
//   reversed(path)      →      reverse_of(path)
import { hierarchyOf } from '../../python/hierarchy'
import { ignoredMethod } from './ignored'
import { replacingBuiltin } from './truth'

export const reversed = ignoredMethod({
  methods: {
    __reversed__: 'def __reversed__(self): return iter([])\nreversed(C())',
    __len__: 'def __len__(self): return 0\n    def __getitem__(self, i): pass\nreversed(C())',
  },
  help: '`reversed` raises `TypeError`. Call a named method.',
  title: 'Reverse it through a helper',
  skips: (member, outline) =>
    member.text === '__len__' &&
    (outline.mentionsOf('reversed').length === 0 || hierarchyOf(outline).defining('__getitem__').length === 0),
  edits: (instances, outline) =>
    replacingBuiltin(
      'reversed',
      'reverse_of',
      ([value]) => value !== undefined && instances.includes(value) !== false,
      outline,
    ),
})
