// Modules that a snippet imports from a mount. They run, but neither a probe nor a real host's checker can see them.
import { type Finding, isRefusal } from '@shared/findings'
import { overlap } from '@shared/positions'
import { FileSystem } from '../host/os/file-system'
import { findModule } from '../host/os/files-backend'
import { filesIn } from '../host/os/mounted-files'
import { topLevelName } from '../python/imports'
import type { Outline } from '../python/outline'
import { type Conditions, type RunRecord, workingDirectory } from '../run/record'

const UNSEEN =
  "The module is in a mount, and a real host's checker cannot see it either. Run the snippet anyway, or set the type check to warn."

/** Those of the snippet's own imports, and of the earlier ones that it uses. */
export function mountedModules(
  { conditions, after }: { conditions: Conditions; after: RunRecord | null },
  outline: Outline,
): Set<string> {
  const { mountedFiles } = conditions
  if (mountedFiles.mounts.length === 0) return new Set()
  const files = new FileSystem(mountedFiles.mounts, filesIn(mountedFiles, after?.hostState.files ?? null).root)
  const used = outline.of('attribute').flatMap((node) => outline.dotted(node) ?? [])
  const modules = new Set([...outline.imports.map(({ module }) => module), ...used].map(topLevelName))
  return new Set([...modules].filter((module) => module && findModule(files, module, [workingDirectory(conditions)])))
}

export function withMountAdvice(findings: Finding[], outline: Outline, mounted: Set<string>): Finding[] {
  const places = outline.imports.flatMap(({ module, node }) =>
    mounted.has(topLevelName(module)) ? outline.rangeOf(node.parent ?? node) : [],
  )
  const isAboutOne = (found: Finding) =>
    isRefusal(found) && found.code === 'import-not-found' && places.some((at) => overlap(found, at))
  return findings.map((found) => (isAboutOne(found) ? { ...found, help: UNSEEN } : found))
}
