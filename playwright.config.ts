import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'e2e',
  timeout: 90_000,
  expect: { timeout: 15_000 },
  // Windows on one display take the focus from each other.
  workers: 1,
  forbidOnly: true,
  reporter: 'list',
})
