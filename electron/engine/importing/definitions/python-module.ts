// The declarations in a module of real Python tools, without what only the real code needs. The module is never run.
import type { ProfileName } from '@shared/settings'
import { dedent, indent } from '@shared/text'
import { FileError } from '../../files/document'
import type { Losses } from '../../host/schemas/losses'
import { docstring, isPlainName, Names, snakeName } from '../../host/schemas/python-text'
import { originalNamesLine } from '../../host/tools/saved-tools'
import type { ClassDeclaration } from '../../python/classes'
import { type Declaration, readStubChunks } from '../../python/declarations'
import { decoratorName, decoratorsOf, type Parameter } from '../../python/functions'
import { IMPORT_STATEMENTS, readImports } from '../../python/imports'
import { stringOf } from '../../python/literals'
import { type Node, parse, parseExpression } from '../../python/syntax'
import { calleeOf, fieldOption, ModuleTypes, metadataOf } from './module-types'
import { type RegisteredTool, registeredTools } from './registered-tools'

const KEPT_DECORATORS = ['overload', 'property', 'staticmethod', 'classmethod']
/** A framework passes a parameter of such a type, or with such a marker, itself. */
const INJECTED_TYPE =
  /^(\w+\.)*(Optional\[)?(\w+\.)*(Context|RunContext|RunContextWrapper|ToolContext|ToolRuntime|RunnableConfig)\b/
const INJECTED_MARKER = /^(Depends|Shared|Progress|TokenClaim|Current[A-Z]\w*|Injected[A-Z]\w*)$/

export function isPythonModule(text: string): boolean {
  return /^[ \t]*(async +)?def +\w+ *[([]/m.test(text) && !/^\s*[[{]/.test(text)
}

/** @param profile a framework awaits every tool, and knows a model's fields by their aliases */
export function declarationsOfModule(
  source: string,
  losses: Losses,
  profile?: ProfileName,
): { text: string; count: number } {
  const chunks = readStubChunks(source)
  const broken = chunks.find(({ hasError }) => hasError)
  if (broken) throw new FileError('this is not valid Python', broken.line)
  const { root } = parse(source)
  const all = chunks.flatMap(({ declarations }) => declarations)
  const functions = all.filter((each) => each.kind === 'function').filter(({ name }) => !name.startsWith('_'))
  const registered = registeredTools(root)
  const found =
    registered.length > 0 ? registered : functions.map((declaration) => ({ declaration, options: new Map() }))
  if (found.length === 0) throw new FileError('the module has no public function')
  for (const { name } of functions)
    if (!found.some(({ declaration }) => declaration.name === name))
      losses.add('Left out, because it is not registered as a tool', name)
  const tools = found.filter(({ declaration, options }) => {
    const isWithheld = profile === 'pydantic-ai' && options.get('requires_approval')?.text === 'True'
    if (isWithheld) losses.add('Left out, because code cannot call a tool that requires approval', declaration.name)
    return !isWithheld
  })

  const types = new ModuleTypes(all, root.find(...IMPORT_STATEMENTS).flatMap(readImports), losses)
  const writer = new ModuleWriter(types, losses, profile)
  const names = registered.length > 0 ? Names.atTopLevel() : null
  const written = tools.map((tool) => writer.tool(tool, names))
  const definitions = new Map<Declaration, string>()
  // Writing one may name more, and a set's loop gets to those too.
  for (const each of types.used) definitions.set(each, writer.type(each))
  const blocks = [
    [...types.imports].sort().join('\n'),
    ...all.flatMap((each) => definitions.get(each) ?? []),
    ...written,
  ]
  return { text: `${blocks.filter(Boolean).join('\n\n')}\n`, count: tools.length }
}

class ModuleWriter {
  constructor(
    private readonly types: ModuleTypes,
    private readonly losses: Losses,
    private readonly profile: ProfileName | undefined,
  ) {}

  /** @param names hands out the functions' names, where they come from registrations @param owner a method's class */
  tool({ declaration, options }: RegisteredTool, names: Names | null, owner?: ClassDeclaration): string {
    const { types, losses } = this
    const { definition, decorators } = declaration
    const option = (key: string) => {
      const text = stringOf(types.valueOf(options.get(key)))
      if (options.has(key) && text === undefined)
        losses.add('Left out, because it is worked out when the module runs', `the ${key} of ${declaration.name}`)
      return text
    }
    const ownName = option('name') ?? declaration.name
    const name = names?.claim(snakeName(ownName, 'tool')) ?? ownName
    const typeParameters = [...declaration.typeParameters, ...(owner?.typeParameters ?? [])]
    const excluded = options.get('exclude_args')?.children.map(stringOf) ?? []
    const kept = declaration.parameters.flatMap((parameter, at) => {
      const read = this.readParameter(parameter)
      const isReceiver = at === 0 && ['self', 'cls'].includes(parameter.name)
      const isContext = at === 0 && !parameter.annotation && parameter.name === 'ctx'
      const isInjected = read.isInjected || isContext || excluded.includes(parameter.name)
      if (isInjected) losses.add('Left out, because the framework passes it itself', `${name}.${parameter.name}`)
      else if (!parameter.annotation && !isReceiver)
        losses.add('Any, because it has no annotation', `${name}.${parameter.name}`)
      return isInjected || (isReceiver && !owner) ? [] : [{ ...parameter, ...read }]
    })
    // One with no default may follow one that has a default only as a keyword.
    const isOutOfOrder = kept.some(
      ({ fallback, kind }, at) =>
        kind === 'either' && fallback === null && kept.slice(0, at).some((earlier) => earlier.fallback !== null),
    )
    const own = kept.map((each) =>
      isOutOfOrder && each.kind === 'either' ? { ...each, kind: 'keyword' as const } : each,
    )
    const formatted = own.flatMap(({ kind, key, type, fallback, defaultCall }, at) => {
      const startsKeywords = kind === 'keyword' && !['keyword', 'args'].includes(own[at - 1]?.kind ?? '')
      const endsPositional = kind === 'positional' && own[at + 1]?.kind !== 'positional'
      const annotation = type ? `: ${types.write(type, typeParameters, defaultCall)}` : ''
      const text = `${kind === 'args' ? '*' : kind === 'kwargs' ? '**' : ''}${parameterName(key)}${annotation}${fallback ? `${type ? ' = ' : '='}${fallback}` : ''}`
      return [...(startsKeywords ? ['*'] : []), text, ...(endsPositional ? ['/'] : [])]
    })

    const returns = types.parsed(definition.get('return_type')?.text ?? null)
    if (!returns) losses.add('Any, because it has no annotation', `the result of ${name}`)
    const isFrameworks = !owner && (this.profile === 'pydantic-ai' || this.profile === 'fastmcp')
    const isAsync = isFrameworks ? options.get('sequential')?.text !== 'True' : definition.isAsync
    const head = decorators.filter((each) => KEPT_DECORATORS.includes(each) && (owner || each === 'overload'))
    if (head.includes('overload')) types.imports.add('from typing import overload')
    const header = `${head.map((each) => `@${each}\n`).join('')}${isAsync ? 'async ' : ''}def ${name}${definition.get('type_parameters')?.text ?? ''}(${formatted.join(', ')})${returns ? ` -> ${types.write(returns, typeParameters)}` : ''}:`

    const keys = own.flatMap(({ key }): [string, string][] =>
      parameterName(key) === key ? [] : [[parameterName(key), key]],
    )
    const notes = own.flatMap(({ key, description }) =>
      description ? `    ${parameterName(key)}: ${description.replace(/\s+/g, ' ').trim()}` : [],
    )
    const description = option('description')
    const added = [
      notes.length > 0 && `Args:\n${notes.join('\n')}`,
      (name !== ownName || keys.length > 0) && originalNamesLine(ownName, keys),
    ].filter(Boolean)
    const about =
      description === undefined && added.length === 0
        ? docstringOf(definition)
        : [docstring([cleaned(description ?? declaration.docstring ?? ''), ...added].filter(Boolean).join('\n\n'))]
    return about.length > 0 ? `${header}\n${indent([...about, '...'].join('\n'))}` : `${header} ...`
  }

  type(declaration: Declaration): string {
    if (declaration.kind === 'class') return this.class(declaration)
    const { types } = this
    const name = 'name' in declaration ? declaration.name : ''
    const value = 'value' in declaration && declaration.value ? parseExpression(declaration.value) : undefined
    if (!value) types.imports.add('from typing import TypeVar')
    const own = declaration.kind === 'alias' ? declaration.typeParameters : []
    if (own.length > 0 && value) return `type ${name}[${own.join(', ')}] = ${types.write(value, own)}`
    return `${name} = ${value ? types.write(value) : `TypeVar('${name}')`}`
  }

  private readParameter({ name, annotation, default: given }: Parameter) {
    const { types } = this
    const [type, node] = [types.parsed(annotation), given === null ? undefined : parseExpression(given)]
    const metadata = metadataOf(types.valueOf(type), node)
    const text = (key: string) => stringOf(types.valueOf(fieldOption(metadata, key)))
    return {
      type,
      key: text('validation_alias') ?? text('alias') ?? name,
      description: text('description') ?? metadata.map(stringOf).find(Boolean),
      fallback: types.defaultOf(node, metadata),
      defaultCall: metadataOf(undefined, node),
      isInjected:
        INJECTED_TYPE.test(types.valueOf(type)?.text ?? '') ||
        metadata.some((each) => INJECTED_MARKER.test(calleeOf(each))),
    }
  }

  /** A model is declared as a dataclass, which is how a host hands one over. */
  private class(declaration: ClassDeclaration): string {
    const { types, losses } = this
    const { name, bases, isDataclass, fields, methods, node, typeParameters } = declaration
    const definition = node.get('definition') ?? node
    if (definition.type !== 'class_definition') {
      types.imports.add(`from typing import ${bases[0]}`)
      const pairs = fields.map((field) => [`'${field.name}'`, this.fieldType(field.annotation, [], [])])
      const listed =
        bases[0] === 'TypedDict'
          ? `{${pairs.map((pair) => pair.join(': ')).join(', ')}}`
          : `[${pairs.map((pair) => `(${pair.join(', ')})`).join(', ')}]`
      return `${name} = ${bases[0]}('${name}', ${listed}${declaration.options.total ? `, total=${declaration.options.total}` : ''})`
    }
    const heading = (definition.get('superclasses')?.children ?? []).flatMap((base) => {
      if (base.type === 'keyword_argument') return base.get('name')?.text === 'total' ? base.text : []
      if (types.known((base.get('value') ?? base).text)) return types.write(base, typeParameters)
      if (!/BaseModel$/.test(base.text))
        losses.add(
          'Left out, with its fields, because it is not defined in this file',
          `the base ${base.text} of ${name}`,
        )
      return []
    })
    const isEnum = bases.some((base) => /(Enum|Flag)$/.test(base))
    const isModel =
      bases.some((base) => base.endsWith('BaseModel')) ||
      (bases.length > 0 &&
        !/Enum|Flag|TypedDict|NamedTuple|Protocol|Error|Exception/.test(bases.join()) &&
        fields.length > 0)
    const lines = [
      ...docstringOf(definition),
      ...fields.flatMap(({ name: field, annotation, value }) => {
        if (isEnum)
          return `${field} = ${/auto\(\)$/.test(value?.text ?? '') && types.known(value?.get('function')?.text ?? '') ? value?.text : (types.defaultOf(value, []) ?? '...')}`
        if (field.startsWith('_') || annotation === null || field === 'model_config') return []
        const metadata = metadataOf(types.parsed(annotation), value)
        const alias = stringOf(fieldOption(metadata, 'alias'))
        const usesAlias =
          alias !== undefined && isPlainName(alias) && (this.profile === 'pydantic-ai' || this.profile === 'fastmcp')
        if (alias !== undefined && !usesAlias) losses.add("Left out: a field's alias", `${name}.${field} as ${alias}`)
        const fallback = types.defaultOf(value, metadata)
        return `${usesAlias ? alias : field}: ${this.fieldType(annotation, typeParameters, metadataOf(undefined, value))}${fallback ? ` = ${fallback}` : ''}`
      }),
      ...methods
        .filter(
          (method) =>
            !method.name.startsWith('_') && !method.decorators.some((each) => /validator|serializer/.test(each)),
        )
        .map((method) => this.tool({ declaration: method, options: new Map() }, null, declaration)),
    ]
    if (/alias_generator/.test(definition.text)) losses.add("Left out: a field's alias", `each of ${name}`)
    for (const method of methods)
      if (method.decorators.some((each) => /validator|serializer/.test(each)))
        losses.add('Left out, because it is code', `${name}.${method.name}`)
    const own =
      decoratorsOf(node)
        .find((each) => decoratorName(each) === 'dataclass')
        ?.children[0]?.get('arguments')?.children ?? []
    const options =
      isModel && !isDataclass
        ? ['kw_only=True']
        : own.map(({ text }) => text).filter((text) => /=(True|False)$/.test(text))
    if (isModel || isDataclass) types.imports.add('from dataclasses import dataclass')
    const decorator = isModel || isDataclass ? `@dataclass${options.length > 0 ? `(${options.join(', ')})` : ''}\n` : ''
    return `${decorator}class ${name}${definition.get('type_parameters')?.text ?? ''}${heading.length > 0 ? `(${heading.join(', ')})` : ''}:\n${indent(lines.join('\n') || 'pass')}`
  }

  private fieldType(annotation: string | null, own: string[], metadata: Node[]): string {
    const type = this.types.parsed(annotation)
    return type ? this.types.write(type, own, metadata) : this.types.any('it cannot be read', annotation ?? '')
  }
}

function parameterName(key: string): string {
  return key.startsWith('_') && /^\w+$/.test(key) ? key : snakeName(key, 'argument')
}

function cleaned(text: string): string {
  const [first = '', ...rest] = text.split('\n')
  return `${first}\n${dedent(rest.join('\n'))}`.trim()
}

function docstringOf(definition: Node): string[] {
  const [first] = definition.get('body')?.children ?? []
  return first?.type === 'expression_statement' && stringOf(first.children[0]) !== undefined
    ? [first.text.replaceAll(`\n${first.margin}`, '\n')]
    : []
}
