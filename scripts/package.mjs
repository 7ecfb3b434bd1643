// `npm run package`: the app for this platform, in dist/. It needs neither Node nor Python to run.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { linuxArchives } from './package/linux.mjs'
import { closureOf, notices } from './package/third-party.mjs'
import { ensureElectronBuilder } from './package/tools.mjs'
import { orExit, setUpWindow } from './setup/index.mjs'
import { announce, root } from './setup/steps.mjs'

const electron = orExit(setUpWindow)
const { build } = orExit(ensureElectronBuilder)
const {
  dependencies,
  devDependencies: _,
  scripts: __,
  files: ___,
  ...manifest
} = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
const dist = join(root, 'dist')
const [stage, payload] = [join(dist, 'stage'), join(dist, 'payload')]
rmSync(dist, { recursive: true, force: true })

announce('Gathering the app')
const copy = (/** @type {string} */ path, /** @type {string} */ to) =>
  cpSync(join(root, path), join(to, path), { recursive: true, dereference: true })
mkdirSync(stage, { recursive: true })
writeFileSync(join(stage, 'package.json'), JSON.stringify(manifest, null, 2))
copy('out', stage)
rmSync(join(stage, 'out/main/code-cache'), { recursive: true, force: true })
// Native code and WebAssembly are loaded from their packages. Everything else is in the build.
const unbundled = closureOf(Object.keys(dependencies).filter((name) => name !== 'electron'))
// On Windows, pip writes `bin` and uv may write `Scripts`.
const bin = existsSync(join(root, '.runtime/monty/bin')) ? 'bin' : 'Scripts'
for (const path of [
  'resources',
  'scripts/launch.mjs',
  'scripts/setup',
  `.runtime/monty/${bin}`,
  '.runtime/cpython/snapshot.bin',
  'LICENSE',
  ...unbundled,
])
  copy(path, payload)
writeFileSync(join(payload, 'THIRD-PARTY-NOTICES.txt'), notices())

await build({
  projectDir: stage,
  publish: 'never',
  config: {
    appId: 'dev.monty-playground.app',
    electronVersion: dependencies.electron,
    electronDist: process.platform === 'darwin' ? join(electron, '../../../..') : dirname(electron),
    directories: { output: dist },
    // The worker and ty are programs, which cannot run from inside an archive.
    asar: false,
    npmRebuild: false,
    afterPack: async ({ appOutDir, packager }) =>
      cpSync(payload, join(packager.getResourcesDir(appOutDir), 'app'), { recursive: true }),
    electronFuses: {
      // The command line and @pydantic/monty's process run on it.
      runAsNode: true,
      enableNodeOptionsEnvironmentVariable: false,
      enableNodeCliInspectArguments: false,
      grantFileProtocolExtraPrivileges: false,
      // Flipping a fuse breaks the signature, without which Apple Silicon will not start the app.
      resetAdHocDarwinSignature: true,
    },
    icon: join(root, 'resources/icon.png'),
    linux: { target: 'dir', executableName: 'monty-playground-app' },
    // Neither of these has been built or run.
    mac: { target: 'dmg', category: 'public.app-category.developer-tools' },
    win: { target: 'nsis' },
  },
})
if (process.platform === 'linux') orExit(() => linuxArchives(dist, manifest))
for (const leftover of [stage, payload]) rmSync(leftover, { recursive: true })
