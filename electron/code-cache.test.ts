import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { folderWith } from './cli/testing/cli'
import { CodeCache } from './code-cache'

test('a cache is used while it is whole, and is replaced once it is damaged', () => {
  const folder = folderWith({ 'main.cjs': "exports.greet = () => 'hello, cache'" })
  const caches = join(folder, 'caches')
  const start = () => {
    const cache = new CodeCache(caches)
    expect(cache.require(join(folder, 'main.cjs')).greet()).toBe('hello, cache')
    cache.keep()
  }
  start()
  const path = join(caches, readdirSync(caches)[0])
  const { ino } = statSync(path)
  start()
  expect(statSync(path).ino).toBe(ino)

  writeFileSync(path, readFileSync(path, 'latin1').replace('hello, cache', 'wrong, cache'), 'latin1')
  expect(readFileSync(path, 'latin1')).toContain('wrong, cache')
  start()
  expect(readFileSync(path, 'latin1')).toContain('hello, cache')
})
