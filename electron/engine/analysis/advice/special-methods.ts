// Special methods that a class may define and Monty never calls.
import type { Rule } from './rule'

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
]

export const SPECIAL_METHOD_RULES: Rule[] = IGNORED.map(([name, body, test, help]) => ({
  id: `ignored-${name.slice(2, -2).replace('_', '-')}`,
  kind: 'differs',
  probe: `class C:\n    ${body}\n${test}`,
  message: `Monty ignores \`${name}\`.`,
  help,
  find: ({ outline }) =>
    outline.source.includes(name)
      ? outline
          .of('function_definition', 'assignment')
          .filter((node) => node.ancestor('class_definition', 'function_definition')?.type === 'class_definition')
          .flatMap((node) => node.get('name') ?? node.get('left') ?? [])
          .filter(({ text }) => text === name)
          .map((node) => ({ node }))
      : [],
}))
