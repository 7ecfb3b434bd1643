// Chromium's sandbox needs user namespaces, which Ubuntu 24.04 restricts, or else a helper that is setuid root.
// We never turn the sandbox off for a user who is not root, so all that we can do is to name the remedy.
import { realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'

const NO_SANDBOX = /The SUID sandbox helper binary|No usable sandbox/

/** @param {string} electron the executable @param {string} logged what it wrote before it ended */
export function sandboxRemedy(electron, logged) {
  if (!NO_SANDBOX.test(logged)) return null
  const helper = `'${join(dirname(realpathSync(electron)), 'chrome-sandbox').replaceAll("'", "'\\''")}'`
  return (
    "Electron cannot start, because this system does not let Chromium's sandbox use user namespaces.\n" +
    `Give its helper the right to set the sandbox up, once, and start again:\n\n  sudo chown root:root ${helper} && sudo chmod 4755 ${helper}\n`
  )
}
