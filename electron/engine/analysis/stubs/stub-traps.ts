// Declarations that pass every type check and still mislead.
import { finding, type Severity, type StubFinding } from '@shared/findings'
import { rangeAt, shiftLines } from '@shared/positions'
import { type Catalog, isKind, isPrivate, type Member, type Scope } from '../../host/declarations/catalog'
import { builtinBase, classInfo } from '../../host/declarations/class-info'
import { foreignDecorators } from '../../host/declarations/foreign-decorators'
import { constantSignature, methodTarget, type Target, targetOf } from '../../host/declarations/targets'
import { classType, type Shape, type Type } from '../../host/declarations/types'
import { repr } from '../../monty/repr'
import { wordsOf } from '../../python/statements'
import type { Node } from '../../python/syntax'

const MAX_TYPES_SEARCHED = 200
const TRUTH_METHOD = /^__(len|bool)__$/
const OPERATOR_METHOD = /^__(a?enter|a?iter|(get|set)item|len|bool|contains|add|sub|mul|lt|le|gt|ge)__$/

/** @param builtins those of the stubs' names that are also Monty's builtins */
export function trapsIn(catalog: Catalog, member: Member, builtins: Set<string>): StubFinding[] {
  const { declaration, scope, chunk } = member
  const { name } = declaration
  const found: StubFinding[] = []
  const report = (severity: Severity, code: string, message: string, node: Node = declaration.node) => {
    const { start, end } = (node.get('definition') ?? node).get('name') ?? node.get('left') ?? node
    const range = shiftLines(rangeAt(chunk.text, start, end), chunk.line - 1)
    found.push({ ...finding('stubs', severity, code, message, range), module: scope.module })
  }
  const inspect = (target: Pick<Target, 'signatures'> | null, node: Node, label: string) => {
    for (const { parameters, returns } of target?.signatures.slice(0, 1) ?? []) {
      const types = [returns, ...parameters.map(({ type }) => type)]
      const blocker = types.map((type) => findPart(type, ({ kind }) => kind === 'uncrossable')).find(Boolean)
      if (blocker?.kind === 'uncrossable')
        report(
          'warning',
          'cannot-cross',
          `\`${blocker.name}\` cannot cross between Monty and a host: ${blocker.advice}.`,
          node,
        )
      if (!isVague(returns) || label.endsWith('__')) continue
      const message = `The result of \`${label}\` is \`${returns.text}\`, so the checker cannot catch a wrong use of it. Declare its shape, for example with a TypedDict.`
      report('info', 'vague-result', message, node)
    }
  }
  if (isPrivate(name)) return found

  if (scope.module === null && builtins.has(name)) {
    report(
      'warning',
      'shadowed-by-builtin',
      `A call to \`${name}\` is checked against this stub, but Monty's builtin runs instead. Rename it.`,
    )
  }
  if (isKind(member, 'function')) {
    const target = targetOf(catalog, catalog.members(scope.module, name))
    inspect(target, declaration.node, name)
    for (const decorator of foreignDecorators(catalog, scope, declaration.node)) {
      const message = `\`${decorator.text.split('(')[0]}\` needs real Python, so it is skipped. To run this file as it is, connect it under Real tools.`
      report('warning', 'decorator-skipped', message, decorator)
    }
    const { returns, parameters = [] } = target?.signatures[0] ?? {}
    const object = returns && findPart(returns, (shape) => shape.kind === 'record' && shape.info.style === 'dataclass')
    if (object?.kind === 'record') {
      const message = `A raw host must wrap each \`${object.info.declared.declaration.name}\` in \`ClassInstance\`, or the call raises TypeError. pydantic-ai and FastMCP turn it into a dict.`
      report('info', 'needs-wrapping', message)
    }
    for (const parameter of parameters) {
      const literal = literalFor(parameter.type, catalog, scope)
      if (!literal) continue
      const message = `A snippet cannot make a \`${literal.name}\`, since Monty has no enums. Declare \`${parameter.name}\` as \`${literal.text}\`.`
      report('warning', 'enum-parameter', message)
    }
  }
  const constant = constantSignature(catalog, member)
  if (constant && isKind(member, 'variable') && member.declaration.annotation)
    inspect({ signatures: [constant] }, declaration.node, name)
  if (!isKind(member, 'class')) return found

  const info = classInfo(catalog, member)
  if (info.style === 'exception') {
    const base = builtinBase(info)
    report(
      'warning',
      'uncatchable-exception',
      `A snippet can never catch \`${name}\` by name: it arrives as \`${base}\` and a message. Catch \`${base}\`.`,
    )
  } else if (info.style === 'enum') {
    const message = `Monty has no enums. In a body and in a snippet, a member of \`${name}\` is its bare value, with no \`.name\` or \`.value\`.`
    report('warning', 'cannot-serve', message)
  } else if (info.style === 'namedtuple' && member.declaration.methods.length > 0) {
    report(
      'warning',
      'cannot-serve',
      `The methods of \`${name}\` cannot be served: a named tuple crosses as plain data.`,
    )
  } else {
    const parents = info.lineage.slice(1).filter((base) => member.declaration.bases.includes(base.declaration.name))
    if (parents.length > 1 && parents.some((base) => /super\(\)/.test(base.declaration.node.text)))
      report(
        'warning',
        'cannot-serve',
        `In the bases of \`${name}\`, \`super()\` goes to each one's own first base, and not on to the next of them.`,
      )
    for (const method of member.declaration.methods.filter((each) => OPERATOR_METHOD.test(each.name))) {
      const message = `A snippet cannot use \`${method.name}\`: Monty never asks a host object for a special method. Offer an ordinary one.${TRUTH_METHOD.test(method.name) ? ' Even in a body, the object is always true.' : ''}`
      report('warning', 'cannot-serve', message, method.node)
    }
    for (const method of member.declaration.methods.filter((each) => !isPrivate(each.name))) {
      inspect(methodTarget(catalog, member, method.name), method.node, `${name}.${method.name}`)
    }
  }
  return found
}

