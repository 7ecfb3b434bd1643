// Enforces that imports point one way, and that a start loads only what it needs.
// docs/architecture.md says what each room is for. Biome forbids circles.
import { readdirSync, readFileSync } from 'node:fs'
import { posix } from 'node:path'
import { fileURLToPath } from 'node:url'

const DOOR = 'electron/engine/api'

/** A room may import from the layers below its own. Rooms in one layer may import each other. */
const LAYERS = [
  ['electron/desktop', 'electron/cli', 'electron/main', 'electron/preload', 'electron/code-cache'],
  [DOOR],
  ['suite'],
  ['learn', 'runtimes', 'importing', 'exporting', 'language', 'port'],
  ['authoring'],
  ['secrets'],
  ['session'],
  ['analysis'],
  ['rules'],
  ['inspect', 'values'],
  ['run'],
  ['profiles'],
  ['host'],
  ['files'],
  ['python'],
  ['monty'],
  // Small helpers that belong to no room.
  ['electron/engine'],
].map((rooms) => rooms.map((room) => (room.startsWith('electron') ? room : `electron/engine/${room}`)))

/** @type {[RegExp, RegExp][]} a package, and the only files that may import it */
const OWNERS = [
  [/^electron$/, /^electron\/(desktop\/|preload)/],
  [/tree-sitter/, /^electron\/engine\/python\//],
  [/^monaco-editor/, /^renderer\/editor\//],
  [/^ajv/, /^electron\/engine\//],
  [/^node:/, /^electron\//],
]

/** What every start loads, with all that these import. */
const STARTS = ['electron/main.ts', 'electron/desktop/thread/main.ts', 'electron/cli/main.ts', 'renderer/main.tsx']
/** These may be reached from there only through `import()`. */
const LOADED_ON_USE = [
  /^electron\/engine\/(authoring|importing|learn|port|suite|exporting\/pages|inspect\/scene)/,
  /^renderer\/(dialogs|folder|learn|debugger\/(debugger|diagram)|values\/(chart|data-table)\.)/,
  /^shared\/values\/(diagram|summary|charts\/(plot|points))/,
]

/** @param {string} file @param {string} specifier of one of our own modules */
const targetOf = (file, specifier) =>
  specifier.startsWith('@') ? specifier.slice(1) : posix.join(posix.dirname(file), specifier)

/** @param {Map<string, string>} texts by file @returns {string[]} */
export function loadedTooSoon(texts) {
  const importers = new Map(STARTS.map((file) => [file, '']))
  const problems = []
  for (const [file, importer] of importers) {
    if (LOADED_ON_USE.some((paths) => paths.test(file))) {
      problems.push(`${importer} loads ${file} at every start: use import()`)
      continue
    }
    const imports = (texts.get(file) ?? '').matchAll(/^(?:import|export) (?!type )[^'(=]*'((?:\.|@shared\/)[^']*)'/gm)
    for (const [, specifier = ''] of imports) {
      const paths = ['.ts', '.tsx', '/index.ts'].map((ending) => targetOf(file, specifier) + ending)
      const target = paths.find((path) => texts.has(path))
      if (target && !importers.has(target)) importers.set(target, file)
    }
  }
  return problems
}

/** @param {string} path */
const layerOf = (path) =>
  LAYERS.findIndex((rooms) => rooms.some((room) => path.startsWith(room) && !/\w/.test(path.charAt(room.length))))

/** @param {string} file from the root, with slashes @param {string} specifier @returns {string | null} the broken rule */
export function violation(file, specifier) {
  if (!/^(\.|@shared\/)/.test(specifier)) {
    return OWNERS.some(([name, owner]) => name.test(specifier) && !owner.test(file))
      ? 'that package belongs to another room'
      : null
  }
  const target = targetOf(file, specifier)
  if (target.startsWith('shared/') || target === 'package.json') return null
  if (target.split('/')[0] !== file.split('/')[0]) return 'the two sides share only shared/'
  if (layerOf(file) === 0 && layerOf(target) > 1) return `the window and the command line import only ${DOOR}.ts`
  return layerOf(target) < layerOf(file) ? 'imports point one way' : null
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const files = ['electron', 'renderer', 'shared']
    .flatMap((top) =>
      readdirSync(top, { recursive: true, encoding: 'utf8' }).map((name) => `${top}/${name.replaceAll('\\', '/')}`),
    )
    .filter((file) => /\.tsx?$/.test(file) && !/\.test\.|\/(testing|generated)\//.test(file))
  const texts = new Map(files.map((file) => [file, readFileSync(file, 'utf8')]))
  for (const problem of loadedTooSoon(texts)) {
    console.error(problem)
    process.exitCode = 1
  }
  for (const [file, text] of texts) {
    if (text.includes('useStore.setState') && !file.startsWith('renderer/state/')) {
      console.error(`${file} writes the store: only renderer/state/ does that`)
      process.exitCode = 1
    }
    for (const [, specifier = ''] of text.matchAll(
      /(?:^import |^(?:import|export|\})[^'\n]* from |\bimport\()'([^']+)'/gm,
    )) {
      const broken = violation(file, specifier)
      if (!broken) continue
      console.error(`${file} imports ${specifier}: ${broken}`)
      process.exitCode = 1
    }
  }
}
