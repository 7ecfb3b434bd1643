// Special methods that a class may define and Monty never calls.
import { hierarchyOf } from '../../../python/hierarchy'
import type { Outline } from '../../../python/outline'
import { isInHelper } from '../helpers/library'
import type { Hit, Rule } from '../rule'
import { Instances } from './instances'
import { comparing, inPlace, inPlaceOf, type SpecialCalls, testingInequality, testingTruth } from './special-calls'

/** The method, a class body and a statement that show whether it is called, and what happens in its place. */
const IGNORED: [name: string, body: string, test: string, instead: string][] = [
  [
    '__bool__',
    'def __bool__(self): return False',
    'assert not C()',
    'An instance is always true. Test an attribute, or call a method.',
  ],
  [
    '__setattr__',
    'def __setattr__(self, n, v): pass',
    "c = C()\nc.x = 1\nassert not hasattr(c, 'x')",
    'An assignment stores the value directly. Check it in a method.',
  ],
  [
    '__slots__',
    '__slots__ = ()',
    'try:\n    C().x = 1\nexcept AttributeError:\n    pass\nelse:\n    assert False',
    'Any attribute can be set, also a misspelt one.',
  ],
  [
    '__init_subclass__',
    'def __init_subclass__(cls): cls.seen = 1',
    'class D(C): pass\nD.seen',
    'Register subclasses by hand.',
  ],
  [
    '__getattr__',
    'def __getattr__(self, n): return 1',
    'C().x',
    'A missing attribute raises `AttributeError`. Use a method that takes the name.',
  ],
  [
    '__len__',
    'def __len__(self): return 0',
    'len(C())',
    '`len` raises `TypeError`, and an instance is always true. Use a named method.',
  ],
  ['__getitem__', 'def __getitem__(self, k): return 1', 'C()[0]', 'Indexing raises `TypeError`. Use a named method.'],
  [
    '__setitem__',
    'def __setitem__(self, k, v): pass',
    'C()[0] = 1',
    'Item assignment raises `TypeError`. Use a named method.',
  ],
  [
    '__lt__',
    'def __lt__(self, o): return True',
    'C() < C()',
    'Comparing and sorting raise `TypeError`. Sort with `key=`.',
  ],
  [
    '__format__',
    "def __format__(self, spec): return 'x'",
    "assert f'{C()}' == 'x'",
    'An f-string uses `__str__`. Call a named method.',
  ],
  ['__ne__', 'def __ne__(self, o): return False', 'assert not C() != C()', '`!=` is always the opposite of `==`.'],
  [
    '__reversed__',
    'def __reversed__(self): return iter([])',
    'reversed(C())',
    '`reversed` raises `TypeError`. Call a named method.',
  ],
  ['__iadd__', 'def __iadd__(self, o): return self', 'c = C()\nc += 1', '`+=` uses `__add__`, and makes a new object.'],
  ['__isub__', 'def __isub__(self, o): return self', 'c = C()\nc -= 1', '`-=` uses `__sub__`, and makes a new object.'],
  [
    '__get__',
    'def __get__(self, o, t): return 1',
    'class D:\n    x = C()\nassert D().x == 1',
    'Monty has no descriptors: the attribute is the object itself. Use methods.',
  ],
  [
    '__set__',
    'def __set__(self, o, v): pass',
    'class D:\n    x = C()\nd = D()\nd.x = 1\nassert d.x != 1',
    'Monty has no descriptors: an assignment stores the value directly. Use methods.',
  ],
  [
    '__getattribute__',
    'def __getattribute__(self, n): return 1',
    'C().x',
    'Attributes are read directly. Use a method that takes the name.',
  ],
  [
    '__del__',
    'def __del__(self): seen.append(1)',
    'seen = []\nC()\nassert seen',
    'Nothing runs when an object goes. Use `with`, or a `close` method.',
  ],
]

/** For the methods that a rewrite can call by name. */
const CALLS: Record<string, SpecialCalls[]> = {
  __len__: [inPlaceOf('len', '__len__', 'length_of'), testingTruth],
  __bool__: [testingTruth],
  __lt__: [comparing],
  __ne__: [testingInequality],
  __reversed__: [inPlaceOf('reversed', '__reversed__', 'reverse_of')],
  __iadd__: [inPlace('+=', '__iadd__')],
  __isub__: [inPlace('-=', '__isub__')],
}
/** Those that share a rule. */
const KINDRED: Record<string, string[]> = { __lt__: ['__le__', '__gt__', '__ge__'] }
/** Without these, a program that has no mistake in it does the same. */
const SELDOM_MATTER = ['__slots__']

export const SPECIAL_METHOD_RULES: Rule[] = IGNORED.map(([name, body, test, help]) => ({
  id: `ignored-${name.slice(2, -2).replace('_', '-')}`,
  kind: 'differs',
  probe: `class C:\n    ${body}\n${test}`,
  message: `Monty ignores \`${name}\`.`,
  help,
  find: ({ outline }) => hitsFor(name, outline),
}))

function hitsFor(name: string, outline: Outline): Hit[] {
  const names = [name, ...(KINDRED[name] ?? [])]
  if (!names.some((each) => outline.source.includes(each))) return []
  const hierarchy = hierarchyOf(outline)
  // The sorts that use `cmp_to_key` have a rule of their own.
  const classes = hierarchy.classes.filter(({ node }) => !isInHelper(node, outline, 'cmp_to_key'))
  const definitions = classes.flatMap(({ body }) => {
    const members = body.children.map(
      (statement) => (statement.get('definition') ?? statement).get('name') ?? statement.children[0]?.get('left'),
    )
    return members.find((member) => names.includes(member?.text ?? '')) ?? []
  })
  const instances = new Instances(
    definitions.flatMap((node) => hierarchy.around(node) ?? []),
    outline,
  )
  const edits = definitions.length > 0 ? CALLS[name]?.flatMap((callsOf) => callsOf(instances, outline)) : undefined
  const rewrite = edits?.length ? { title: `Call ${name} by name`, edits } : null
  if (edits && !rewrite && instances.areMade) return []
  const isLatent = !rewrite && (!instances.areMade || SELDOM_MATTER.includes(name))
  return definitions
    .filter((node) => rewrite || !isInHelper(node, outline))
    .map((node) => ({ node, rewrite, isLatent, about: { message: `Monty ignores \`${node.text}\`.` } }))
}
