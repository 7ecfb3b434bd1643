// Finds where code reads a clock or `random`, under whatever name it imported or wrapped them.
import { chunksOf } from './chunks'
import { boundName, IMPORT_STATEMENTS, readImports } from './imports'
import { stringOf } from './literals'
import { SCOPES, targetNames, wordsOf } from './statements'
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
const MODULES = ['time', 'datetime', 'random']
const TIME_CLOCKS = ['time', 'monotonic', 'perf_counter', 'process_time', 'thread_time'].flatMap((name) => [
  name,
  `${name}_ns`,
])
/** These read the clock only when they are given no time: at most this many arguments. */
const DEFAULTS_TO_NOW: Record<string, number> = { localtime: 0, gmtime: 0, ctime: 0, asctime: 0, strftime: 1 }
const DATETIME_CLOCK = /^datetime\.(datetime\.(now|utcnow|today)|date\.today)$/
const STAR_IMPORTED: Record<string, string[]> = {
  time: [...TIME_CLOCKS, ...Object.keys(DEFAULTS_TO_NOW)],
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

  constructor(private readonly before: ChanceNames) {}

  get names(): ChanceNames {
    return this.changed ?? this.before
  }

  follow(code: string): Omit<ChanceReading, 'line'>[] {
    // Most statements mention nothing of interest, and need not be parsed.
    const isOfInterest = (word: string) => MODULES.includes(word) || this.names.has(word) || this.names.has(`.${word}`)
    if (![...wordsOf(code)].some(isOfInterest)) return []
    return [...parse(code).root.walk((node) => !IMPORT_STATEMENTS.includes(node.type))].flatMap((node) => {
      if (IMPORT_STATEMENTS.includes(node.type)) this.noteImports(node)
      const isRunAsCode = ['eval', 'exec'].includes(node.parent?.parent?.get('function')?.text ?? '')
      if (node.type === 'string' && isRunAsCode) return this.follow(stringOf(node) ?? '')
      const name = node.field === 'object' || node.field === 'attribute' ? undefined : this.fullNameOf(node)
      return name ? this.noteUse(node, name) : []
    })
  }

  private noteImports(statement: Node): void {
    for (const each of readImports(statement)) {
      const { module, member } = each
      if (!MODULES.includes(module)) this.set(boundName(each), this.names.get(`.${member}`))
      else if (member === '*') for (const name of STAR_IMPORTED[module] ?? []) this.set(name, `${module}.${name}`)
      else this.set(boundName(each), member ? `${module}.${member}` : module)
    }
  }

  private noteUse(node: Node, name: string): Omit<ChanceReading, 'line'>[] {
    const { parent, field } = node
    if (field === 'name' || field === 'left' || node.ancestor('type')) return []
    const isAlias = field === 'right' && parent?.type === 'assignment'
    if (isAlias) for (const alias of targetNames(parent.get('left'))) this.set(alias, name)
    const argumentCount = field === 'function' ? (parent?.get('arguments')?.children.length ?? 0) : 0
    const chance = chanceOf(name, argumentCount)
    if (!chance || isAlias) return []
    // A definition reads nothing yet. Whoever calls it does.
    const wraps = chance === 'clock' ? 'time.time' : 'random.random'
    let isDeferred = false
    for (let scope = node.ancestor(...SCOPES); scope; scope = scope.ancestor(...SCOPES)) {
      const isNamedLambda = scope.type === 'lambda' && scope.field === 'right'
      for (const own of targetNames(isNamedLambda ? scope.parent?.get('left') : scope.get('name')))
        for (const key of [own, `.${own}`]) if (this.names.get(key) !== 'time.time') this.set(key, wraps)
      isDeferred ||= isNamedLambda || (scope.type === 'function_definition' && !node.ancestor('parameters'))
    }
    return isDeferred ? [] : [{ chance, isSeeding: name === 'random.seed' && argumentCount > 0 }]
  }

  private fullNameOf(node: Node | undefined): string | undefined {
    if (node?.type === 'identifier') return this.names.get(node.text)
    if (node?.type !== 'attribute') return undefined
    const [holder, attribute] = [this.fullNameOf(node.get('object')), node.get('attribute')?.text]
    const isLibrary = holder && (MODULES.includes(holder) || /^datetime\.\w+$/.test(holder))
    return isLibrary ? `${holder}.${attribute}` : this.names.get(`.${attribute}`)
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
  if (module !== 'time') return DATETIME_CLOCK.test(name) ? 'clock' : null
  return TIME_CLOCKS.includes(member) || argumentCount <= (DEFAULTS_TO_NOW[member] ?? -1) ? 'clock' : null
}
