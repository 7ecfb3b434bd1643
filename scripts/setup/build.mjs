import { closeSync, existsSync, mkdirSync, openSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { announce, fingerprint, once, root, run, SetupError } from './steps.mjs'

const SOURCE_FOLDERS = ['electron', 'renderer', 'shared']
const SOURCE_FILES = ['package.json', 'electron.vite.config.ts', 'tsconfig.json']
const OUTPUTS = ['main/main.cjs', 'main/thread.cjs', 'main/cli.cjs', 'preload/preload.cjs', 'renderer/index.html']

const MONTY_CLIENT = join(root, 'electron', 'engine', 'monty')
const CODEC = join(MONTY_CLIENT, 'generated')

export function ensureBuild() {
  once({
    stamp: join(root, 'out', '.setup-stamp'),
    inputs: sourceFingerprint,
    intact: () => existsSync(CODEC) && OUTPUTS.every((file) => existsSync(join(root, 'out', file))),
    work() {
      announce('Building the app')
      generateCodec()
      const electronVite = join(root, 'node_modules', 'electron-vite', 'bin', 'electron-vite.js')
      if (!run(process.execPath, [electronVite, 'build', '--logLevel', 'error'])) {
        throw new SetupError('The build failed.', 'Fix the errors above; if a package is missing, delete node_modules.')
      }
    },
  })
}

function generateCodec() {
  const pbf = [join(root, 'node_modules', 'pbf', 'bin', 'pbf'), join(MONTY_CLIENT, 'protocol.proto')]
  mkdirSync(CODEC, { recursive: true })
  for (const [name, flags] of Object.entries({ 'protocol.js': [], 'protocol.d.ts': ['--dts'] })) {
    const file = openSync(join(CODEC, name), 'w')
    const isGenerated = run(process.execPath, [...pbf, ...flags], { stdio: ['ignore', file, 2] })
    closeSync(file)
    if (!isGenerated) throw new SetupError('The codec could not be generated.', 'Fix the errors above.')
  }
}

function sourceFingerprint() {
  const files = [...SOURCE_FILES, ...SOURCE_FOLDERS.flatMap(sourcesIn)]
  const stamps = files.map((file) => {
    const { size, mtimeMs } = statSync(`${root}/${file}`)
    return `${file}:${size}:${mtimeMs}`
  })
  return fingerprint(stamps.join('\n'))
}

/** Every command waits for this, so it passes over what only tests use. @param {string} folder @returns {string[]} */
function sourcesIn(folder) {
  return readdirSync(`${root}/${folder}`, { withFileTypes: true })
    .filter(({ name }) => name !== 'testing' && !name.includes('.test.'))
    .flatMap((entry) => (entry.isDirectory() ? sourcesIn(`${folder}/${entry.name}`) : `${folder}/${entry.name}`))
}
