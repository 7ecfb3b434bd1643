import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import manifest from '../../node_modules/@pydantic/monty/package.json'
import { libraryPackages } from './display.mjs'
import { platformSuffix } from './packages.mjs'
import { sandboxRemedy } from './sandbox.mjs'
import { root } from './steps.mjs'

test("the build's scripts are ASCII, which V8 keeps in half the memory", () => {
  const scripts = readdirSync(`${root}/out`, { recursive: true }).filter((name) => /\.c?js$/.test(name))
  expect(scripts.length).toBeGreaterThan(10)
  expect(scripts.filter((name) => readFileSync(`${root}/out/${name}`).some((byte) => byte > 127))).toEqual([])
})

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
