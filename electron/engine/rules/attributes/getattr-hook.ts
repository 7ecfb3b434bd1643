// Monty calls neither `__getattr__` nor `__getattribute__`, so reads that may reach one go through a helper.
//
//   print(proxy.colour)      →      print(get_attribute(proxy, 'colour'))
import { typesOf } from '../../python/evident-types'
import { hierarchyOf } from '../../python/hierarchy'
import type { Node } from '../../python/syntax'
import { ignoredMethod } from '../special-methods/ignored'
import { requireNoHiddenReads, routed } from './routing'

export const getattrHook = ignoredMethod({
  methods: {
    __getattr__: 'def __getattr__(self, n): return 1\nC().x',
    __getattribute__: 'def __getattribute__(self, n): return 1\nC().x',
  },
  help: 'A missing attribute raises `AttributeError`, and others are read directly. Use a method that takes the name.',
  title: 'Read attributes through a helper',
  edits(instances, outline) {
    const hierarchy = hierarchyOf(outline)
    const seesAll = hierarchy.defining('__getattribute__').length > 0
    const hasMethod = (name: string) =>
      instances.family.every((own) => hierarchy.memberOf(own, name)?.kind === 'function')
    const isInTheClass = (owner: Node, name: string) =>
      hasMethod(name) ||
      typesOf(owner, outline)?.every(
        (type) => type.kind !== 'instance' || hierarchy.memberOf(type.own, name)?.kind === 'function',
      )
    requireNoHiddenReads(() => true, outline)
    const mayBe = (owner: Node, name: string | undefined) =>
      instances.includes(owner) !== false && (seesAll || name === undefined || !isInTheClass(owner, name))
    return routed({ names: null, reads: true, writes: false, mayBe }, outline)
  },
})
