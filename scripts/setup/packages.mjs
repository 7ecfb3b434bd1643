import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { announce, fingerprint, once, root, run, SetupError } from './steps.mjs'

/** As napi-rs names its packages. @param {string} platform @param {string} arch */
export function platformSuffix(platform, arch) {
  return `${platform}-${arch}${{ linux: '-gnu', win32: '-msvc' }[platform] ?? ''}`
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
      announce('Installing npm packages')
      // `npm ci` rejects a lock file that lacks other platforms' optional packages. No package needs its install script.
      const flags = ['--global=false', '--prefix', '.', '--include=dev', '--ignore-scripts', '--no-save']
      if (!run('npm', ['install', ...flags, '--no-audit', '--no-fund', '--loglevel=error'])) {
        throw new SetupError('npm could not install the packages.', 'Check the network, delete node_modules and retry.')
      }
      const binary = `@pydantic/monty-${platformSuffix(process.platform, process.arch)}`
      if (existsSync(join(root, 'node_modules', binary))) return
      // The lock file names this binary for Linux x64 alone, and npm then installs none elsewhere. Only Compare needs it.
      const wanted = `${binary}@${dependencies['@pydantic/monty']}`
      if (!run('npm', ['install', wanted, ...flags, '--no-audit', '--no-fund', '--loglevel=error']))
        announce(`${wanted} could not be installed, so Compare will lack that column.`)
    },
  })
}
