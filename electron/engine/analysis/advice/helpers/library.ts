// The helpers that rewrites put into a snippet. Each is one top-level statement of a .py file in this folder. A file
// that is named after a module stands in for that module, with the names that do not start with `_`.
import { recentMemo, weakMemo } from '../../../memo'
import { applyEdits, replace } from '../../../python/edits'
import { boundName, formatImport, IMPORT_STATEMENTS, readImports } from '../../../python/imports'
import { Outline } from '../../../python/outline'
import type { Node } from '../../../python/syntax'

export interface Helper {
  name: string
  /** The other helpers that it uses. */
  uses: string[]
  /** One name each. */
  imports: string[]
  /** The builtins and imported names that it reads, which a snippet must not have rebound. */
  reads: string[]
  /** Its text, with the names that the helpers have in a snippet. */
  format(nameOf: (helper: string) => string): string
}

const SOURCES = import.meta.glob<string>('./*.py', { query: '?raw', import: 'default', eager: true })

/** No Python source can hold a NUL, so it is safe to mark with. */
export const MARKED = /\0([^\0]+)\0/g

/** A helper's name, for a rewrite's text. It may be given another, if the snippet has a use for this one. */
export function helper(name: string): string {
  return `\0${name}\0`
}

/** A name that the snippet is to import from a module, if it does not yet. */
export function imported(module: string, member: string): string {
  return `\0${module}.${member}\0`
}

export function hasStandIn(module: string, member: string): boolean {
  const source = SOURCES[`./${module.replaceAll('.', '_')}.py`]
  return source !== undefined && !member.startsWith('_') && helpersIn(source).has(member)
}

export function standInsFor(module: string): string[] {
  const source = SOURCES[`./${module.replaceAll('.', '_')}.py`]
  return source === undefined ? [] : [...helpersIn(source).keys()].filter((name) => !name.startsWith('_'))
}

export function allHelpers(): Helper[] {
  return Object.values(SOURCES).flatMap((source) => [...helpersIn(source).values()])
}

const helperNamed = recentMemo(500, (name): Helper => {
  const sources = Object.values(SOURCES).filter((source) => source.includes(name))
  const found = sources.map((source) => helpersIn(source).get(name)).find(Boolean)
  if (!found) throw new Error(`There is no helper ${name}`)
  return found
})

/** These helpers and all that they use, each after what it uses. */
export function withDependencies(names: Iterable<string>): Helper[] {
  const [seen, ordered]: [Set<string>, Helper[]] = [new Set(), []]
  const visit = (name: string) => {
    if (seen.has(name)) return
    seen.add(name)
    helperNamed(name).uses.forEach(visit)
    ordered.push(helperNamed(name))
  }
  for (const name of names) visit(name)
  return ordered
}

const helpersIn = recentMemo(100, (source) => {
  const outline = new Outline(source)
  const statements = outline.root.children.filter(({ type }) => !IMPORT_STATEMENTS.includes(type))
  const fromOtherFiles = outline.imports.filter(({ module }) => module.startsWith('.'))
  const helperNames = new Set([...statements.map(nameDefinedBy), ...fromOtherFiles.map(boundName)])
  return new Map(
    statements.map((statement): [string, Helper] => {
      const name = nameDefinedBy(statement)
      const names = statement.find('identifier').filter((node) => outline.variableOf(node)?.scope.kind === 'module')
      const mentions = names.filter(({ text }) => helperNames.has(text))
      const imports = outline.imports.filter(
        (each) => !fromOtherFiles.includes(each) && names.some(({ text }) => text === boundName(each)),
      )
      const end = source.indexOf('\n', statement.end)
      return [
        name,
        {
          name,
          uses: [...new Set(mentions.map(({ text }) => text))].filter((other) => other !== name),
          imports: imports.map(formatImport),
          reads: names.filter((node) => !helperNames.has(node.text) && !node.ancestor('type')).map(({ text }) => text),
          format: (nameOf) =>
            applyEdits(
              source,
              mentions.map((node) => replace(node, nameOf(node.text))),
              statement.start,
              end,
            ),
        },
      ]
    }),
  )
})

export function nameDefinedBy(statement: Node): string {
  const inner =
    statement.get('definition') ?? (statement.type === 'expression_statement' ? statement.children[0] : statement)
  return (inner?.get('name') ?? inner?.get('left'))?.text ?? ''
}

export const FIRST_LINE = '# Helpers that stand in for what Monty lacks.'
export const LAST_LINE = '# End of the helpers.'

/** The part of a snippet that rewrites have put helpers in. */
export const sectionOf = weakMemo(({ source, root }: Outline) => {
  const start = `\n${source}`.indexOf(`\n${FIRST_LINE}\n`)
  const end = start < 0 ? -1 : source.indexOf(`\n${LAST_LINE}`, start)
  const statements = root.children.filter((node) => start < node.start && node.start < end)
  const definitions = statements.filter(({ type }) => !IMPORT_STATEMENTS.includes(type))
  return {
    start: end < 0 ? null : start,
    end,
    imports: statements.filter((node) => !definitions.includes(node) && readImports(node).length > 0),
    /** By the helper's own name, without the number that a clash has given it. */
    definitions: new Map(definitions.map((node) => [nameDefinedBy(node).replace(/\d+$/, ''), node])),
  }
})

/** Whether the node is in a helper: in any, or in these or one that they use. */
export function isInHelper(node: Node, outline: Outline, ...names: string[]): boolean {
  const { start, end, definitions } = sectionOf(outline)
  if (start === null || node.start < start || node.start > end) return false
  const holds = ({ name }: Helper) => {
    const definition = definitions.get(name)
    return definition && definition.start <= node.start && node.end <= definition.end
  }
  return names.length === 0 || withDependencies(names).some(holds)
}

/** Whether the node is the name of one of these helpers. */
export function isHelper(node: Node | undefined, outline: Outline, ...names: string[]): boolean {
  const { definitions } = sectionOf(outline)
  return names.some((name) => {
    const definition = definitions.get(name)
    return definition
      ? nameDefinedBy(definition) === node?.text
      : node?.text === name && outline.earlier.meaningOf(name) !== null
  })
}
