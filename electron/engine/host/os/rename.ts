// Moving a file or a folder, with the official client's errors. An overlay's differ.
import { isUnder } from '@shared/files'
import { osError } from './errors'
import type { Lookup, MountedTree, Place } from './mounted-tree'
import { childOf, namesIn, type TreeNode } from './tree'

const MOVED: Lookup = { isWrite: true, keepsLink: true }

export function rename(tree: MountedTree, path: string, target: string): void {
  const mount = tree.mountOf(path)
  if (mount !== tree.mountOf(target)) throw osError('otherMount', path, target)
  for (const each of [path, target]) tree.namesInMount(each, true)
  for (const each of [path, target]) tree.refuseMountItself(each)
  const [from, to] =
    mount?.mode === 'overlay' ? placesToMoveInOverlay(tree, path, target) : placesToMove(tree, path, target)
  if (!from.node) throw osError('missing', path)
  tree.put(from, null)
  tree.put(to, from.node)
}

/** In the order in which Linux objects. */
function placesToMove(tree: MountedTree, path: string, target: string): [Place, Place] {
  const from = tree.find(path, MOVED)
  const to = tree.find(target, MOVED, path)
  const [source, destination] = [pathOf(from), pathOf(to)]
  if (!from.node || source === destination) return [from, to]
  if (isUnder(destination, source)) throw osError('intoItself', path)
  if (isUnder(source, destination)) throw osError('notEmpty', path)
  refuseToReplace(from, to, path)
  return [from, to]
}

function placesToMoveInOverlay(tree: MountedTree, path: string, target: string): [Place, Place] {
  const to = tree.find(target, MOVED)
  const from = tree.find(path, MOVED)
  const isDeleted = !from.node && tree.deleted.has(pathOf(from))
  if (!isDeleted) refuseToReplace(from, to, target)
  if (from.node?.kind !== 'folder') return [from, to]
  if (pathOf(to).startsWith(`${pathOf(from)}/`)) throw osError('intoItselfInOverlay', path)
  if (holdsLink(from.node)) throw osError('denied', path)
  return [from, to]
}

function pathOf({ names }: Place): string {
  return `/${names.join('/')}`
}

function refuseToReplace({ node }: Place, { node: old }: Place, named: string): void {
  const isFolder = node?.kind === 'folder'
  if (old && isFolder !== (old.kind === 'folder')) throw osError(isFolder ? 'notFolder' : 'isFolder', named)
  if (old?.kind === 'folder' && namesIn(old).length > 0) throw osError('notEmpty', named)
}

function holdsLink(node: TreeNode | undefined): boolean {
  return node?.kind === 'folder' ? namesIn(node).some((name) => holdsLink(childOf(node, name))) : node?.kind === 'link'
}
