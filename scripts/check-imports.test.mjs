import { expect, test } from 'vitest'
import { violation } from './check-imports.mjs'

test.for([
  ['electron/engine/monty/pool.ts', '../session/session', true],
  ['electron/engine/session/session.ts', '../monty/pool', false],
  ['electron/engine/session/session.ts', 'electron', true],
  ['renderer/main.tsx', '../electron/engine/queues', true],
  ['renderer/main.tsx', 'node:fs', true],
  ['renderer/main.tsx', '@shared/text', false],
])('%s importing %s breaks a rule: %s', ([file, specifier, isBroken]) => {
  expect(violation(String(file), String(specifier)) !== null).toBe(isBroken)
})
