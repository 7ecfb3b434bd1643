// Fetches electron-builder, as the package.json and the lock file beside this file pin it.
import { cpSync, existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { installPackages } from '../setup/packages.mjs'
import { fingerprint, once, runtimeDir } from '../setup/steps.mjs'

/**
 * @typedef {{ appOutDir: string, packager: { getResourcesDir(appOutDir: string): string } }} PackedApp
 * @typedef {{ afterPack(app: PackedApp): Promise<void>, [option: string]: unknown }} Configuration
 * @typedef {{ build(options: { projectDir: string, publish: 'never', config: Configuration }): Promise<string[]> }} Builder
 */

const PINS = ['package.json', 'package-lock.json']

/** @returns {Builder} */
export function ensureElectronBuilder() {
  const folder = join(runtimeDir, 'packaging')
  once({
    stamp: join(folder, '.setup-stamp'),
    inputs: () => fingerprint(...PINS.map((name) => readFileSync(join(import.meta.dirname, name)))),
    intact: () => existsSync(join(folder, 'node_modules', 'electron-builder')),
    work() {
      for (const name of PINS) cpSync(join(import.meta.dirname, name), join(folder, name))
      installPackages(folder, 'electron-builder')
    },
  })
  return createRequire(join(folder, 'package.json'))('electron-builder')
}
