// Which of the stubs' types an expression has, as far as that can be followed. It tells `order['id']` from `user['id']`.
import { isKind } from '../../host/declarations/catalog'
import { signaturesOf } from '../../host/declarations/signature'
import { contextOf, type Type, typeOf } from '../../host/declarations/types'
import { stringOf } from '../../python/literals'
import type { Binding } from '../../python/scopes'
import { type Node, unparenthesized } from '../../python/syntax'
import { optionsOf } from '../shapes'
import { labelOf, type PythonText } from './texts'

/** `own` is a value that the code made itself, of no declared type. Undefined if it is not known. */
export type Known = Type | 'own' | undefined

const MAX_STEPS = 30
const SAME_ITEMS = ['list', 'sorted', 'reversed', 'tuple', 'iter', 'dict']
const ONE_ITEM = ['next', 'min', 'max']

export function typeAt(text: PythonText, outer: Node | undefined, steps = 0): Known {
  if (!outer || steps > MAX_STEPS) return undefined
  const node = unparenthesized(outer)
  const of = (inner: Node | undefined) => typeAt(text, inner, steps + 1)
  switch (node.type) {
    case 'await':
    case 'boolean_operator':
    case 'binary_operator':
    case 'conditional_expression':
      return node.children.map(of).find((type) => type && type !== 'own')
    case 'dictionary':
    case 'dictionary_comprehension':
      return expectedAt(text, node, steps + 1) ?? 'own'
    case 'list':
    case 'list_comprehension':
    case 'generator_expression':
      return listOf(of(node.children[0]))
    case 'attribute':
      return fieldOf(of(node.get('object')), node.get('attribute')?.text)
    case 'subscript': {
      const [holder, index] = [of(node.get('value')), node.get('subscript')]
      const key = stringOf(index)
      // `call_tool` wraps a result, which is followed as if it did not.
      const isWrapper = key === 'output' || key === 'result'
      return index?.type === 'slice' ? holder : (fieldOf(holder, key) ?? (isWrapper ? holder : itemOf(holder)))
    }
    case 'call': {
      const [callee, first] = [node.get('function'), node.get('arguments')?.children[0]]
      const [builtin, method] = [text.outline.dotted(callee) ?? '', callee?.get('attribute')?.text ?? '']
      const argument = node.get('arguments')?.type === 'generator_expression' ? node.get('arguments') : first
      if (SAME_ITEMS.includes(builtin) || ONE_ITEM.includes(builtin))
        return ONE_ITEM.includes(builtin) ? itemOf(of(argument)) : of(argument)
      const holder = of(callee?.get('object'))
      if (holder && /^(get|pop)$/.test(method)) return fieldOf(holder, stringOf(first)) ?? itemOf(holder)
      if (holder && /^(values|copy)$/.test(method)) return method === 'copy' ? holder : listOf(itemOf(holder))
      return text.callee(node)?.signature?.returns
    }
    case 'identifier': {
      const bindings = text.outline.variableOf(node)?.bindings ?? []
      const types = bindings.map((binding) => typeOfBinding(text, binding, steps + 1))
      return (
        types.find((type) => type && type !== 'own') ??
        (bindings.length > 0 ? types[0] : typeOfGlobal(text, node.text, steps + 1))
      )
    }
    default:
      return undefined
  }
}

