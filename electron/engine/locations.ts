// Where the files that ship with the playground are, in a checkout, an installed package or a packaged app.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

function findRoot(folder: string): string {
  return existsSync(join(folder, 'package.json')) || dirname(folder) === folder ? folder : findRoot(dirname(folder))
}

const APP_ROOT = findRoot(dirname(fileURLToPath(import.meta.url)))
export const RESOURCES = join(APP_ROOT, 'resources')

export function bundledBinary(name: 'monty' | 'ty'): string {
  const file = process.platform === 'win32' ? `${name}.exe` : name
  const [usual, windows] = [join(APP_ROOT, '.runtime/monty/bin', file), join(APP_ROOT, '.runtime/monty/Scripts', file)]
  return existsSync(windows) ? windows : usual
}
