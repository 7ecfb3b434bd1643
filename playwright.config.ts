import { defineConfig } from '@playwright/test'
import { hasDisplay } from './scripts/setup/display.mjs'

export default defineConfig({
  testDir: 'e2e',
  timeout: 90_000,
  expect: { timeout: 15_000 },
  // Windows on one display take the focus from each other. With no display, each worker starts its own.
  workers: hasDisplay() ? 1 : 2,
  fullyParallel: true,
  forbidOnly: true,
  reporter: 'list',
})
