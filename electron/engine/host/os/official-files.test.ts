// The official client is the judge of every file call: both sides run the same random operations on the same folder.
import { readdirSync, readFileSync, symlinkSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { folderWith, python } from '../../../cli/testing/cli'
import { useSessions } from '../../testing/sessions'

const sessions = useSessions()
const FILES = {
  'a.txt': 'één\r\ntwo\n',
  'd/b.txt': 'b',
  'd/e/c.py': 'C = 1\n',
  'bad.bin': Buffer.from('ab\xe2\x82z\xff', 'latin1'),
}
const LINKS = {
  'to-a': 'a.txt',
  'to-d': 'd',
  'd/up': '../a.txt',
  out: '../secret',
  absolute: '/etc/hostname',
  nowhere: 'gone',
}
const PLAIN_NAMES = ['a.txt', 'd', 'd/b.txt', 'd/e', 'd/e/c.py', 'bad.bin', 'n', 'n/m', 'd/n', 'a.txt/x', 'n', 'd']
const ODD_NAMES = [
  '.',
  'd/../a.txt',
  '../data/n',
  '/other/o',
  '/other',
  '/elsewhere',
  '..',
  'x\\\\y',
  'n\\0',
  'é'.repeat(130),
  'd/',
]
const LINK_NAMES = [...Object.keys(LINKS), 'to-d/b.txt', 'to-d/n', 'out/key']

const PRELUDE = `import json, os
from pathlib import Path
def used(path, mode, action):
    with open(path, mode) as file:
        return action(file)
def facts(path):
    found = Path(path).stat()
    return found.st_size if Path(path).is_file() else None, found.st_mode >> 12, type(found).__name__
def attempt(action):
    try:
        return repr(action())
    except Exception as error:
        return f'{type(error).__name__}: {error}'
`

function operations(names) {
  const path = fc.constantFrom(...names).map((name) => `'${name}'`)
  const on = (...forms) =>
    fc.tuple(fc.constantFrom(...forms), path, path).map(([form, a, b]) => form.replace('A', a).replace('B', b))
  return fc.oneof(
    on(
      ...'exists is_file is_dir is_symlink read_text read_bytes resolve absolute'
        .split(' ')
        .map((name) => `Path(A).${name}()`),
    ),
    on(
      'facts(A)',
      'sorted(Path(A).iterdir())',
      'sorted(os.listdir(A))',
      "used(A, 'r', lambda f: f.readlines())",
      "used(A, 'rb', lambda f: f.read(3))",
    ),
    on(
      ...['*', '**/*', '*/*', '**/*.txt', '*/', '**', 'd/*', '../*'].map(
        (pattern) => `sorted(Path(A).glob('${pattern}'))`,
      ),
      'sorted([(r, sorted(d), sorted(f)) for r, d, f in os.walk(A)])',
    ),
    on(
      "Path(A).write_text('hé😀\\n')",
      "Path(A).write_bytes(b'\\xff\\x00')",
      "used(A, 'w', lambda f: (f.write('x'), f.write('y')))",
      "used(A, 'a', lambda f: f.write('z'))",
      "used(A, 'ab', lambda f: f.write(b'z'))",
    ),
    on(
      'Path(A).mkdir()',
      'Path(A).mkdir(parents=True)',
      'Path(A).mkdir(exist_ok=True)',
      'os.makedirs(A, exist_ok=True)',
    ),
    on('Path(A).unlink()', 'Path(A).rmdir()'),
    on('Path(A).rename(B)', 'os.replace(A, B)'),
  )
}

function layOut(hasLinks) {
  const top = folderWith({
    'secret/key': 'secret',
    'other/o': 'o',
    ...Object.fromEntries(Object.entries(FILES).map(([name, content]) => [`data/${name}`, content])),
  })
  if (hasLinks) for (const [name, target] of Object.entries(LINKS)) symlinkSync(target, `${top}/data/${name}`)
  return top
}

function contentOf(top) {
  return readdirSync(top, { recursive: true, withFileTypes: true }).map((entry) => [
    entry.name,
    entry.isFile() && readFileSync(`${entry.parentPath}/${entry.name}`, 'hex'),
  ])
}

const KINDS = [
  { kind: 'files in the session', names: [...PLAIN_NAMES, ...PLAIN_NAMES, ...ODD_NAMES] },
  { kind: 'a granted folder', names: [...PLAIN_NAMES, ...PLAIN_NAMES, ...ODD_NAMES] },
  { kind: 'a granted folder with links', names: [...PLAIN_NAMES, ...LINK_NAMES] },
]

test.for(KINDS.flatMap((each) => ['ro', 'rw', 'overlay'].map((mode) => ({ ...each, mode }))))(
  '$kind, mounted $mode, behave as on the official client',
  async ({ kind, names, mode }) => {
    const snippet = fc.array(operations(names), { minLength: 14, maxLength: 14 })
    const cases = fc.sample(fc.array(snippet, { minLength: 3, maxLength: 3 }), {
      seed: Number(process.env.SEED ?? 14),
      numRuns: Number(process.env.RUNS ?? 25),
    })
    const sourcesOf = (steps) =>
      steps.map((each) => `${PRELUDE}json.dumps([${each.map((code) => `attempt(lambda: ${code})`).join(', ')}])`)
    const foldersIn = (top) =>
      ['data', 'other'].map((name) => ({ diskPath: `${top}/${name}`, mountPath: `/${name}`, mode }))
    const hasLinks = kind.includes('links')
    const input = JSON.stringify(
      cases.map((steps) => ({ folders: foldersIn(layOut(hasLinks)), snippets: sourcesOf(steps) })),
    )
    const official = await python([`${import.meta.dirname}/testing/official_files.py`], { input })
    expect(official.stderr).toBe('')

    const top = layOut(hasLinks)
    const before = contentOf(top)
    const files = {
      '/other/o': 'o',
      ...Object.fromEntries(Object.entries(FILES).map(([name, content]) => [`/data/${name}`, content])),
    }
    const world = kind.includes('granted')
      ? { folders: foldersIn(top) }
      : { files, mounts: { '/data': mode, '/other': mode } }
    const disagreements = []
    for (const [at, steps] of cases.entries()) {
      const session = sessions.open({ ...world, typeCheck: 'off' })
      const ours = []
      for (const source of sourcesOf(steps)) {
        const { output, error } = await session.result(source.replace(/json\.dumps.*$/, 'print($&)'))
        ours.push(...JSON.parse(error ? JSON.stringify([error.traceback]) : output[0].text))
      }
      await session.dispose()
      const theirs = official.json()[at].flatMap((text) => JSON.parse(text))
      const first = theirs.findIndex((text, step) => text !== ours[step])
      if (first >= 0) disagreements.push(`${steps.flat()[first]}: ${ours[first]}, not ${theirs[first]}`)
    }
    expect(disagreements).toEqual([])
    expect(contentOf(top)).toEqual(before)
  },
)
