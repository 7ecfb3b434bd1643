// Follows an expression back to the tool whose result it is a part of, through variables, loops and calls. It reads the
// code and runs nothing, so that thousands of runs take seconds.
import { stringOf } from '../../python/literals'
import { type Node, parse, unparenthesized } from '../../python/syntax'
import { type Datum, plainDatum } from './data'

export interface TracedSnippet {
  source: string
  /** What the tool gave this snippet. null if there is no such tool. */
  resultsOf(tool: string): { data: Datum[]; isAsync: boolean } | null
}

const MAX_DEPTH = 40
const MAX_DATA = 1_000
const SAME_ITEMS = ['sorted', 'list', 'reversed', 'tuple', 'set', 'iter', 'filter']
const ONE_ITEM = ['max', 'min', 'next']
const COMPREHENSIONS = ['list_comprehension', 'generator_expression', 'set_comprehension', 'dictionary_comprehension']

export class Tracer {
  /** A loop such as `rows = rows + more` leads back to itself. */
  private readonly open = new Set<Node>()
  private readonly known = new Map<Node, Datum[]>()
  private parsed: Node | undefined

  /** @param before the tracer of the snippet before, in the same sandbox */
  constructor(
    private readonly snippet: TracedSnippet,
    private readonly before?: Tracer,
  ) {}

  get root(): Node {
    this.parsed ??= parse(this.snippet.source).root
    return this.parsed
  }

  /** Whether no snippet of the sandbox defines a function of this name. */
  isNew(name: string): boolean {
    return !this.snippet.source.includes(`def ${name}(`) && (this.before?.isNew(name) ?? true)
  }

  /** All that the expression may be, as far as that comes from tools. */
  trace(given: Node | undefined): Datum[] {
    const node = given && unparenthesized(given)
    if (!node || this.open.has(node) || this.open.size > MAX_DEPTH) return []
    this.open.add(node)
    const data = this.known.get(node) ?? this.traceAfresh(node).slice(0, MAX_DATA)
    this.open.delete(node)
    this.known.set(node, data)
    return data
  }

  private traceAfresh(node: Node): Datum[] {
    const [first, , last] = node.children
    if (node.type === 'identifier') return this.variable(node.text, node)
    if (node.type === 'call') return this.call(node)
    if (node.type === 'await') return this.trace(first).flatMap(awaited)
    if (node.type === 'attribute')
      return this.trace(first).flatMap((each) =>
        each.kind === 'object' ? each.at(node.get('attribute')?.text ?? '') : [],
      )
    if (node.type === 'subscript') {
      const [whole, index] = [this.trace(first), node.get('subscript')]
      const key = stringOf(index)
      if (index?.type === 'slice') return whole
      return whole.flatMap((each) => (key !== undefined ? each.at(key) : isList(each) ? each.items() : []))
    }
    if (COMPREHENSIONS.includes(node.type)) return listOf(this.trace(node.get('body')))
    if (node.type === 'list') return listOf(node.children.flatMap((each) => this.trace(each)))
    if (node.type === 'conditional_expression') return [...this.trace(first), ...this.trace(last)].filter(isThere)
    if (node.operator === 'or') return node.children.flatMap((each) => this.trace(each)).filter(isThere)
    return node.operator === '+' ? node.children.flatMap((each) => this.trace(each)).filter(isList) : []
  }

  private call(node: Node): Datum[] {
    const [callee, given] = [node.get('function'), argumentsOf(node)]
    const name = callee?.text ?? ''
    const tool = name === 'call_tool' ? (stringOf(given[0]) ?? '') : name
    const results = this.snippet.resultsOf(tool)
    if (results)
      return results.isAsync || name === 'call_tool'
        ? [plainDatum({ tool, field: null }, 'coroutine', { items: () => results.data })]
        : results.data
    if (/^(asyncio\.)?gather$/.test(name)) {
      const calls = given.flatMap((each) =>
        each.type === 'list_splat' ? this.itemsOf(each.children[0]) : this.trace(each),
      )
      return listOf(calls.flatMap(awaited))
    }
    if (SAME_ITEMS.includes(name)) return listOf(this.itemsOf(given[name === 'filter' ? 1 : 0]))
    if (ONE_ITEM.includes(name)) return this.itemsOf(given[0])
    if (callee?.type === 'identifier') return this.functionNamed(name)
    const [whole, method, key] = [this.trace(callee?.get('object')), callee?.get('attribute')?.text, stringOf(given[0])]
    if (method === 'values')
      return listOf(
        whole.flatMap((each) =>
          (each.keys ?? []).flatMap((one) => each.at(one).map((part) => ({ ...part, field: each.field }))),
        ),
      )
    if (method !== 'get' || key === undefined) return []
    const mayGiveNone = ({ keys, optional }: Datum) =>
      given.length === 1 && (keys?.includes(key) === false || optional?.includes(key))
    return whole.flatMap((each) => [
      ...each.at(key),
      ...(mayGiveNone(each) ? [plainDatum({ ...each, field: key }, 'None')] : []),
    ])
  }

