// What a Linux machine needs before Electron can draw: shared libraries and, with no screen, Xvfb.
import { spawnSync } from 'node:child_process'
import { announce, onPath, run, SetupError } from './steps.mjs'

const LIBRARIES = 'libgtk-3-0 libnss3 libasound2 libgbm1 libxss1 libxtst6 fonts-dejavu-core'.split(' ')
const RENAMED_FOR_64_BIT_TIME = ['libgtk-3-0', 'libasound2']

/** Ubuntu 24.04 and Debian 13 renamed some libraries. @param {(name: string) => boolean} isInstalled */
export function libraryPackages(isInstalled) {
  // apt's own library was renamed at the same time, and is there before any package list has been fetched.
  const isRenamed = ['libapt-pkg6.0t64', 'libapt-pkg7.0'].some(isInstalled)
  return LIBRARIES.map((name) => (isRenamed && RENAMED_FOR_64_BIT_TIME.includes(name) ? `${name}t64` : name))
}

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
}

/** @param {string} electron the executable @param {boolean} needsScreen */
export function ensureDisplayPackages(electron, needsScreen) {
  if (process.platform !== 'linux') return
  const missing = spawnSync('ldd', [electron], { encoding: 'utf8' }).stdout?.match(/\S+(?= => not found)/g) ?? []
  const lacksXvfb = needsScreen && !hasDisplay() && !(onPath('xvfb-run') && onPath('xauth'))
  if (missing.length === 0 && !lacksXvfb) return
  if (!onPath('apt-get')) {
    const wanted = [...new Set(missing), ...(lacksXvfb ? ['xvfb-run', 'xauth'] : [])]
    throw new SetupError('Electron needs system packages.', `Install those that provide: ${wanted.join(' ')}`)
  }

  const libraries = libraryPackages((name) => spawnSync('dpkg', ['--status', name]).status === 0)
  const packages = [...(lacksXvfb ? ['xvfb', 'xauth'] : []), ...libraries]
  const remedy = `Run: sudo apt-get update && sudo apt-get install -y ${packages.join(' ')}`
  if (process.getuid?.() !== 0) throw new SetupError('Electron needs system packages.', remedy)
  announce(`Installing system packages: ${packages.join(' ')}`)
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  // Finishes an installation that an interrupted set-up left half done.
  run('dpkg', ['--configure', '-a'], { env })
  run('apt-get', ['update', '-qq'], { env })
  if (!run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages], { env })) {
    throw new SetupError('apt-get could not install the system packages.', remedy)
  }
}

/**
 * The command, under Xvfb if there is no screen. * @param {string} command @param {string[]} args @returns {[string, string[]]}
 */
export function withDisplay(command, args) {
  if (hasDisplay()) return [command, args]
  return ['xvfb-run', ['-a', '-s', '-screen 0 1600x1000x24', command, ...args]]
}
