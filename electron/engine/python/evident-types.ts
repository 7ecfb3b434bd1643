// The type that an expression evidently has, from literals, constructors and annotations. Rewrites ask on every
// keystroke, which is too often for ty, and they have a slower way for whatever is not evident.
import { weakMemo } from '../memo'
import { readParameters } from './functions'
import { hierarchyOf, isMethod } from './hierarchy'
import { isTarget } from './names'
import { argumentsOf, type Outline } from './outline'
import type { Variable } from './scopes'
import { type Node, unparenthesized } from './syntax'

/** Some builtin type, or one of several. */
const BUILTIN = 'builtin'
/** Adds nothing to what else a variable holds: None, or a value that is being worked out. */
const NOTHING = 'None'

const BUILTIN_TYPES =
  /^(builtin|None|int|float|bool|str|bytes|list|tuple|dict|set|frozenset|range|deque|Counter|defaultdict)$/
const BY_SYNTAX: Record<string, string> = {
  string: 'str',
  concatenated_string: 'str',
  integer: 'int',
  float: 'float',
  true: 'bool',
  false: 'bool',
  none: NOTHING,
  not_operator: 'bool',
  comparison_operator: 'bool',
  dictionary: 'dict',
  dictionary_comprehension: 'dict',
  generator_expression: BUILTIN,
  lambda: BUILTIN,
}
const COLLECTIONS: Record<string, string> = {
  list: 'list',
  list_comprehension: 'list',
  set: 'set',
  set_comprehension: 'set',
  tuple: 'tuple',
  expression_list: 'tuple',
}
const BY_CALLEE: [RegExp, string][] = [
  [/^(len|ord|id|hash|\.(count|index|find))$/, 'int'],
  [/^(repr|chr|format|\.(join|[lr]?strip|lower|upper|title|replace|format|group))$/, 'str'],
  [/^(isinstance|hasattr|any|all|\.(is[a-z]+|startswith|endswith))$/, 'bool'],
  [/^(sorted|\.(split|splitlines))$/, 'list'],
  [/^math\./, 'float'],
  [/^(re\.\w+|zip|enumerate|\.(keys|values|items))$/, BUILTIN],
]
const MAX_DEPTH = 40

/** As an annotation writes it, such as `list[int]` or the name of one of the snippet's classes. null if not evident. */
export function evidentType(node: Node | undefined, outline: Outline): string | null {
  return node ? readerOf(outline).typeOf(node) : null
}

/** Without its parameters: `list` for `list[int]`. */
export function evidentClass(node: Node | undefined, outline: Outline): string | null {
  return headOf(evidentType(node, outline))
}

export function isBuiltinType(type: string | null): boolean {
  return BUILTIN_TYPES.test(headOf(type) ?? '')
}

