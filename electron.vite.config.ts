import { resolve } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'

const alias = { '@shared': resolve('shared') }

export default defineConfig({
  main: {
    resolve: { alias },
    build: {
      minify: true,
      rolldownOptions: {
        input: { main: 'electron/main.ts', thread: 'electron/desktop/thread/start.ts', cli: 'electron/cli/main.ts' },
        // Node 20 can keep a code cache only for CommonJS.
        output: {
          format: 'cjs',
          entryFileNames: '[name].cjs',
          chunkFileNames: 'chunks/[name]-[hash].cjs',
          dynamicImportInCjs: false,
        },
      },
    },
  },
  preload: {
    resolve: { alias },
    // A sandboxed preload must be one CommonJS file.
    build: {
      rolldownOptions: { input: 'electron/preload.ts', output: { format: 'cjs', entryFileNames: 'preload.cjs' } },
    },
  },
  renderer: {
    root: 'renderer',
    resolve: { alias },
    plugins: [react()],
    // Inlined assets would need `data:` in the content security policy.
    build: { minify: true, assetsInlineLimit: 0, rolldownOptions: { input: 'renderer/index.html' } },
  },
})
