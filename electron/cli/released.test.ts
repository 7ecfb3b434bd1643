// What was released keeps working: users' recorded results, exit statuses and JSON keys.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { builtCli, cli } from './testing/cli'

const cwd = join(import.meta.dirname, 'testing/released')

function keysOf(json, path = '') {
  if (Array.isArray(json)) return json.flatMap((item) => keysOf(item, `${path}[]`))
  if (typeof json !== 'object' || json === null) return []
  return Object.entries(json).flatMap(([key, value]) => [`${path}.${key}`, ...keysOf(value, `${path}.${key}`)])
}

test.for(JSON.parse(readFileSync(join(cwd, 'commands.json'), 'utf8')))('$command', async ({ command, exit, keys }) => {
  const { code, stdout, stderr, json } = await builtCli(command.split(' '), { cwd })
  expect(code, stdout + stderr).toBe(exit)
  const present = command.includes('--json') ? keysOf(json()) : []
  expect(keys.filter((key) => !present.includes(key))).toEqual([])
})

test('sessions in format 2 pass', async () => {
  expect(await cli(['test', 'format-2'], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /^ok: only the start of 1 long result was compared, .*\nok: 1 snippet fails as recorded, /,
    ),
  })
})
