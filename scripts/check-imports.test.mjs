import { expect, test } from 'vitest'
import { loadedTooSoon, violation } from './check-imports.mjs'

test.for([
  ['electron/engine/monty/pool.ts', '../session/session', true],
  ['electron/engine/session/session.ts', '../monty/pool', false],
  ['electron/engine/session/session.ts', 'electron', true],
  ['electron/engine/run/record.ts', '../api', true],
  ['electron/cli/run.ts', '../engine/api', false],
  ['electron/cli/run.ts', '../engine/memo', true],
  ['electron/desktop/thread/tab.ts', '../../engine/session/session', true],
  ['renderer/main.tsx', '../electron/engine/api', true],
  ['renderer/main.tsx', 'node:fs', true],
  ['renderer/main.tsx', '@shared/text', false],
])('%s importing %s breaks a rule: %s', ([file, specifier, isBroken]) => {
  expect(violation(String(file), String(specifier)) !== null).toBe(isBroken)
})

test.for([
  ["import {\n  Folder,\n} from './folder/folder'", 1],
  ["export * from './folder/folder'", 1],
  ["import type { Folder } from './folder/folder'", 0],
  ["export const Folder = lazy(() => import('./folder/folder'))", 0],
])('with %j in a file that every start loads, %i files load too soon', ([text, count]) => {
  const texts = {
    'renderer/main.tsx': "import { App } from './app'",
    'renderer/app.tsx': text,
    'renderer/folder/folder.tsx': '',
  }
  expect(loadedTooSoon(new Map(Object.entries(texts)))).toHaveLength(Number(count))
})
