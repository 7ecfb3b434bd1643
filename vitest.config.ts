import { resolve } from 'node:path'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  resolve: { alias: { '@shared': resolve('shared') } },
  test: {
    include: ['{electron,shared,renderer,scripts}/**/*.test.{ts,mjs}'],
    testTimeout: 60_000,
    maxWorkers: 2,
    maxConcurrency: 2,
    chaiConfig: { truncateThreshold: 600 },
  },
})