/** The type that the place of an expression calls for: a declared variable, a parameter, a field or a result. */
export function expectedAt(text: PythonText, node: Node, steps = 0): Type | undefined {
  const { parent, field } = node
  if (!parent || steps > MAX_STEPS) return undefined
  const outer = (at: Node | null | undefined) => (at ? expectedAt(text, at, steps + 1) : undefined)
  const declared = (type: Known) => (type === 'own' ? undefined : type)
  if (parent.type === 'assignment' && field === 'right') return annotated(text, parent.get('type'))
  if (parent.type === 'return_statement')
    return annotated(text, parent.ancestor('function_definition')?.get('return_type'))
  if (['list', 'tuple', 'list_comprehension'].includes(parent.type)) return declared(itemOf(outer(parent)))
  if (['parenthesized_expression', 'conditional_expression'].includes(parent.type)) return outer(parent)
  const item = parent.type === 'pair' || parent.type === 'keyword_argument' ? parent : node
  const call = item.parent?.type === 'dictionary' ? item.parent.parent?.parent : item.parent?.parent
  const callee = call?.type === 'call' ? text.callee(call) : undefined
  if (callee?.given.includes(item)) {
    const { parameters = [] } = callee.signature ?? {}
    return (
      item === node
        ? parameters[callee.given.indexOf(item)]
        : parameters.find(({ name }) => name === labelOf(item)?.name)
    )?.type
  }
  if (parent.type === 'pair' && field === 'value') {
    const holder = outer(parent.parent)
    return declared(fieldOf(holder, labelOf(parent)?.name) ?? itemOf(holder))
  }
  const method = parent.type === 'argument_list' ? parent.parent?.get('function') : undefined
  return method?.get('attribute')?.text === 'append'
    ? declared(itemOf(typeAt(text, method.get('object'), steps + 1)))
    : undefined
}

function typeOfBinding(text: PythonText, { kind, node, value }: Binding, steps: number): Known {
  const { parent } = node
  const annotation = annotated(text, parent?.get('type'))
  if (annotation) return annotation
  if (kind === 'loop') {
    const loop = node.ancestor('for_statement', 'for_in_clause')
    const items = loop?.get('right')
    if (loop?.get('left') === node) return itemOf(typeAt(text, items, steps))
    // As in `for at, row in enumerate(rows)` and `for key, row in table.items()`.
    const holder =
      items?.get('function')?.text === 'enumerate'
        ? items.get('arguments')?.children[0]
        : items?.get('function')?.get('object')
    return parent?.children[1] === node ? itemOf(typeAt(text, holder, steps)) : undefined
  }
  // As in `sorted(rows, key=lambda row: …)`.
  const keyed =
    parent?.type === 'lambda_parameters' && parent.parent?.parent?.type === 'keyword_argument'
      ? parent.parent.parent.parent
      : undefined
  if (keyed)
    return itemOf(
      typeAt(
        text,
        keyed.children[0]?.type === 'keyword_argument'
          ? keyed.parent?.get('function')?.get('object')
          : keyed.children[0],
        steps,
      ),
    )
  return typeAt(text, value, steps)
}

function typeOfGlobal(text: PythonText, name: string, steps: number): Known {
  for (let earlier = text.before?.text; earlier; earlier = earlier.before?.text) {
    const binding = earlier.outline.variableOf(name)?.bindings.at(-1)
    if (binding) return typeOfBinding(earlier, binding, steps)
  }
  const member = text.catalog.members(text.scope?.module ?? null, name).at(-1)
  if (isKind(member, 'function')) return signaturesOf(text.catalog, [member])[0]?.returns
  return isKind(member, 'variable')
    ? typeOf(member.declaration.annotation, contextOf(text.catalog, member.scope, []))
    : undefined
}

function annotated({ catalog, scope }: PythonText, annotation: Node | undefined): Type | undefined {
  const within = scope ?? catalog.scopes.get(null)
  return annotation && within && typeOf(annotation.text, contextOf(catalog, within, []))
}

export function fieldOf(holder: Known, name: string | undefined): Known {
  if (holder === 'own' || !holder) return undefined
  const shapes = optionsOf(holder).map((option) => option.shape())
  return shapes.flatMap((shape) => (shape.kind === 'record' ? shape.fields : [])).find((field) => field.name === name)
    ?.type
}

export function itemOf(holder: Known): Known {
  if (holder === 'own' || !holder) return undefined
  const shapes = optionsOf(holder).map((option) => option.shape())
  const [item] = shapes.flatMap((shape) =>
    shape.kind === 'collection' ? shape.item : shape.kind === 'mapping' ? shape.value : [],
  )
  return item
}

function listOf(item: Known): Known {
  return item === 'own' || !item
    ? undefined
    : { text: `list[${item.text}]`, shape: () => ({ kind: 'collection', accepts: ['list'], item }) }
}
