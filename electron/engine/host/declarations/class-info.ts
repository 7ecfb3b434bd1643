// What kind of class a stub declares, and the members that it has with inheritance.
import { parseAnnotation } from '../../python/annotations'
import type { ClassDeclaration, Field } from '../../python/classes'
import { type FunctionDeclaration, isRequired, type Parameter } from '../../python/functions'
import { type Catalog, type Declared, isKind, isOverload } from './catalog'

export type DeclaredClass = Declared<ClassDeclaration>
type ClassStyle = 'typeddict' | 'namedtuple' | 'enum' | 'exception' | 'protocol' | 'dataclass' | 'plain'

/** The exceptions that can cross the wire under their builtin name. */
export const BUILTIN_EXCEPTIONS = new Set(
  `Exception BaseException SystemExit KeyboardInterrupt ArithmeticError OverflowError ZeroDivisionError LookupError
  IndexError KeyError RuntimeError NotImplementedError RecursionError AttributeError NameError UnboundLocalError
  ValueError ImportError ModuleNotFoundError OSError FileNotFoundError FileExistsError IsADirectoryError
  NotADirectoryError PermissionError TimeoutError AssertionError MemoryError StopIteration SyntaxError
  TypeError`.split(/\s+/),
)

/** A snippet gets each as `Exception`, but a framework's reply to the model depends on which it was. */
export const FRAMEWORK_EXCEPTIONS = ['ModelRetry', 'ToolFailed', 'ToolError', 'OutputRejected']

/** Builtin exceptions that Monty lacks reach it as their nearest base, as they do from a real host. */
export const MISSING_EXCEPTIONS: Record<string, string> = {
  ConnectionError: 'OSError',
  ConnectionRefusedError: 'OSError',
  ConnectionResetError: 'OSError',
  BrokenPipeError: 'OSError',
  IOError: 'OSError',
  EOFError: 'Exception',
  UnicodeError: 'ValueError',
  ...Object.fromEntries(FRAMEWORK_EXCEPTIONS.map((name) => [name, 'Exception'])),
}

/** Those of them that a body can catch without catching all of their base, each with its parent among them. */
export const OWN_KIND_PARENTS: Record<string, string | null> = {
  ConnectionError: null,
  ConnectionRefusedError: 'ConnectionError',
  ConnectionResetError: 'ConnectionError',
  BrokenPipeError: 'ConnectionError',
  EOFError: null,
  ...Object.fromEntries(FRAMEWORK_EXCEPTIONS.map((name) => [name, null])),
}

export interface ClassInfo {
  declared: DeclaredClass
  style: ClassStyle
  /** This class, then its bases in the stubs, nearest first. */
  lineage: DeclaredClass[]
  /** The last component of each base from outside the stubs. */
  outsideBases: string[]
}

const infos = new WeakMap<DeclaredClass, ClassInfo>()

export function classInfo(catalog: Catalog, declared: DeclaredClass): ClassInfo {
  const known = infos.get(declared)
  if (known) return known
  const lineage = [declared]
  const outsideBases: string[] = []
  for (const { declaration, scope } of lineage) {
    for (const base of declaration.bases.map(parseAnnotation)) {
      const found = base.kind === 'name' ? catalog.resolve(scope, base.name) : ''
      const last = typeof found === 'string' ? undefined : found.at(-1)
      if (typeof found === 'string') outsideBases.push(found.slice(found.lastIndexOf('.') + 1))
      else if (isKind(last, 'class') && !lineage.includes(last)) lineage.push(last)
    }
  }
  const info = { declared, lineage, outsideBases, style: styleOf(lineage, outsideBases) }
  infos.set(declared, info)
  return info
}

function styleOf(lineage: DeclaredClass[], outsideBases: string[]): ClassStyle {
  if (outsideBases.includes('TypedDict')) return 'typeddict'
  if (outsideBases.includes('NamedTuple')) return 'namedtuple'
  if (outsideBases.some((base) => /(Enum|Flag)$/.test(base))) return 'enum'
  if (outsideBases.some((base) => BUILTIN_EXCEPTIONS.has(base) || /(Error|Exception|Warning)$/.test(base)))
    return 'exception'
  if (lineage[0]?.declaration.bases.some((base) => /\bProtocol\b/.test(base))) return 'protocol'
  const isModel = lineage.some(({ declaration }) => declaration.isDataclass) || outsideBases.includes('BaseModel')
  return isModel ? 'dataclass' : 'plain'
}

export function builtinBase({ outsideBases }: ClassInfo): string {
  const bases = outsideBases.map((base) => MISSING_EXCEPTIONS[base] ?? base)
  return bases.find((base) => BUILTIN_EXCEPTIONS.has(base)) ?? 'Exception'
}

/** The annotated attributes of an instance, inherited ones first. */
export function fieldsOf({ lineage }: ClassInfo): { field: Field; owner: DeclaredClass }[] {
  const fields = new Map<string, { field: Field; owner: DeclaredClass }>()
  for (const owner of lineage.toReversed()) {
    for (const field of owner.declaration.fields) {
      if (field.annotation && !/^(\w+\.)?ClassVar\b/.test(field.annotation)) fields.set(field.name, { field, owner })
    }
  }
  return [...fields.values()].filter(({ field }) => !field.annotation?.endsWith('KW_ONLY'))
}

/** A method's overloads and implementation, from the nearest class that has it. */
export function methodsNamed(
  { lineage }: ClassInfo,
  name: string,
): (Declared<FunctionDeclaration> & { owner: string })[] {
  for (const { declaration: owner, scope, chunk } of lineage) {
    const methods = owner.methods.filter((method) => method.name === name && !isAccessor(method))
    const inForce = methods.filter((method, at) => isOverload(method) || at === methods.length - 1)
    if (inForce.length > 0) return inForce.map((declaration) => ({ declaration, scope, chunk, owner: owner.name }))
  }
  return []
}

/** What a generated instance's `__init__` must be given; null if there is none to run. */
export function initParameters(info: ClassInfo): (Parameter & Pick<DeclaredClass, 'scope'>)[] | null {
  const init = methodsNamed(info, '__init__').at(-1)
  if (!init?.declaration.hasBody) return null
  const required = init.declaration.parameters.slice(1).filter(isRequired)
  return required.map((parameter) => ({ ...parameter, scope: init.scope }))
}

export function isProperty({ decorators }: FunctionDeclaration): boolean {
  return decorators.includes('property') || decorators.includes('cached_property')
}

export function isAccessor({ decorators }: FunctionDeclaration): boolean {
  return decorators.includes('setter') || decorators.includes('deleter')
}