  private functionNamed(name: string): Datum[] {
    const definition = this.root.find('function_definition').findLast((each) => each.get('name')?.text === name)
    if (!definition) return this.before?.functionNamed(name) ?? []
    return definition.find('return_statement').flatMap((each) => this.trace(each.children[0]))
  }

  private itemsOf(node: Node | undefined): Datum[] {
    return this.trace(node).flatMap((each) => (each.kind === 'coroutine' ? [] : each.items()))
  }

  /** @param use where it is read. None for the end of the snippet */
  private variable(name: string, use?: Node): Datum[] {
    for (let outer = use?.parent; outer; outer = outer.parent) {
      const clause =
        COMPREHENSIONS.includes(outer.type) &&
        outer.children.find(
          (each) =>
            each.type === 'for_in_clause' &&
            placeIn(each.get('left'), name) !== undefined &&
            !each.get('right')?.contains(use ?? each),
        )
      if (clause) return this.loopVariable(clause, name)
      const parameters = outer.get('parameters')?.children.map((each) => (each.children[0] ?? each).text) ?? []
      if (parameters.includes(name)) return this.parameter(outer, parameters.indexOf(name))
    }
    const bindings = this.root.find('assignment', 'for_statement', 'named_expression')
    const binding = bindings.findLast((each) => {
      const value = each.get('right') ?? each.get('value')
      return (
        value &&
        value.end <= (use?.start ?? Infinity) &&
        placeIn(each.get('left') ?? each.get('name'), name) !== undefined
      )
    })
    const bound = !binding
      ? (this.before?.variable(name) ?? [])
      : binding.type === 'for_statement'
        ? this.loopVariable(binding, name)
        : this.assigned(binding, name)
    return [...bound, ...this.addedTo(name)]
  }

  private assigned(binding: Node, name: string): Datum[] {
    const [value, place] = [
      binding.get('right') ?? binding.get('value'),
      placeIn(binding.get('left') ?? binding.get('name'), name),
    ]
    if (place === null || place === undefined) return this.trace(value)
    const gathered =
      value?.type === 'await' && /^(asyncio\.)?gather\([^*]/.test(value.children[0]?.text ?? '') && value.children[0]
    if (gathered) return this.trace(argumentsOf(gathered)[place]).flatMap(awaited)
    return value?.type === 'expression_list' ? this.trace(value.children[place]) : []
  }

  private loopVariable(loop: Node, name: string): Datum[] {
    const [iterable, place] = [loop.get('right'), placeIn(loop.get('left'), name)]
    if (place === null || place === undefined) return this.itemsOf(iterable)
    const [callee, given] = [iterable?.get('function')?.text, iterable ? argumentsOf(iterable) : []]
    return callee === 'zip'
      ? this.itemsOf(given[place])
      : callee === 'enumerate' && place === 1
        ? this.itemsOf(given[0])
        : []
  }

  /** Of a function of the snippet's, from its calls; or of a `key=`, from what is being sorted. */
  private parameter(definition: Node, place: number): Datum[] {
    const name = definition.get('name')?.text
    return this.root.find('call').flatMap((call) => {
      const [callee, given] = [call.get('function'), argumentsOf(call)]
      if (name && callee?.text === name) return this.trace(given[place])
      const isKey = given.some((each) =>
        [each, each.get('value')].some((value) => value === definition || (name && value?.text === name)),
      )
      return isKey ? [callee?.get('object'), ...given].flatMap((each) => this.itemsOf(each)) : []
    })
  }

  /** What `append`, `extend` and `+=` put into a list. */
  private addedTo(name: string): Datum[] {
    const items = this.root.find('call', 'augmented_assignment').flatMap((node) => {
      const [target = '', added] =
        node.type === 'call'
          ? [node.get('function')?.text, argumentsOf(node)[0]]
          : [`${node.get('left')?.text}.extend`, node.get('right')]
      if (target === `${name}.append`) return this.trace(added)
      return target === `${name}.extend` ? this.trace(added).flatMap((each) => (isList(each) ? each.items() : [])) : []
    })
    return listOf(items)
  }
}

function awaited(datum: Datum): Datum[] {
  return datum.kind === 'coroutine' ? datum.items() : [datum]
}

function isThere({ kind }: Datum): boolean {
  return kind !== 'None'
}

/** A list that the snippet has made. */
function listOf(items: Datum[]): Datum[] {
  return items[0] ? [plainDatum(items[0], 'own list', { items: () => items })] : []
}

function argumentsOf(call: Node): Node[] {
  const given = call.get('arguments')
  return given?.type === 'generator_expression' ? [given] : (given?.children ?? [])
}

/** null if the target is the name, its index if the target unpacks into it, and else undefined. */
function placeIn(target: Node | undefined, name: string): number | null | undefined {
  if (target?.type === 'identifier') return target.text === name ? null : undefined
  const index = target && /pattern/.test(target.type) ? target.children.findIndex(({ text }) => text === name) : -1
  return index < 0 ? undefined : index
}

function isList({ kind }: Datum): boolean {
  return kind === 'list' || kind === 'own list'
}
