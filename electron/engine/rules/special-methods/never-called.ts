// The special names that Monty ignores and that no rewrite can stand in for, so there is only a warning. Older versions
// of Monty also ignore those that the probes here pass on the current one.
import { readHandler } from '../../python/outline'
import { isUsers } from '../helpers/section'
import { ignoredMethod } from './ignored'

export const neverCalled = [
  ignoredMethod({
    methods: {
      __slots__: '__slots__ = ()\ntry:\n    C().x = 1\nexcept AttributeError:\n    pass\nelse:\n    assert False',
    },
    help: 'Any attribute can be set, also a misspelt one.',
    // A program that has no mistake in it does the same, unless it sets one to see it refused.
    matters: (outline) =>
      outline
        .of('except_clause')
        .some(
          (clause) =>
            isUsers(clause, outline) &&
            readHandler(clause).classes.some((each) => outline.dotted(each) === 'AttributeError'),
        ),
  }),
  ignoredMethod({
    methods: { __del__: 'def __del__(self): seen.append(1)\nseen = []\nC()\nassert seen' },
    help: 'Nothing runs when an object goes. Use `with`, or a `close` method.',
  }),
  ignoredMethod({
    methods: { __init_subclass__: 'def __init_subclass__(cls): cls.seen = 1\nclass D(C): pass\nD.seen' },
    help: 'Register subclasses by hand.',
  }),
  ignoredMethod({
    methods: { __getitem__: 'def __getitem__(self, k): return 1\nC()[0]' },
    help: 'Indexing raises `TypeError`. Use a named method.',
  }),
  ignoredMethod({
    methods: { __setitem__: 'def __setitem__(self, k, v): pass\nC()[0] = 1' },
    help: 'Item assignment raises `TypeError`. Use a named method.',
  }),
]
