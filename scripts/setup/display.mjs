// What a Linux machine needs before Electron can draw: shared libraries and, with no screen, Xvfb.
import { spawnSync } from 'node:child_process'
import { announce, onPath, run, SetupError } from './steps.mjs'

const LIBRARIES = 'libgtk-3-0 libnss3 libasound2 libgbm1 libxss1 libxtst6 fonts-dejavu-core'.split(' ')

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
}

/** @param {string} electron the executable */
export function ensureDisplayPackages(electron) {
  if (process.platform !== 'linux') return
  const lacksLibraries = spawnSync('ldd', [electron], { encoding: 'utf8' }).stdout?.includes('not found')
  const lacksXvfb = !hasDisplay() && !(onPath('xvfb-run') && onPath('xauth'))
  if (!lacksLibraries && !lacksXvfb) return

  const packages = [...(lacksXvfb ? ['xvfb', 'xauth'] : []), ...LIBRARIES]
  const remedy = `Run: sudo apt-get update && sudo apt-get install -y ${packages.join(' ')}`
  if (process.getuid?.() !== 0 || !onPath('apt-get')) throw new SetupError('Electron needs system packages.', remedy)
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
 * The command, under Xvfb if there is no screen.
 * @param {string} command @param {string[]} args @returns {[string, string[]]}
 */
export function withDisplay(command, args) {
  return hasDisplay() ? [command, args] : ['xvfb-run', ['-a', '-s', '-screen 0 1600x1000x24', command, ...args]]
}
