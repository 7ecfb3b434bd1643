import { expect, test } from 'vitest'
import manifest from '../../node_modules/@pydantic/monty/package.json'
import { libraryPackages } from './display.mjs'
import { platformSuffix } from './packages.mjs'
import { sandboxRemedy } from './sandbox.mjs'

test('libraries have the names that this release of Ubuntu or Debian gives them', () => {
  expect(libraryPackages(() => false)).toContain('libasound2')
  expect(libraryPackages((name) => name === 'libapt-pkg6.0t64')).toContain('libasound2t64')
})

test.for([
  ['darwin', 'arm64'],
  ['win32', 'x64'],
  ['linux', 'arm64'],
])("@pydantic/monty's binary for %s %s is asked for by its real name", ([platform, arch]) => {
  expect(manifest.optionalDependencies).toHaveProperty([`@pydantic/monty-${platformSuffix(platform, arch)}`])
})

test('a sandbox that cannot start gets its remedy, and no other failure does', () => {
  const logged = 'FATAL:setuid_sandbox_host.cc(166)] The SUID sandbox helper binary was found, but is not configured'
  expect(sandboxRemedy(process.execPath, logged)).toMatch(/sudo chmod 4755 '.*chrome-sandbox'/)
  expect(sandboxRemedy(process.execPath, 'Segmentation fault')).toBe(null)
})
