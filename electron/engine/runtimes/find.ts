// Monty workers in a project: in its virtual environment, or its node_modules.
import { readdir, realpath, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { RuntimeInfo } from '@shared/reference'
import { bundledBinary } from '../locations'
import { identifyRuntime, type Runtime, RuntimeUnusable, whyNoHostModules } from '../monty/runtime'

const NAMES = ['monty', 'monty.exe']
const BINS = ['bin', 'Scripts', '']

/** @param path a binary, or a folder to look in */
export async function findRuntime(path: string): Promise<Runtime> {
  if (!(await stat(path).catch(() => null))?.isDirectory()) return identifyRuntime(path)
  const children = async (folder: string) => (await readdir(folder).catch(() => [])).map((name) => join(folder, name))
  const homes = [
    path,
    ...['.venv', 'venv', 'env', '.env'].map((name) => join(path, name)),
    ...(await children(join(path, 'node_modules/@pydantic'))),
  ]
  let refusal: unknown
  for (const candidate of homes.flatMap((home) => BINS.flatMap((bin) => NAMES.map((name) => join(home, bin, name))))) {
    if (!(await stat(candidate).catch(() => null))?.isFile()) continue
    try {
      return await identifyRuntime(await realpath(candidate))
    } catch (error) {
      refusal ??= error
    }
  }
  throw (
    refusal ??
    new RuntimeUnusable(
      `There is no monty binary in ${path}, in a virtual environment there, or in its node_modules/@pydantic.`,
    )
  )
}

export function runtimeInfo(runtime: Runtime): RuntimeInfo {
  const { path, version } = runtime
  return { path, version, isBundled: path === bundledBinary('monty'), noHostModules: whyNoHostModules(runtime) }
}
