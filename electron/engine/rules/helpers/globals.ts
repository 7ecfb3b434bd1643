// Gives a name to each helper, import and builtin that edits have marked: one that nothing shadows where it is used,
// and that takes nothing from the program.
import type { Edit } from '../../python/edits'
import { boundName, formatImport, type Import } from '../../python/imports'
import { statementOf } from '../../python/outline'
import type { Binding } from '../../python/scopes'
import { lineEndOf } from '../editing/lines'
import type { Subject } from '../rule'
import { helper, helperNamed, MARK } from './library'
import { type Additions, openingOf, placed } from './placing'
import {
  aliasedBuiltin,
  BUILTIN_PREFIX,
  type Definition,
  earlierDefinitionOf,
  type Section,
  sectionsOf,
} from './section'

class BuiltinIsLost extends Error {}

/** @returns null if an earlier snippet has rebound a builtin that is needed */
export function withGlobals(
  edits: Edit[],
  takenOver: string[],
  subject: Subject,
): { edits: Edit[]; additions: Edit[] } | null {
  if (takenOver.length === 0 && !edits.some(({ text }) => text.includes(MARK))) return { edits, additions: [] }
  const globals = new Globals(edits, takenOver, subject)
  try {
    for (const name of takenOver) globals.named(helper(name))
    const named = edits.map((edit) => ({ ...edit, text: globals.named(edit.text) }))
    return { edits: named, additions: placed(globals.additions, globals.home, edits, subject.outline) }
  } catch (error) {
    if (error instanceof BuiltinIsLost) return null
    throw error
  }
}

class Globals {
  readonly additions: Additions = { aliases: [], imports: [], helpers: [] }
  /** The section that new helpers go to. Those in it, and before it, can be used. */
  readonly home: Section | undefined
  /** The first offset in the program at which anything is marked. */
  readonly firstUse: number = Infinity
  private readonly names = new Map<string, string>()
  /** By mark, the offsets in the program at which it is used. */
  private readonly sites = new Map<string, number[]>()

  constructor(
    private readonly edits: Edit[],
    private readonly takenOver: string[],
    private readonly subject: Subject,
  ) {
    for (const { start, text } of edits)
      for (const mark of text.split(MARK).filter((_, at) => at % 2 === 1)) {
        if (!this.sites.get(mark)?.push(start)) this.sites.set(mark, [start])
        this.firstUse = Math.min(this.firstUse, start)
      }
    const sections = sectionsOf(subject.outline)
    const isOpening = (section: Section) => section.start <= (openingOf(subject.outline).next?.start ?? 0)
    this.home = sections.findLast((section) => section.start <= this.firstUse || isOpening(section))
  }

  /** The text, with a name in place of each mark. */
  named(text: string): string {
    return text
      .split(MARK)
      .map((part, at) => (at % 2 === 0 ? part : (this.names.get(part) ?? this.nameFor(part))))
      .join('')
  }

  private nameFor(mark: string): string {
    const [kind, name = '', member] = mark.split(' ')
    if (kind === 'helper') return this.ofHelper(mark, name)
    const chosen =
      kind === 'builtin'
        ? this.ofBuiltin(mark, name)
        : this.ofImport(mark, { module: name, member: member || null, alias: null })
    this.names.set(mark, chosen)
    return chosen
  }

  private ofBuiltin(mark: string, name: string): string {
    const { outline } = this.subject
    if (!this.isShadowed(name, mark) && this.bindingsOf(name).length === 0 && !outline.earlier.meaningOf(name))
      return name
    const known = openingOf(outline)
      .statements.find((statement) => aliasedBuiltin(statement) === name)
      ?.children[0]?.get('left')?.text
    if (known && !this.isShadowed(known, mark)) return known
    const wanted = BUILTIN_PREFIX + name
    const earlier = outline.earlier
      .variablesNamed(wanted)
      .flatMap(({ variable }) => variable.bindings)
      .at(-1)
    if (earlier && aliasedBuiltin(statementOf(earlier.node)) && !outline.variableOf(wanted)?.bindings.length)
      return wanted
    if (outline.earlier.meaningOf(name)) throw new BuiltinIsLost()
    const alias = this.freeName(wanted, mark)
    this.additions.aliases.push(`${alias} = ${name}`)
    return alias
  }

