import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { expect, test } from 'vitest'

const ROOT = import.meta.dirname
const found = (file, pattern) => [...readFileSync(file, 'utf8').matchAll(pattern)].map(([, text]) => text)
const importsOf = (file, pattern) =>
  found(file, pattern).map((path) =>
    ['.ts', '.tsx', '/index.ts', ''].map((ending) => join(dirname(file), path) + ending).find(existsSync),
  )
const classesIn = (files) =>
  new Set(files.filter((file) => file.endsWith('.css')).flatMap((file) => found(file, /^\.([\w-]+) \{/gm)))

test('a part of the page that is loaded on first use brings the styles that it needs', () => {
  const styled = classesIn(readdirSync(ROOT, { recursive: true }).map((name) => join(ROOT, name)))
  const lacking = new Set()
  const load = (entry, before) => {
    const files = new Set([...before, entry])
    for (const file of files) for (const next of importsOf(file, /^import (?!type)[^']*'(\.[^']*)'/gm)) files.add(next)
    const loaded = classesIn([...files])
    for (const file of [...files].filter((each) => !before.has(each))) {
      const used = found(file, /className=(?:"|\{`)([\w -]*)/g).flatMap((names) => names.split(' '))
      for (const name of used)
        if (styled.has(name) && !loaded.has(name)) lacking.add(`${relative(ROOT, file)}: ${name}`)
      for (const later of importsOf(file, /import\('(\.[^']*)'\)/g)) load(later, files)
    }
  }
  load(join(ROOT, 'main.tsx'), new Set())
  expect(styled.size).toBeGreaterThan(100)
  expect([...lacking]).toEqual([])
})
