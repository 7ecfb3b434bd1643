// The host worker has no modules of the stubs to import, so an import of one becomes an assignment.
import { reprString } from '../../monty/repr'
import { boundName, type Import, topLevelName } from '../../python/imports'
import { absoluteModule, type Catalog } from '../declarations/catalog'

/** null if what is imported is not a stub file. */
export function linkCode(catalog: Catalog, importer: string | null, imported: Import): string | null {
  const module = absoluteModule(importer, imported.module)
  if (!catalog.moduleNames.includes(module)) return null
  const object = `__module__(${reprString(imported.member || imported.alias ? module : topLevelName(module))})`
  if (imported.member !== '*')
    return `${boundName(imported)} = ${object}${imported.member ? `.${imported.member}` : ''}`
  const members = [...(catalog.scopes.get(module)?.names.keys() ?? [])]
  return members.map((member) => `if hasattr(${object}, '${member}'): ${member} = ${object}.${member}`).join('\n')
}