function partsOf(shape: Shape): Type[] {
  if (shape.kind === 'union') return shape.options
  if (shape.kind === 'tuple') return shape.items
  if (shape.kind === 'collection') return [shape.item]
  if (shape.kind === 'mapping') return [shape.key, shape.value]
  return shape.kind === 'record' ? shape.fields.map(({ type }) => type) : []
}

/** The `Literal` of the values of an enum that the type names. */
function literalFor(type: Type, catalog: Catalog, scope: Scope): { name: string; text: string } | null {
  for (const name of wordsOf(type.text)) {
    const member = catalog.members(scope.module, name).at(-1)
    if (!isKind(member, 'class') || classInfo(catalog, member).style !== 'enum') continue
    const shape = classType(catalog, member).shape()
    const options = partsOf(shape.kind === 'uncrossable' ? (shape.asData ?? shape) : shape).map((option) =>
      option.shape(),
    )
    return {
      name,
      text: `Literal[${options.map((option) => (option.kind === 'literal' ? repr(option.value, Infinity) : '')).join(', ')}]`,
    }
  }
  return null
}

function findPart(root: Type, isWanted: (shape: Shape) => boolean): Shape | undefined {
  const types = new Map([[root.text, root]])
  for (const type of types.values()) {
    const shape = type.shape()
    if (isWanted(shape)) return shape
    for (const part of partsOf(shape))
      if (types.size < MAX_TYPES_SEARCHED && !types.has(part.text)) types.set(part.text, part)
  }
  return undefined
}

function isVague(type: Type, depth = 0): boolean {
  const shape = type.shape()
  if (shape.kind === 'any') return true
  const inner = shape.kind === 'collection' ? shape.item : shape.kind === 'mapping' ? shape.value : null
  return inner !== null && depth < 2 && isVague(inner, depth + 1)
}
