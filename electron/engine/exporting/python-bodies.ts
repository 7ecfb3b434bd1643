// The stubs as Python that CPython can run: each `...` becomes the values that the playground generated.
import { behaviourOf, isScripted } from '@shared/settings'
import { qualify } from '@shared/stubs'
import { indent } from '@shared/text'
import { type Declared, isKind, isOverload, type Member, type Scope } from '../host/declarations/catalog'
import { constantSignature, methodTarget, type Target, targetOf } from '../host/declarations/targets'
import { forKinds, repr, reprString, type SourceRules, toPythonSource } from '../monty/repr'
import { dict, isCompound, TEMPORAL_KINDS, type Value } from '../monty/values'
import { applyEdits, type Edit, insert, replace } from '../python/edits'
import type { FunctionDeclaration } from '../python/functions'
import type { Node } from '../python/syntax'
import { type ExportRun, sampleResult } from './export-run'

/** With names that the stubs cannot have shadowed. */
const IN_A_HOST: SourceRules = {
  ...forKinds(TEMPORAL_KINDS, (part) => repr(part, Infinity).replace(/(^|=)datetime\./g, '$1_datetime.')),
  path: ({ text }) => `_pathlib.Path(${reprString(text)})`,
  decimal: ({ text }) => `_decimal.Decimal(${reprString(text)})`,
  instance: ({ type: { id, name }, attrs }, write) =>
    `_instance(${reprString(id.endsWith(name) ? id : name)}, ${write(dict(attrs))})`,
}

export function runnableStubs(scope: Scope, exportRun: ExportRun): string {
  const texts = scope.chunks.map((chunk) => {
    if (chunk.hasError) return chunk.text.replace(/^(?=.)/gm, '# ')
    const edits = chunk.declarations.flatMap((declaration) => {
      if (declaration.kind === 'import')
        return declaration.imports[0]?.module === '__future__' ? [replace(declaration.node, '')] : []
      return declaration.kind === 'statement' ? [] : editsFor({ declaration, scope, chunk }, exportRun)
    })
    return applyEdits(chunk.text, [...edits, ...chunk.declarations.flatMap(({ node }) => forOlderPythons(node))])
  })
  return texts.join('').trim()
}

/** The official client supports Python 3.11, which has no syntax for type parameters. Nothing needs them at run time. */
function forOlderPythons(statement: Node): Edit[] {
  if (statement.type === 'type_alias_statement') {
    const [name, value] = statement.children
    return [replace(statement, `${name?.text.replace(/\[.*/s, '')} = ${reprString(value?.text ?? '')}`)]
  }
  return [...statement.walk()].flatMap((node) => (node.field === 'type_parameters' ? replace(node, '') : []))
}

function editsFor(member: Member, exportRun: ExportRun): Edit[] {
  const { catalog } = exportRun
  const { scope, declaration } = member
  const members = catalog.members(scope.module, declaration.name)
  if (members.at(-1)?.declaration !== declaration) return []
  if (isKind(member, 'function')) return bodyEdits(member.declaration, targetOf(catalog, members), exportRun)
  if (isKind(member, 'class')) return methodEdits(member, exportRun)
  const signature = constantSignature(catalog, member)
  if (!signature || !isKind(member, 'variable') || member.declaration.value !== null) return []
  const [value = null] = sampleResult(catalog, qualify(scope.module, declaration.name), [signature])
  return [
    replace(
      declaration.node,
      `${declaration.name}: ${member.declaration.annotation ?? 'object'} = ${toPythonSource(value, IN_A_HOST)}`,
    ),
  ]
}

function methodEdits(owner: Declared<Extract<Member['declaration'], { kind: 'class' }>>, exportRun: ExportRun): Edit[] {
  const { methods, name: className } = owner.declaration
  return methods.flatMap((method) => {
    const isSetter = method.decorators.includes('setter')
    const isReplaced = isOverload(method) && methods.findLast(({ name }) => name === method.name) !== method
    if (isSetter || isReplaced) return []
    if (method.name !== '__init__')
      return bodyEdits(method, methodTarget(exportRun.catalog, owner, method.name), exportRun)
    const name = qualify(owner.scope.module, className)
    const values = exportRun.generated.get(name) ?? []
    return method.hasBody || values.length === 0
      ? []
      : [withBody(method, `vars(${method.parameters[0]?.name}).update(${inTurn(name, values.map(attributesOf))})`)]
  })
}

function attributesOf(value: Value): Value {
  return isCompound(value) && value.kind === 'instance' ? dict(value.attrs) : dict([])
}

function bodyEdits(
  declaration: FunctionDeclaration,
  target: Target | null,
  { catalog, generated, answered, document: { settings } }: ExportRun,
): Edit[] {
  if (!target) return []
  const behaviour = behaviourOf(settings, target.name)
  const isReplayed = (isScripted(behaviour) || settings.answers === 'recorded') && answered.has(target.name)
  const raises = !isScripted(behaviour) && behaviour.raises
  if (declaration.hasBody && !raises && !isReplayed) return []
  const values =
    (isReplayed ? answered : generated).get(target.name) ?? sampleResult(catalog, target.name, target.signatures)
  const body = raises
    ? `raise ${raises}`
    : values.length > 0
      ? `return ${inTurn(target.name, values)}`
      : `raise NotImplementedError(${reprString(target.name)})`
  const { isAsync, definition } = declaration
  const madeAsync = isAsync && !definition.isAsync ? [insert(definition.start, 'async ')] : []
  if (!isOverload(declaration)) return [...madeAsync, withBody(declaration, body)]
  const implementation = `${isAsync ? 'async ' : ''}def ${declaration.name}(*args, **kwargs):\n${indent(body)}`
  return [insert(declaration.node.end, `\n${indent(implementation, declaration.node.margin)}`)]
}

function withBody({ definition, docstring }: FunctionDeclaration, statement: string): Edit {
  const body = definition.get('body') ?? definition
  const margin = `${definition.margin}    `
  const kept = docstring === null ? '' : `\n${margin}${body.children[0]?.text}`
  return replace(
    { start: definition.source.slice(0, body.start).trimEnd().length, end: body.end },
    `${kept}\n${indent(statement, margin)}`,
  )
}

function inTurn(name: string, values: Value[]): string {
  const texts = values.map((value) => toPythonSource(value, IN_A_HOST))
  return new Set(texts).size === 1 && !values.some((value) => isCompound(value) && value.kind === 'exception')
    ? (texts[0] ?? '')
    : `_in_turn(${reprString(name)}, lambda: [\n${indent(texts.join(',\n'))},\n])`
}
