// Ways to change a program that make no difference to Python, and that mislead a rule which goes by spelling.
import { applyEdits, insert, replace } from '../python/edits'
import { isEchoed } from '../python/names'
import { Outline } from '../python/outline'
import { startsItsLine } from '../rules/editing/lines'
import { allHelpers } from '../rules/helpers/library'

const BUILTINS = 'list str len type iter next isinstance getattr repr dict tuple object sorted slice'.split(' ')
/** What helpers import, and what rewrites call their own variables. */
const BROUGHT_IN = 'Any partial re sys TYPE_CHECKING items item run advance args kwargs'.split(' ')

/**
 * Each gives the edits for one disturbance, or none if the program has no place for it.
 * `pick` chooses among things, and `used` has the names that Fix all adds to the undisturbed program.
 */
export const DISTURBANCES = {
  'rename a variable to a builtin': (outline, pick) => renamed(outline, pick, BUILTINS),

  'rename a variable to a name that rewrites use': (outline, pick, used) =>
    renamed(outline, pick, [...BROUGHT_IN, ...allHelpers().flatMap(({ name }) => (used.has(name) ? name : []))]),

  'reuse a name in another scope'(outline, pick) {
    const name = pick(boundOnce(outline, ['class', 'function', 'import']))?.name
    const other = outline.freeName('elsewhere')
    const body = pick([
      `(${name}):\n    return [*${name}], ${name}[0], not ${name}, ${name} < [3], ${name}.count(1)`,
      `(${name}):\n    return ${outline.meaningOf('len') ? name : `len(${name})`}`,
      `(given):\n    class ${name}:\n        size = value = name = given\n    return ${name}.size, ${name}().value, ${name}().name`,
      `(given):\n    ${name} = lambda: given\n    return [each for each in ${name}()]`,
    ])
    return name ? [insert(pick(topLevel(outline)).start, `def ${other}${body}\nprint(${other}([2, 1]))\n`)] : []
  },

  'alias a value'(outline, pick) {
    const variable = pick(boundOnce(outline, ['class', 'function', 'assignment']))
    const next = variable && topLevel(outline).find(({ start }) => start > variable.bindings[0].node.start)
    const later = next ? variable.reads.filter((read) => read.start >= next.start && !isShown(read)) : []
    const alias = outline.freeName('alias')
    return later.length > 0 ? [insert(next.start, `${alias} = ${variable.name}\n`), replace(pick(later), alias)] : []
  },

  'put code in a comment or a string'(outline, pick) {
    const line = pick(outline.source.split('\n').filter((each) => each.trim())).trim()
    const { start } = pick(topLevel(outline))
    return [insert(start, pick([`# ${line}\n`, `print(${JSON.stringify(line)})\n`]))]
  },
}

export function disturbed(source, kind, pick, used) {
  return applyEdits(source, DISTURBANCES[kind](new Outline(source), pick, used))
}

/** A docstring and an import from `__future__` must stay first. */
function topLevel({ root }) {
  return root.children.filter((node, at) => startsItsLine(node) && (at > 0 || root.children.length === 1))
}

function boundOnce({ scopes, root }, kinds) {
  const isAtTheTop = (node) => !node.ancestor('block') && root.contains(node)
  return [...scopes.module.variables.values()].filter(
    ({ bindings }) => bindings.length === 1 && kinds.includes(bindings[0].kind) && isAtTheTop(bindings[0].node),
  )
}

/** `f'{name=}'` prints the name itself. */
function isShown(node) {
  const field = node.ancestor('interpolation')
  return Boolean(field && isEchoed(field))
}

function renamed(outline, pick, names) {
  const keywords = new Set(outline.of('keyword_argument').map((node) => node.get('name').text))
  const isPrivate = ({ name, bindings, uses }) =>
    bindings.length > 0 &&
    bindings.every(({ kind }) => !['function', 'class', 'import', 'type'].includes(kind)) &&
    !keywords.has(name) &&
    uses.every((use) => use.type === 'identifier' && !isShown(use))
  const variable = pick(
    outline.scopes.all.flatMap(({ kind, variables }) =>
      kind === 'class' ? [] : [...variables.values()].filter(isPrivate),
    ),
  )
  if (!variable) return []
  const taken = new Set(variable.scope.node.find('identifier').map(({ text }) => text))
  const name = pick(names.filter((each) => !taken.has(each)))
  return name ? variable.uses.map((use) => replace(use, name)) : []
}
