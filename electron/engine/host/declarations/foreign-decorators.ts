// Decorators such as `@app.tool()`, which come from a package that only real Python has.
import { decoratorsOf } from '../../python/functions'
import { topLevelName } from '../../python/imports'
import { wordsOf } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { type Catalog, isKind, type Scope } from './catalog'

const OWN_MODULES = ['functools', 'typing', 'typing_extensions', 'dataclasses', 'abc', 'warnings', 'contextlib']

export function foreignDecorators(catalog: Catalog, scope: Scope, declaration: Node): Node[] {
  const isImported = (name: string) => {
    const module = scope.imports.get(name)?.module
    return (
      module !== undefined &&
      !module.startsWith('.') &&
      !OWN_MODULES.includes(topLevelName(module)) &&
      !catalog.moduleNames.includes(module)
    )
  }
  return decoratorsOf(declaration).filter(({ text }) => {
    const [root = ''] = wordsOf(text)
    const member = scope.names.get(root)?.at(-1)
    if (member) return isKind(member, 'variable') && [...wordsOf(member.declaration.value ?? '')].some(isImported)
    return isImported(root) || /^@\w+\.tool/.test(text)
  })
}
