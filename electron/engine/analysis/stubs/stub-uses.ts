// Where a snippet uses a type from the stubs as a value. The checker allows it, but a real host must then supply it.
import { type Finding, finding } from '@shared/findings'
import { type Catalog, isKind } from '../../host/declarations/catalog'
import { builtinBase, classInfo } from '../../host/declarations/class-info'
import { applyEdits, replace } from '../../python/edits'
import type { Outline } from '../../python/outline'

export function stubTypeUses(catalog: Catalog, outline: Outline): Finding[] {
  const { source } = outline
  const classes = [...outline.scopes.module.variables.keys()]
    .map((name) => catalog.members(null, name).at(-1))
    .filter((member) => isKind(member, 'class'))
  return classes.flatMap((member) => {
    const { name } = member.declaration
    const uses = outline.reads(name)
    const [first] = uses
    if (!first || outline.meaningOf(name)) return []
    const at = outline.rangeOf(first)
    const info = classInfo(catalog, member)
    if (info.style !== 'exception') {
      const message = `\`${name}\` is used as a value, so a real host must supply it as well as declare it.`
      return [finding('stubs', 'info', 'stub-type-as-value', message, at)]
    }
    const base = builtinBase(info)
    const message = `\`${name}\` can never be caught or raised by name: a host's exception arrives as \`${base}\` and a message.`
    const fix = {
      title: `Use ${base}`,
      source: applyEdits(
        source,
        uses.map((node) => replace(node, base)),
      ),
    }
    return [{ ...finding('stubs', 'warning', 'uncatchable-exception', message, at), fix }]
  })
}
