// The helpers that rewrites put into a snippet. Each is one top-level statement of a .py file, and no two share a name.
//
// Those in this folder are written for Monty, and no rule touches them. Those in ../stand_ins/ are rewritten with the
// program, so `heappush` learns to call `__lt__` where a class has one. A file there that is named after a module
// stands in for it, with its names that do not start with `_`; `html_escape` stands for `html.escape`. So
// does a helper that the file imports, as in `import ABC as ABC`.
import { groupBy } from '../../group-by'
import { recentMemo } from '../../memo'
import { applyEdits, replace } from '../../python/edits'
import { IMPORT_STATEMENTS } from '../../python/imports'
import { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { lineEndOf } from '../editing/lines'

export interface Helper {
  name: string
  isStandIn: boolean
  /** With a mark in place of each global name. */
  text: string
  statement: Node
}

const SOURCES = import.meta.glob<string>(['./*.py', '../stand_ins/*.py'], {
  query: '?raw',
  import: 'default',
  eager: true,
})

/** No Python source can hold a NUL, so it is safe to mark with. globals.ts puts a name in place of each mark. */
export const MARK = '\0'

/** A helper's name, for a rewrite's text. It brings the helper along, under another name if this one is taken. */
export function helper(name: string): string {
  return `${MARK}helper ${name}${MARK}`
}

/** A name that the snippet is to import, if it does not yet. */
export function imported(module: string, member: string | null): string {
  return `${MARK}import ${module} ${member ?? ''}${MARK}`
}

/** A builtin, by a name that nothing shadows. */
export function builtin(name: string): string {
  return `${MARK}builtin ${name}${MARK}`
}

/** By name, the files that may define it. Only those are parsed. */
let filesByName: Map<string, { path: string }[]> | undefined

export function helperNamed(name: string): Helper | undefined {
  filesByName ??= groupBy(
    Object.entries(SOURCES).flatMap(([path, source]) =>
      [...source.matchAll(/^(?:async def |def |class )?(\w+)/gm)].map(([, word = '']) => ({ path, word })),
    ),
    ({ word }) => word,
  )
  return filesByName
    .get(name)
    ?.map(({ path }) => helpersIn(path).get(name))
    .find(Boolean)
}

export function hasStandIns(module: string): boolean {
  return pathOf(module) in SOURCES
}

export function standInFor(module: string, member: string): Helper | undefined {
  if (!hasStandIns(module) || member.startsWith('_')) return undefined
  const helpers = helpersIn(pathOf(module))
  return (
    helpers.get(`${module.split('.').at(-1)}_${member}`) ??
    helpers.get(member) ??
    (SOURCES[pathOf(module)]?.includes(`import ${member} as ${member}\n`) ? helperNamed(member) : undefined)
  )
}

export function allHelpers(): Helper[] {
  return Object.keys(SOURCES).flatMap((path) => [...helpersIn(path).values()])
}

/** The identifier that a definition or an assignment binds. */
export function nameBoundBy(statement: Node): Node | undefined {
  const inner =
    statement.get('definition') ?? (statement.type === 'expression_statement' ? statement.children[0] : statement)
  return inner?.get(inner.type === 'assignment' ? 'left' : 'name')
}

function pathOf(module: string): string {
  return `../stand_ins/${module.replaceAll('.', '_')}.py`
}

const helpersIn = recentMemo(100, (path) => {
  const outline = new Outline(SOURCES[path] ?? '')
  const marks = [...outline.scopes.module.variables.values()].flatMap(({ name, bindings: [binding], uses }) => {
    const from = binding?.import
    const mark = !binding
      ? builtin(name)
      : from && !from.module.startsWith('.')
        ? imported(from.module, from.member)
        : helper(name)
    return uses.filter(({ type }) => type === 'identifier').map((use) => replace(use, mark))
  })
  const statements = outline.root.children.filter(({ type }) => !IMPORT_STATEMENTS.includes(type))
  return new Map(
    statements.map((statement): [string, Helper] => {
      const name = nameBoundBy(statement)?.text ?? ''
      const own = marks.filter((mark) => statement.contains(mark))
      const text = applyEdits(outline.source, own, statement.start, lineEndOf(statement))
      return [name, { name, isStandIn: path.startsWith('../'), text, statement }]
    }),
  )
})
