// Finds where code reads a clock or `random`, under whatever name it imported or wrapped them.
import { chunksOf } from './chunks'
import { type Import, readImports } from './imports'
import { stringOf } from './literals'
import { roleOf } from './names'
import { type Scope, type Scopes, scopesOf, type Variable } from './scopes'
import { wordsOf } from './statements'
import { type Node, parse } from './syntax'

type Chance = 'clock' | 'random'

/**
 * The names that lead to a clock or `random`, each with what it stands for: `clock` for `time.time`, say. A function
 * of the program's own stands for what it reads, and is listed as `.name` too, for when it is a method.
 */
export type ChanceNames = ReadonlyMap<string, string>

export interface ChanceReading {
  /** The first line of a top-level statement. */
  line: number
  chance: Chance
  /** It is `random.seed(…)` with a value, after which `random` is no chance. */
  isSeeding: boolean
}

export const NO_CHANCE_NAMES: ChanceNames = new Map()
const MODULES = ['time', 'timeit', 'datetime', 'random']
const TIME_CLOCKS = ['time', 'monotonic', 'perf_counter', 'process_time', 'thread_time'].flatMap((name) => [
  name,
  `${name}_ns`,
])
/** These read the clock only when they are given no time: at most this many arguments. */
const DEFAULTS_TO_NOW: Record<string, number> = { localtime: 0, gmtime: 0, ctime: 0, asctime: 0, strftime: 1 }
const DATETIME_CLOCK = /^datetime\.(datetime\.(now|utcnow|today)|date\.today)$/
const STAR_IMPORTED: Record<string, string[]> = {
  time: [...TIME_CLOCKS, ...Object.keys(DEFAULTS_TO_NOW)],
  timeit: ['timeit', 'repeat', 'default_timer'],
  datetime: ['datetime', 'date'],
  random: 'random seed randint randrange choice choices sample shuffle uniform gauss getrandbits Random'.split(' '),
}

/** @returns where running the source reads them, and the names that lead to them afterwards */
export function findChance(source: string, before: ChanceNames): { readings: ChanceReading[]; names: ChanceNames } {
  const finder = new ChanceFinder(before)
  const readings = chunksOf(source).flatMap(({ text, line }) => finder.follow(text).map((read) => ({ line, ...read })))
  return { readings, names: finder.names }
}

/** Whether any result could depend on where `random` starts. Code that is built at run time could do anything. */
export function mayUseRandom(source: string): boolean {
  return chunksOf(source)
    .filter(({ text }) => /random|eval|exec/.test(text))
    .flatMap(({ text }) => parse(text).root.find('identifier'))
    .some(({ text }) => ['random', 'eval', 'exec'].includes(text))
}

class ChanceFinder {
  private changed: Map<string, string> | null = null
  /** The globals are in `names`, which outlives the statement. */
  private readonly locals = new Map<Variable, string | undefined>()

  constructor(private readonly before: ChanceNames) {}

  get names(): ChanceNames {
    return this.changed ?? this.before
  }

  follow(code: string): Omit<ChanceReading, 'line'>[] {
    // Most statements mention nothing of interest, and need not be parsed.
    const isOfInterest = (word: string) => MODULES.includes(word) || this.names.has(word) || this.names.has(`.${word}`)
    if (![...wordsOf(code)].some(isOfInterest)) return []
    const { root } = parse(code)
    const scopes = scopesOf(root)
    return [...root.walk(({ type }) => type !== 'type')].flatMap((node) => {
      if (node.type === 'wildcard_import')
        for (const { module } of readImports(node.parent ?? node))
          for (const name of STAR_IMPORTED[module] ?? []) this.set(name, `${module}.${name}`)
      const isRunAsCode = ['eval', 'exec'].includes(node.parent?.parent?.get('function')?.text ?? '')
      if (node.type === 'string' && isRunAsCode) return this.follow(stringOf(node) ?? '')
      const variable = scopes.variableOf(node)
      const binding = variable?.bindings.find((each) => each.node === node)
      if (binding?.import) this.bind(variable, this.fullNameOfImport(binding.import))
      const alias = binding?.value && this.fullNameOf(binding.value, scopes)
      if (alias) this.bind(variable, alias)
      const isAliased = node.field === 'right' && scopes.variableOf(node.parent?.get('left'))
      const isUsed =
        node.field !== 'object' && node.field !== 'left' && !isAliased && (!variable || roleOf(node) === 'read')
      const name = isUsed ? this.fullNameOf(node, scopes) : undefined
      return name ? this.noteUse(node, name, scopes) : []
    })
  }

  private noteUse(node: Node, name: string, scopes: Scopes): Omit<ChanceReading, 'line'>[] {
    const argumentCount = node.field === 'function' ? (node.parent?.get('arguments')?.children.length ?? 0) : 0
    const chance = chanceOf(name, argumentCount)
    if (!chance) return []
    // A definition reads nothing yet. Whoever calls it does.
    const wraps = chance === 'clock' ? 'time.time' : 'random.random'
    let isDeferred = false
    for (let scope: Scope | null = scopes.scopeOf(node); scope; scope = scope.parent) {
      const { parent, field } = scope.node
      const own = scopes.variableOf(scope.node.get('name') ?? (field === 'right' ? parent?.get('left') : undefined))
      if (!own || scope.kind === 'comprehension') continue
      if (this.meaningOf(own) !== 'time.time') this.bind(own, wraps)
      if (this.names.get(`.${own.name}`) !== 'time.time') this.set(`.${own.name}`, wraps)
      isDeferred ||= scope.kind === 'function'
    }
    return isDeferred ? [] : [{ chance, isSeeding: name === 'random.seed' && argumentCount > 0 }]
  }

  private fullNameOfImport({ module, member }: Import): string | undefined {
    if (!MODULES.includes(module)) return this.names.get(`.${member}`)
    return member ? `${module}.${member}` : module
  }

  private fullNameOf(node: Node | undefined, scopes: Scopes): string | undefined {
    if (node?.type !== 'attribute') return this.meaningOf(scopes.variableOf(node))
    const [holder, attribute] = [this.fullNameOf(node.get('object'), scopes), node.get('attribute')?.text]
    const isLibrary = holder && (MODULES.includes(holder) || /^datetime\.\w+$/.test(holder))
    return isLibrary ? `${holder}.${attribute}` : this.names.get(`.${attribute}`)
  }

  private meaningOf(variable: Variable | undefined): string | undefined {
    return variable && (variable.scope.kind === 'module' ? this.names.get(variable.name) : this.locals.get(variable))
  }

  private bind(variable: Variable | undefined, meaning: string | undefined): void {
    if (variable?.scope.kind === 'module') this.set(variable.name, meaning)
    else if (variable) this.locals.set(variable, meaning)
  }

  private set(name: string, meaning: string | undefined): void {
    if (this.names.get(name) === meaning) return
    this.changed ??= new Map(this.before)
    if (meaning) this.changed.set(name, meaning)
    else this.changed.delete(name)
  }
}

function chanceOf(name: string, argumentCount: number): Chance | null {
  const [module, member = ''] = name.split('.')
  if (module === 'random') return member ? 'random' : null
  if (module === 'timeit') return member ? 'clock' : null
  if (module !== 'time') return DATETIME_CLOCK.test(name) ? 'clock' : null
  return TIME_CLOCKS.includes(member) || argumentCount <= (DEFAULTS_TO_NOW[member] ?? -1) ? 'clock' : null
}
