// The declarations in a module of real Python tools, without what only the real code needs. The module is never run.
import { indent } from '@shared/text'
import { FileError } from '../../files/document'
import type { ClassDeclaration } from '../../python/classes'
import { type Declaration, readStubChunks } from '../../python/declarations'
import { decoratorName, decoratorsOf, type FunctionDeclaration, type Parameter } from '../../python/functions'
import { formatImport, topLevelName } from '../../python/imports'
import { literalOf } from '../../python/literals'
import { wordsOf } from '../../python/statements'
import { type Node, parseExpression } from '../../python/syntax'

/** Types from any other module are not known to the checker. */
const TYPE_MODULES = 'typing typing_extensions collections datetime decimal pathlib uuid enum dataclasses'.split(' ')
const KEPT_DECORATORS = ['overload', 'property', 'staticmethod', 'classmethod']
/** A framework passes this itself. */
const CONTEXT = /^['"]?(\w+\.)*(Run)?Context\b/

export function isPythonModule(text: string): boolean {
  return /^(async +)?def +\w+ *[([]/m.test(text) && !/^\s*[[{]/.test(text)
}

export function declarationsOfModule(source: string): { text: string; count: number } {
  const chunks = readStubChunks(source)
  const broken = chunks.find(({ hasError }) => hasError)
  if (broken) throw new FileError('this is not valid Python', broken.line)
  const all = chunks.flatMap(({ declarations }) => declarations)
  const functions = all.filter((each) => each.kind === 'function').filter(({ name }) => !name.startsWith('_'))
  const registered = functions.filter(({ decorators }) => decorators.some((name) => /^tool(_plain)?$/.test(name)))
  const tools = registered.length > 0 ? registered : functions
  if (tools.length === 0) throw new FileError('the module has no public function')

  const written = new Map<Declaration, string>(tools.map((tool) => [tool, writeFunction(tool)]))
  const used = new Set<string>()
  for (const text of written.values()) {
    for (const word of wordsOf(
      text
        .replace(/"""[\s\S]*?"""|'''[\s\S]*?'''|Literal\[.*?\]/g, (part) => (part.startsWith('L') ? 'Literal' : ''))
        .replace(/(?<=[(,] ?\**|^ +)\w+(?=:)/gm, ''),
    ))
      used.add(word)
    for (const other of all) {
      const type = 'name' in other && used.has(other.name) && !written.has(other) && writeType(other)
      if (type) written.set(other, type)
    }
  }
  const imports = all.flatMap((each) => (each.kind === 'import' ? each.imports : []))
  const boundBy = ({ alias, member, module }: (typeof imports)[number]) => alias ?? member ?? topLevelName(module)
  const needed = imports.filter((each) => used.has(boundBy(each)))
  const foreign = needed.filter(({ module }) => !TYPE_MODULES.includes(topLevelName(module))).map(boundBy)
  const head = new Set([
    ...needed
      .filter((each) => !foreign.includes(boundBy(each)))
      .map((each) => formatImport(each).replace('typing_extensions', 'typing')),
    ...(used.has('dataclass') ? ['from dataclasses import dataclass'] : []),
    ...(foreign.length > 0 ? ['from typing import Any'] : []),
  ])
  const foreignName = `(${foreign.join('|')})(\\.\\w+)*`
  // A name before a colon is a parameter's or a field's, unless it ends the result's type.
  const foreignType = new RegExp(`(?<=-> |\\| )${foreignName}\\b|(?<=[:\\[,] ?)${foreignName}(?![\\w:.])`, 'g')
  const blocks = all
    .flatMap((each) => written.get(each) ?? [])
    .map((text) => (foreign.length > 0 ? text.replace(foreignType, 'Any') : text))
  return { text: `${[[...head].join('\n'), ...blocks].filter(Boolean).join('\n\n')}\n`, count: tools.length }
}

function writeType(declaration: Declaration): string | null {
  if (declaration.kind === 'class') return writeClass(declaration)
  const isAlias = declaration.kind === 'alias' || (declaration.kind === 'variable' && declaration.mayBeAlias)
  return isAlias ? withoutMetadata(declaration.node) : null
}

/** A model is declared as a dataclass, which is how a host hands one over. */
function writeClass({ name, bases, isDataclass, fields, methods, node }: ClassDeclaration): string {
  const definition = node.get('definition') ?? node
  if (definition.type !== 'class_definition') return node.text
  const kept = (definition.get('superclasses')?.children ?? []).filter((base) => !/BaseModel$/.test(base.text))
  const isModel =
    bases.some((base) => base.endsWith('BaseModel')) ||
    (bases.length > 0 &&
      !/Enum|Flag|TypedDict|NamedTuple|Protocol|Error|Exception/.test(bases.join()) &&
      fields.length > 0)
  const isEnum = bases.some((base) => /(Enum|Flag)$/.test(base))
  const lines = [
    ...docstringOf(definition),
    ...fields.flatMap(({ name: field, annotation, value }) => {
      if (isEnum) return `${field} = ${value?.text}`
      if (field.startsWith('_') || annotation === null) return []
      const fallback = value && defaultOf(value)
      return `${field}: ${annotationOf(annotation)}${fallback ? ` = ${fallback}` : ''}`
    }),
    ...methods
      .filter(
        (method) =>
          !method.name.startsWith('_') && !method.decorators.some((each) => /validator|serializer/.test(each)),
      )
      .map(writeFunction),
  ]
  const decorator = isModel
    ? '@dataclass(kw_only=True)\n'
    : isDataclass
      ? `${decoratorsOf(node).find((each) => decoratorName(each) === 'dataclass')?.text}\n`
      : ''
  return `${decorator}class ${name}${kept.length > 0 ? `(${kept.map(({ text }) => text).join(', ')})` : ''}:\n${indent(lines.join('\n') || 'pass')}`
}

function writeFunction({ name, parameters, definition, decorators }: FunctionDeclaration): string {
  const own = parameters.filter(({ annotation }) => !CONTEXT.test(annotation ?? ''))
  const formatted = own.flatMap((parameter, at) => {
    const { kind } = parameter
    const startsKeywords = kind === 'keyword' && !['keyword', 'args'].includes(own[at - 1]?.kind ?? '')
    const endsPositional = kind === 'positional' && own[at + 1]?.kind !== 'positional'
    return [...(startsKeywords ? ['*'] : []), writeParameter(parameter), ...(endsPositional ? ['/'] : [])]
  })
  const returns = definition.get('return_type')
  const head = decorators.filter((each) => KEPT_DECORATORS.includes(each)).map((each) => `@${each}\n`)
  const header = `${head.join('')}${definition.isAsync ? 'async ' : ''}def ${name}${definition.get('type_parameters')?.text ?? ''}(${formatted.join(', ')})${returns ? ` -> ${annotationOf(returns.text)}` : ''}:`
  const about = docstringOf(definition)
  return about.length > 0 ? `${header}\n${indent([...about, '...'].join('\n'))}` : `${header} ...`
}

function writeParameter({ name, kind, annotation, default: given }: Parameter): string {
  const node = given === null ? undefined : parseExpression(given)
  const fallback = node && defaultOf(node)
  const stars = kind === 'args' ? '*' : kind === 'kwargs' ? '**' : ''
  return `${stars}${name}${annotation ? `: ${annotationOf(annotation)}` : ''}${fallback ? `${annotation ? ' = ' : '='}${fallback}` : ''}`
}

/** null for pydantic's `Field(…)` with no default in it. */
function defaultOf(node: Node): string | null {
  if (!/^(\w+\.)?[Ff]ield\(/.test(node.text)) return literalOf(node) === undefined ? '...' : node.text
  const given = node.get('arguments')?.children ?? []
  const named = given.find((each) => /^default(_factory)?$/.test(each.get('name')?.text ?? ''))?.get('value')
  const value = named ?? given.find(({ type }) => type !== 'keyword_argument' && type !== 'ellipsis')
  return value ? defaultOf(value) : null
}

function annotationOf(text: string): string {
  const node = parseExpression(text)
  return node ? withoutMetadata(node).replace(/\s*\n\s*/g, ' ') : text
}

/** `Annotated[int, Field(gt=0)]` gives `int`. */
function withoutMetadata(node: Node): string {
  const annotated = node.find('subscript').find((each) => /Annotated$/.test(each.get('value')?.text ?? ''))
  const type = annotated?.all('subscript')[0]
  if (!annotated || !type) return node.text
  const [before, after] = [node.source.slice(node.start, annotated.start), node.source.slice(annotated.end, node.end)]
  const rest = before + type.text + after
  return parseExpression(rest) ? annotationOf(rest) : rest
}

function docstringOf(definition: Node): string[] {
  const [first] = definition.get('body')?.children ?? []
  return first?.children[0]?.type === 'string' ? [first.text.replaceAll(`\n${first.margin}`, '\n')] : []
}