/** Whether it and all that it holds are of builtin types. */
export function isBuiltinThroughout(type: string | null): boolean {
  const hidesItems = /\b(builtin|list|tuple|dict|set|frozenset|deque|Counter|defaultdict)\b(?!\[)/.test(type ?? '')
  return type !== null && !hidesItems && (type.match(/\w+/g) ?? []).every((word) => BUILTIN_TYPES.test(word))
}

function headOf(type: string | null): string | null {
  return type?.replace(/\[.*/s, '') ?? null
}

export function itemTypeOf(type: string | null): string | null {
  if (type === 'str' || type === NOTHING) return type
  return type === 'range'
    ? 'int'
    : (/^(?:list|set|frozenset|deque|tuple)\[(.*?)(?:, \.\.\.)?\]$/s.exec(type ?? '')?.[1] ?? null)
}

const readerOf = weakMemo((outline: Outline) => new TypeReader(outline))

class TypeReader {
  private readonly known = new Map<Node | Variable | string, string | null>()
  private depth = 0

  constructor(private readonly outline: Outline) {}

  typeOf(given: Node | undefined): string | null {
    return given ? this.once(given, () => this.read(unparenthesized(given))) : null
  }

  /** What is worked out on the way may rest on a guess about the whole, so only the whole is kept. */
  private once(key: Node | Variable | string, work: () => string | null): string | null {
    if (this.known.has(key)) return this.known.get(key) ?? null
    if (this.depth > MAX_DEPTH) return null
    this.known.set(key, NOTHING)
    this.depth++
    const type = work()
    if (--this.depth === 0) this.known.clear()
    else this.known.set(key, type)
    return type
  }

  private read(node: Node): string | null {
    const { type, children } = node
    const collection = COLLECTIONS[type]
    if (collection) {
      const items = type.endsWith('comprehension') ? children.slice(0, 1) : children.slice(0, 10)
      const item = common(items.map((each) => this.typeOf(each)))
      return item && item !== NOTHING ? `${collection}[${item}]` : collection
    }
    switch (type) {
      case 'identifier':
        return this.ofVariable(node)
      case 'attribute':
        return this.outline.dotted(node) ? BUILTIN : this.ofAttribute(node.get('attribute')?.text ?? '')
      case 'call':
        return this.ofCall(node)
      case 'subscript': {
        const holder = this.typeOf(node.get('value'))
        return node.get('subscript')?.type === 'slice' && isBuiltinType(holder)
          ? holder
          : this.ofAnnotation(itemTypeOf(holder))
      }
      case 'binary_operator':
      case 'unary_operator': {
        const operands = children.map((each) => this.typeOf(each))
        if (!operands.every(isBuiltinType)) return null
        const isNumber = operands.every((each) => each === 'int' || each === 'float')
        return isNumber && (/^(\/|\*\*)$/.test(node.operator) || operands.includes('float'))
          ? 'float'
          : common(operands)
      }
      case 'boolean_operator':
        return common(children.map((each) => this.typeOf(each)))
      case 'conditional_expression':
        return common([this.typeOf(children[0]), this.typeOf(children[2])])
      case 'assignment':
        return this.typeOf(node.get('right'))
      default:
        return BY_SYNTAX[type] ?? null
    }
  }

  private ofCall(call: Node): string | null {
    const { outline } = this
    const callee = call.get('function')
    const name = callee?.get('attribute')?.text ?? callee?.text ?? ''
    if (hierarchyOf(outline).named(callee?.text)) return callee?.text ?? null
    const dotted = outline.dotted(callee)?.replace(/^collections\./, '')
    const definitions = dotted ? [] : outline.named('function_definition', name, 'name')
    if (definitions.length > 0) return common(definitions.map((definition) => this.ofResult(definition)))
    const item = itemTypeOf(this.typeOf(argumentsOf(call).positional[0]))
    if (dotted && BUILTIN_TYPES.test(dotted))
      return item && item !== NOTHING && /^(list|set|tuple)$/.test(dotted) ? `${dotted}[${item}]` : dotted
    const formatted = dotted ?? (callee?.type === 'attribute' ? `.${name}` : '')
    return BY_CALLEE.find(([pattern]) => pattern.test(formatted))?.[1] ?? null
  }

  private ofResult(definition: Node): string | null {
    const annotation = definition.get('return_type')?.text
    if (annotation) return this.ofAnnotation(annotation)
    if (definition.isAsync || definition.find('yield').length > 0) return null
    const returns = definition
      .find('return_statement')
      .filter((node) => node.ancestor('function_definition') === definition)
    return this.once(definition, () =>
      common(returns.map(({ children: [value] }) => (value ? this.typeOf(value) : NOTHING))),
    )
  }

  private ofVariable(name: Node): string | null {
    const variable = this.outline.variableOf(name)
    const isEarlier = variable?.scope.kind === 'module' && this.outline.earlier.meaningOf(name.text)
    if (!variable || variable.bindings.length === 0 || isEarlier) return null
    return this.once(variable, () => this.ofBindings(variable.bindings.map(({ node }) => node)))
  }

  /** Objects are not told apart: it is whatever the snippet stores under that name in any of them. */
  private ofAttribute(name: string): string | null {
    const stores = this.outline.named('attribute', name, 'attribute').filter(isTarget)
    const fields = hierarchyOf(this.outline).classes.flatMap(
      ({ body }) =>
        this.outline.scopes
          .scopeOf(body)
          .variables.get(name)
          ?.bindings.map(({ node }) => node) ?? [],
    )
    return stores.length + fields.length === 0
      ? null
      : this.once(`.${name}`, () => this.ofBindings([...stores, ...fields]))
  }

  private ofBindings(targets: Node[]): string | null {
    const declared = targets.flatMap(({ parent }) => parent?.get('type')?.text ?? [])
    return common(
      declared.length > 0
        ? declared.map((text) => this.ofAnnotation(text))
        : targets.map((target) => this.ofBinding(target)),
    )
  }

  private ofBinding({ parent, field, text }: Node): string | null {
    if (parent?.type === 'assignment') return this.typeOf(parent.get('right'))
    if (parent?.type === 'named_expression') return this.typeOf(parent.get('value'))
    if (parent?.type === 'augmented_assignment') return NOTHING
    if (field === 'left' && parent?.type.startsWith('for_'))
      return this.ofAnnotation(itemTypeOf(this.typeOf(parent.get('right'))))
    const definition = parent?.type === 'parameters' ? parent.parent : null
    const isSelf =
      definition && isMethod(definition) && text === 'self' && readParameters(parent ?? undefined)[0]?.name === text
    return isSelf ? (hierarchyOf(this.outline).around(definition)?.name ?? null) : null
  }

  private ofAnnotation(annotation: string | null): string | null {
    const text = annotation
      ?.replace(/['"]|\s*\|\s*None\b|\bNone\s*\|\s*/g, '')
      .replace(/^Optional\[(.*)\]$/s, '$1')
      .replace(/\b(List|Dict|Set|Tuple)\b/g, (word) => word.toLowerCase())
    if (!text) return null
    if (/^\w+( \| \w+)+$/.test(text)) return common(text.split(' | ').map((each) => this.ofAnnotation(each)))
    const isOne = /^\w+(\[.*\])?$/s.test(text)
    return isOne && (isBuiltinType(text) || hierarchyOf(this.outline).named(headOf(text))) ? text : null
  }
}

function common(types: (string | null)[]): string | null {
  const distinct = [...new Set(types)].filter((type) => type !== NOTHING)
  if (distinct.length < 2) return distinct[0] === undefined ? NOTHING : distinct[0]
  const heads = new Set(distinct.map(headOf))
  if (heads.size === 1) return [...heads][0] ?? null
  if (distinct.every((type) => type === 'int' || type === 'float')) return 'float'
  return distinct.every(isBuiltinType) ? BUILTIN : null
}
