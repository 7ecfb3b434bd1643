import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { announce, fingerprint, once, root, run, SetupError } from './steps.mjs'

/** As napi-rs names its packages. @param {string} platform @param {string} arch */
export function platformSuffix(platform, arch) {
  return `${platform}-${arch}${{ linux: '-gnu', win32: '-msvc' }[platform] ?? ''}`
}

/** `npm ci` rejects a lock file that lacks other platforms' optional packages. No package needs its install script. */
const INSTALL = [
  ...['install', '--global=false', '--prefix', '.', '--include=dev', '--ignore-scripts', '--no-save'],
  ...['--no-audit', '--no-fund', '--loglevel=error'],
]

/** @param {string} folder one with a package.json @param {string} what */
export function installPackages(folder, what) {
  announce(`Installing ${what}`)
  if (!run('npm', INSTALL, { cwd: folder })) {
    throw new SetupError(
      `npm could not install ${what}.`,
      `Check the network, delete ${join(folder, 'node_modules')} and retry.`,
    )
  }
}

export function ensurePackages() {
  const manifest = readFileSync(join(root, 'package.json'), 'utf8')
  const { dependencies, devDependencies } = JSON.parse(manifest)
  const names = Object.keys({ ...dependencies, ...devDependencies })
  const lock = join(root, 'package-lock.json')
  once({
    stamp: join(root, 'node_modules', '.setup-stamp'),
    inputs: () => fingerprint(manifest, existsSync(lock) ? readFileSync(lock) : ''),
    intact: () => names.every((name) => existsSync(join(root, 'node_modules', name, 'package.json'))),
    work() {
      installPackages(root, 'the npm packages')
      const binary = `@pydantic/monty-${platformSuffix(process.platform, process.arch)}`
      if (existsSync(join(root, 'node_modules', binary))) return
      // The lock file names this binary for Linux x64 alone, and npm then installs none elsewhere. Only Compare needs it.
      const wanted = `${binary}@${dependencies['@pydantic/monty']}`
      if (!run('npm', [...INSTALL, wanted]))
        announce(`${wanted} could not be installed, so Compare will lack that column.`)
    },
  })
}
