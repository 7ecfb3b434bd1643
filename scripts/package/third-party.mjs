// What the app ships of other people's work, and their licences.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { root, runtimeDir } from '../setup/steps.mjs'

const manifestOf = (/** @type {string} */ folder) =>
  JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'))
const filesIn = (/** @type {string} */ folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name))

/** The folders of these packages and of all that they need. @param {string[]} names */
export function closureOf(names) {
  const folders = new Set(names.map((name) => join('node_modules', name)))
  for (const folder of folders) {
    const { dependencies, optionalDependencies } = manifestOf(folder)
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
      const found = [join(folder, 'node_modules', name), join('node_modules', name)].find((each) =>
        existsSync(join(root, each)),
      )
      if (found) folders.add(found)
    }
  }
  return [...folders]
}

export function notices() {
  const sources = ['electron', 'renderer', 'shared']
    .flatMap((top) => filesIn(join(root, top)))
    .filter((file) => /\.(tsx?|css)$/.test(file) && !/\.test\.|testing/.test(file))
  const text = sources.map((file) => readFileSync(file, 'utf8')).join('\n')
  const { dependencies, devDependencies } = manifestOf('.')
  const used = Object.keys({ ...dependencies, ...devDependencies }).filter(
    (name) => name !== 'electron' && new RegExp(`['"]${name}['"/]`).test(text),
  )
  const licences = (/** @type {string[]} */ files) =>
    files
      .filter((file) => /(licen[sc]e|copying|notices?)([-.]\w+)*$/i.test(file) && !/\.[cm]?js$/.test(file))
      .map((file) => readFileSync(file, 'utf8').trim())
      .join('\n\n')
  const packages = closureOf(used)
    .sort()
    .map((folder) => {
      const { name, version, license } = manifestOf(folder)
      return `${name} ${version} (${license})\n\n${licences(readdirSync(join(root, folder)).map((file) => join(root, folder, file)))}`
    })
  const wheels = readdirSync(join(runtimeDir, 'monty'))
    .filter((name) => name.endsWith('.dist-info'))
    .map((name) => {
      const folder = join(runtimeDir, 'monty', name)
      const stated = /^License.*/m.exec(readFileSync(join(folder, 'METADATA'), 'utf8'))?.[0] ?? ''
      return `${name.replace('.dist-info', '')} ${stated}\n\n${licences(filesIn(folder))}`
    })
  const electron =
    "Electron's and Chromium's licences are in the files whose names start with LICENSE, beside this one."
  return `${[electron, ...wheels, ...packages].join(`\n\n${'='.repeat(80)}\n`)}\n`
}
