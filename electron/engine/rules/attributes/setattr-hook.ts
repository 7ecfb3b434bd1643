// Monty does not call `__setattr__`, so assignments that may reach one go through a helper.
//
//   point.x = 1      →      set_attribute(point, 'x', 1)
//
// There is no rewrite for a dataclass, whose `__init__` sets its fields directly.
import { hierarchyOf } from '../../python/hierarchy'
import { cannot } from '../rule'
import { ignoredMethod } from '../special-methods/ignored'
import { routed } from './routing'

export const setattrHook = ignoredMethod({
  methods: { __setattr__: "def __setattr__(self, n, v): pass\nc = C()\nc.x = 1\nassert not hasattr(c, 'x')" },
  help: 'An assignment stores the value directly. Check it in a method.',
  title: 'Set attributes through a helper',
  edits(instances, outline) {
    const hierarchy = hierarchyOf(outline)
    if (instances.family.some((own) => hierarchy.dataclassDecoratorOf(own) && !own.scope.variables.has('__init__')))
      cannot("A dataclass's own `__init__` would not call it. Write the `__init__` out.")
    return routed(
      { names: null, reads: false, writes: true, mayBe: (owner) => instances.includes(owner) !== false },
      outline,
    )
  },
})
