import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { ensureBuild } from './build.mjs'
import { ensureCPythonSnapshot } from './cpython.mjs'
import { ensureDisplayPackages } from './display.mjs'
import { ensureElectron } from './electron.mjs'
import { ensurePackages } from './packages.mjs'
import { ensureWorker } from './python-packages.mjs'
import { root, SetupError } from './steps.mjs'

/** Everything that the command line needs. */
export function setUpEngine() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
  if (major < 20 || (major === 20 && minor < 19)) {
    throw new SetupError(`Node ${process.versions.node} is too old.`, 'Install Node 20.19 or newer.')
  }
  // An installed package is already built and has no sources.
  const isCheckout = existsSync(join(root, 'electron.vite.config.ts'))
  if (isCheckout) ensurePackages()
  ensureWorker()
  if (isCheckout) ensureBuild()
}

/** Everything that the window needs. @returns {string} the Electron executable */
export function setUpWindow({ needsScreen = true } = {}) {
  setUpEngine()
  ensureCPythonSnapshot()
  const electron = ensureElectron()
  ensureDisplayPackages(electron, needsScreen)
  return electron
}

/** Runs set-up steps, and ends the process with the remedy if one fails. @template T @param {() => T} steps */
export function orExit(steps) {
  try {
    return steps()
  } catch (error) {
    const isDenied = error instanceof Error && 'code' in error && (error.code === 'EACCES' || error.code === 'EROFS')
    if (isDenied) console.error(`Set-up cannot write to ${root}.\nRun it once as the user who owns that folder.`)
    else if (error instanceof SetupError) console.error(error.message)
    else throw error
    return process.exit(1)
  }
}
