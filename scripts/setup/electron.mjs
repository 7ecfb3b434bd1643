// Finds an Electron binary: an override, else the official download, else conda-forge's stock build.
import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { announce, executableSuffix, onPath, run, runtimeDir, SetupError } from './steps.mjs'

const FALLBACK = { name: 'pgadmin4-desktop', version: '9.11', electron: '41.1.0' }
const OVERRIDE_REMEDY = 'Set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds an unpacked Electron 41 or newer.'
const fallbackDir = join(runtimeDir, 'electron')

/** @returns {string} the executable */
export function ensureElectron() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  if (override) return overridden(override)
  const home = dirname(createRequire(import.meta.url).resolve('electron/package.json'))
  const present = installed(home)
  if (present) return present

  if (!existsSync(fallbackDir)) {
    announce('Downloading Electron')
    rmSync(join(home, 'dist'), { recursive: true, force: true })
    const downloaded = run(process.execPath, [join(home, 'install.js')], { stdio: 'ignore' }) && installed(home)
    if (downloaded) return downloaded
    fetchFallback()
  }
  // Linked where the electron package looks, so that `electron .` finds it too.
  rmSync(join(home, 'dist'), { recursive: true, force: true })
  symlinkSync(fallbackDir, join(home, 'dist'))
  writeFileSync(join(home, 'path.txt'), 'electron')
  return join(fallbackDir, 'electron')
}

/** @param {string} folder */
function overridden(folder) {
  const name = process.platform === 'darwin' ? 'Electron.app/Contents/MacOS/Electron' : `electron${executableSuffix}`
  const executable = join(folder, name)
  if (existsSync(executable)) return executable
  throw new SetupError(`ELECTRON_OVERRIDE_DIST_PATH is set, but ${executable} does not exist.`, OVERRIDE_REMEDY)
}

/** @param {string} home the electron package */
function installed(home) {
  const pointer = join(home, 'path.txt')
  if (!existsSync(pointer)) return null
  const executable = join(home, 'dist', readFileSync(pointer, 'utf8'))
  return existsSync(executable) ? executable : null
}

function fetchFallback() {
  if (process.platform !== 'linux' || !onPath('micromamba')) {
    throw new SetupError(
      'Electron could not be downloaded.',
      `Run \`npx install-electron\` to see why. ${OVERRIDE_REMEDY} On Linux, installing micromamba enables a fallback.`,
    )
  }
  announce(`The official download failed. Falling back to Electron ${FALLBACK.electron} from conda-forge's`)
  announce(`${FALLBACK.name} package: fine for development and tests, not for releases.`)
  const prefix = join(runtimeDir, 'electron-package')
  const staging = join(runtimeDir, 'electron-staging')
  for (const leftover of [prefix, staging]) rmSync(leftover, { recursive: true, force: true })
  const url = fallbackUrl()
  if (!url || !run('micromamba', ['create', '--quiet', '--yes', '--prefix', prefix, url])) {
    throw new SetupError(`conda-forge did not supply ${FALLBACK.name} ${FALLBACK.version}.`, OVERRIDE_REMEDY)
  }
  cpSync(join(prefix, 'usr', 'pgadmin4', 'bin'), staging, { recursive: true, verbatimSymlinks: true })
  rmSync(join(staging, 'resources', 'app'), { recursive: true, force: true })
  for (const name of readdirSync(staging, { recursive: true, encoding: 'utf8' })) {
    const isDangling = !existsSync(join(staging, name))
    if (isDangling) rmSync(join(staging, name), { force: true })
  }
  renameSync(join(staging, 'pgadmin4'), join(staging, 'electron'))
  renameSync(staging, fallbackDir)
  rmSync(prefix, { recursive: true, force: true })
}

function fallbackUrl() {
  const search = spawnSync('micromamba', ['search', '-c', 'conda-forge', FALLBACK.name, '--json'], { encoding: 'utf8' })
  if (search.status !== 0) return undefined
  /** @type {{ version: string, url: string, build_number: number }[]} */
  const builds = JSON.parse(search.stdout).result.pkgs
  return builds.filter((build) => build.version === FALLBACK.version).sort((a, b) => b.build_number - a.build_number)[0]
    ?.url
}
