// A class as pieces of code: an empty shell, then its attributes and methods one by one.
import { reprString } from '../../monty/repr'
import { type Field, keywordsOf } from '../../python/classes'
import { type Catalog, qualifiedName } from '../declarations/catalog'
import {
  builtinBase,
  type ClassInfo,
  classInfo,
  type DeclaredClass,
  fieldsOf,
  initParameters,
  methodsNamed,
  OWN_KIND_PARENTS,
} from '../declarations/class-info'
import type { PieceDraft } from './piece'
import { methodPieces } from './program-methods'

export function classPieces(catalog: Catalog, declared: DeclaredClass): PieceDraft[] {
  const info = classInfo(catalog, declared)
  const { name, bases } = declared.declaration
  if (info.style === 'typeddict') return [{ name, role: 'code', code: `${name} = dict` }]
  if (info.style === 'namedtuple') return [{ name, role: 'value', code: namedTupleCode(info) }]

  const inherited = bases
    .map((base) => base.replace(/\[[\s\S]*/, ''))
    .filter(
      (base) => typeof catalog.resolve(declared.scope, base) !== 'string' || Object.hasOwn(OWN_KIND_PARENTS, base),
    )
  if (info.style === 'exception' && inherited.length === 0) inherited.push('__StubError__')
  const member = (attribute: string, code: string): PieceDraft => ({ name: `${name}.${attribute}`, role: 'code', code })
  const assign = (attribute: string, value: string) => member(attribute, `${name}.${attribute} = ${value}`)

  const pieces: PieceDraft[] = [{ name, role: 'value', code: `class ${name}(${inherited.join(', ')}): pass` }]
  if (info.style === 'exception') pieces.push(assign('__builtin__', builtinBase(info)))
  for (const [index, field] of declared.declaration.fields.entries()) {
    const automatic = info.outsideBases.includes('StrEnum') ? reprString(field.name.toLowerCase()) : `${index + 1}`
    const value = info.style === 'enum' && field.value?.text.endsWith('auto()') ? automatic : defaultOf(field)
    if (value && !isFactory(field)) pieces.push(assign(field.name, value))
  }
  const ownsInit = declared.declaration.methods.some((method) => method.name === '__init__')
  if (info.style === 'dataclass' && !ownsInit) pieces.push(member('__init__', dataclassCode(info)))
  if (info.style === 'plain' && methodsNamed(info, '__init__').length === 0) {
    pieces.push(assign('__init__', `__fake_init__(${reprString(qualifiedName(declared))})`))
  }
  const takes = initParameters(info)?.map((parameter) => reprString(parameter.name))
  pieces.push({ ...assign('__init_takes__', takes ? `[${takes}]` : 'None'), mayFail: true })
  return [...pieces, ...methodPieces(catalog, info, inherited[0] ?? null)]
}

function namedTupleCode(info: ClassInfo): string {
  const { name } = info.declared.declaration
  const fields = fieldsOf(info).map(({ field }) => field)
  const defaults = fields.flatMap((field) => (field.value ? [defaultOf(field) ?? 'None'] : []))
  return `${name} = __namedtuple__('${name}', [${fields.map((field) => reprString(field.name))}], defaults=[${defaults}])`
}

export interface InitField {
  field: Field
  keywordOnly: boolean
  isParameter: boolean
  hasDefault: boolean
}

/** A dataclass's fields as its `__init__` takes them. */
export function initFields(info: ClassInfo): InitField[] {
  return fieldsOf(info).map(({ field, owner: { declaration } }) => {
    const options = fieldOptions(field)
    const earlier = declaration.fields.slice(0, declaration.fields.indexOf(field))
    const byClass =
      declaration.options.kw_only === 'True' || earlier.some(({ annotation }) => annotation?.endsWith('KW_ONLY'))
    return {
      field,
      keywordOnly: options?.kw_only ? options.kw_only === 'True' : byClass || info.outsideBases.includes('BaseModel'),
      isParameter: options?.init !== 'False',
      hasDefault: options ? defaultOf(field) !== null : field.value !== null,
    }
  })
}

/** Monty's own `@dataclass` drops inherited fields and has no `kw_only`. */
function dataclassCode(info: ClassInfo): string {
  const { name } = info.declared.declaration
  const fields = initFields(info)
  const format = (keywordOnly: boolean) =>
    fields
      .filter((each) => each.isParameter && each.keywordOnly === keywordOnly)
      .map(({ field, hasDefault }) => (hasDefault ? `${field.name}=...` : field.name))
  const keywords = format(true)
  const assignments = fields.flatMap(({ field, isParameter, hasDefault }) => {
    const fallback = defaultOf(field) ?? 'None'
    if (!isParameter) return hasDefault ? [`__self__.${field.name} = ${fallback}`] : []
    return [`__self__.${field.name} = ${hasDefault ? `(${fallback}) if ${field.name} is ... else ` : ''}${field.name}`]
  })
  const namesWith = (option: string) =>
    fields.flatMap(({ field }) => (fieldOptions(field)?.[option] === 'False' ? [] : reprString(field.name)))
  const ending = methodsNamed(info, '__post_init__').some(({ declaration }) => declaration.hasBody)
  return [
    `def __init__(${['__self__', ...format(false), ...(keywords.length > 0 ? ['*', ...keywords] : [])].join(', ')}):`,
    ...[...assignments, ending ? '__self__.__post_init__()' : 'pass'].map((line) => `    ${line}`),
    `${name}.__init__ = __init__`,
    `__dataclass__(${name}, [${namesWith('compare')}], [${namesWith('repr')}])`,
  ].join('\n')
}

function fieldOptions({ value }: Field): Record<string, string> | null {
  const isFieldCall = /^(\w+\.)?[fF]ield$/.test(value?.get('function')?.text ?? '')
  return isFieldCall ? keywordsOf(value?.get('arguments')?.children ?? []) : null
}

function isFactory(field: Field): boolean {
  return fieldOptions(field)?.default_factory !== undefined
}

function defaultOf(field: Field): string | null {
  const options = fieldOptions(field)
  if (options) return options.default_factory ? `(${options.default_factory})()` : (options.default ?? null)
  return field.value && field.value.type !== 'ellipsis' ? `(${field.value.text})` : null
}
