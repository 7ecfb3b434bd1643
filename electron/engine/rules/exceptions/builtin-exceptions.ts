// Python's builtin exception classes that Monty has, and how they descend from each other.
import type { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'

const CHILDREN: Record<string, string> = {
  BaseException: 'Exception SystemExit KeyboardInterrupt',
  Exception: `ArithmeticError AssertionError AttributeError ImportError LookupError MemoryError NameError OSError
    RuntimeError StopIteration SyntaxError TypeError ValueError`,
  ArithmeticError: 'OverflowError ZeroDivisionError',
  ImportError: 'ModuleNotFoundError',
  LookupError: 'IndexError KeyError',
  NameError: 'UnboundLocalError',
  OSError: 'FileExistsError FileNotFoundError IsADirectoryError NotADirectoryError PermissionError TimeoutError',
  RuntimeError: 'NotImplementedError RecursionError',
}
const PARENTS = new Map(
  Object.entries(CHILDREN).flatMap(([parent, names]) => names.split(/\s+/).map((name) => [name, parent] as const)),
)

export const BUILTIN_EXCEPTIONS = ['BaseException', ...PARENTS.keys()]

export function isBuiltinException(node: Node | undefined, outline: Outline): boolean {
  return BUILTIN_EXCEPTIONS.includes(outline.dotted(node) ?? '')
}

export function withAncestors(names: string[]): Set<string> {
  const all = new Set(names)
  for (const name of all) all.add(PARENTS.get(name) ?? name)
  return all
}