  private ofImport(mark: string, wanted: Omit<Import, 'node'>): string {
    const { outline, catalog } = this.subject
    const name = boundName(wanted)
    const isSame = (other: Omit<Import, 'node'> | 'bound' | undefined) =>
      typeof other === 'object' && formatImport(other) === formatImport(wanted)
    const bindings = this.bindingsOf(name)
    const earlier = outline.earlier.meaningOf(name)
    const isUsable =
      bindings.every((each) => isSame(each.import)) && (!earlier || isSame(earlier) || bindings.length > 0)
    if (isUsable && !this.isShadowed(name, mark) && catalog.members(null, name).length === 0) {
      const isThere = ({ node }: Binding) =>
        openingOf(outline).statements.includes(statementOf(node)) &&
        !this.isReplaced(node.start) &&
        node.end <= this.firstUse
      if (!bindings.some(isThere)) this.additions.imports.push(wanted)
      return name
    }
    const known = outline.imports.find(({ module, member, alias, node }) => {
      const isSoleUse =
        alias && this.bindingsOf(alias).length === 1 && !this.isShadowed(alias, mark) && !this.isReplaced(node.start)
      return (
        isSoleUse &&
        isSame({ module, member, alias: null }) &&
        openingOf(outline).statements.includes(statementOf(node))
      )
    })
    const alias = known?.alias ?? this.freeName(name, mark, 2)
    if (!known) this.additions.imports.push({ ...wanted, alias })
    return alias
  }

  private ofHelper(mark: string, wanted: string): string {
    const { outline } = this.subject
    const found = helperNamed(wanted)
    if (!found) throw new Error(`There is no helper ${wanted}`)
    const usable = sectionsOf(outline).filter(({ start }) => start <= (this.home?.start ?? -1))
    const isAlone = (name: string, count: number) =>
      this.bindingsOf(name).filter(({ node }) => !this.isReplaced(node.start)).length === count
    const isWanted = (definition: Definition) => definition.helper.name === wanted
    const known = [
      ...usable.flatMap(({ definitions }) => definitions.filter(isWanted)).filter(({ name }) => isAlone(name, 1)),
      ...[wanted, `${wanted}2`]
        .flatMap((name) => (isAlone(name, 0) && earlierDefinitionOf(name, outline)) || [])
        .filter(isWanted),
    ]
    const unshadowed = known.find(({ name }) => !this.isShadowed(name, mark))
    const name =
      unshadowed?.name ??
      (this.takenOver.includes(wanted) && !known[0] && !this.isShadowed(wanted, mark)
        ? wanted
        : this.freeName(wanted, mark))
    this.names.set(mark, name)
    // Its text names the helpers that it uses, which so come before it.
    const text = unshadowed ? null : known[0] ? `${name} = ${known[0].name}` : this.named(found.text)
    if (text) this.additions.helpers.push({ text, isStandIn: found.isStandIn })
    return name
  }

  private freeName(wanted: string, mark: string, firstNumber = 1): string {
    const { outline, catalog } = this.subject
    for (let number = firstNumber; ; number++) {
      const name = number === 1 ? wanted : `${wanted}${number}`
      const isUsed =
        outline.variableOf(name) || outline.earlier.meaningOf(name) || catalog.members(null, name).length > 0
      if (!isUsed && !this.isShadowed(name, mark) && ![...this.names.values()].includes(name)) return name
    }
  }

  private bindingsOf(name: string): Binding[] {
    return this.subject.outline.variableOf(name)?.bindings ?? []
  }

  /** An edit at the end of a scope's last line may belong to it, so that counts as inside. */
  private isShadowed(name: string, mark: string): boolean {
    const { scopes } = this.subject.outline
    const sites = this.sites.get(mark) ?? []
    if (sites.length === 0 || scopes.isFree(name)) return false
    return scopes.all.some(({ kind, variables, node }) => {
      const end = kind !== 'module' && variables.has(name) ? lineEndOf(node) : -1
      return end >= 0 && sites.some((site) => node.start <= site && site <= end)
    })
  }

  private isReplaced(offset: number): boolean {
    const isMoved = this.edits.some(({ copiedFrom }) => copiedFrom === offset)
    return !isMoved && this.edits.some(({ start, end }) => start <= offset && offset < end)
  }
}
