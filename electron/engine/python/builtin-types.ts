// The types that literals, builtins and their methods give, as far as evident-types.ts needs them.
import { wordsOf } from './statements'
import type { Node } from './syntax'

/** From a table of types, each with the names that give it. */
function byName(table: Record<string, string>): Map<string, string> {
  return new Map(
    Object.entries(table).flatMap(([type, names]) => names.split(/\s+/).map((name) => [name, type] as const)),
  )
}

const LITERALS = byName({
  int: 'integer',
  float: 'float',
  bool: 'true false not_operator comparison_operator',
  None: 'none',
  list: 'list list_comprehension',
  tuple: 'tuple expression_list',
  set: 'set set_comprehension',
  dict: 'dictionary dictionary_comprehension',
  generator: 'generator_expression',
})
const FUNCTIONS = byName({
  int: 'len ord id hash math.floor math.ceil math.gcd math.isqrt math.comb math.factorial random.randint random.randrange',
  float: 'math.sqrt math.log math.exp math.sin math.cos math.hypot random.random random.uniform time.time',
  str: 'repr chr format bin hex oct ascii json.dumps re.sub',
  bool: 'isinstance issubclass hasattr callable any all',
  list: 'sorted re.findall re.split',
  dict: 'dict.fromkeys',
  're.Pattern': 're.compile',
  other: 'zip enumerate reversed map filter open re.match re.search re.fullmatch',
})
const TYPES = new Set([
  ...wordsOf('int float bool str bytes list tuple dict set frozenset range slice'),
  ...['deque', 'Counter', 'defaultdict', 'OrderedDict'].map((name) => `collections.${name}`),
])
const METHODS = byName({
  int: 'count index find rfind bit_length',
  str: 'format decode',
  bool: 'startswith endswith isdigit isalpha isalnum isspace isupper islower isnumeric',
  list: 'split rsplit splitlines',
  // Those of `str` and of `bytes` alike.
  other: 'join strip lstrip rstrip lower upper title replace encode keys values items',
})

export function typeOfLiteral(node: Node): string | undefined {
  const start = node.type.endsWith('string') ? node.find('string_start')[0] : undefined
  return start ? (start.text.toLowerCase().includes('b') ? 'bytes' : 'str') : LITERALS.get(node.type)
}

/** @param dotted the full name of what is called */
export function resultOfBuiltin(dotted: string): string | undefined {
  return TYPES.has(dotted) ? dotted : FUNCTIONS.get(dotted)
}

export function resultOfMethod(name: string): string | undefined {
  return METHODS.get(name)
}

export function resultOfOperation(operator: string, left: string, right: string): string {
  if ([left, right].every((name) => ['int', 'float', 'bool'].includes(name)))
    return ['/', '/='].includes(operator) || [left, right].includes('float') ? 'float' : 'int'
  return ['str', 'list', 'tuple', 'set', 'dict', 'bytes'].includes(left) ? left : 'other'
}
