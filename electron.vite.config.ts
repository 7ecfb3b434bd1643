import { resolve } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'

const alias = { '@shared': resolve('shared') }

/** Lowest first, since each takes along what it imports. */
const MONACO_LAYERS = [
  { name: 'monaco-base', test: /monaco-editor.esm.vs.(base|platform)/, priority: 2 },
  { name: 'monaco-editor', test: /monaco-editor.esm.vs.editor.(common|browser)/, priority: 1 },
]

export default defineConfig({
  main: {
    resolve: { alias },
    build: {
      minify: true,
      rolldownOptions: {
        input: { main: 'electron/main.ts', thread: 'electron/desktop/thread/main.ts', cli: 'electron/cli/main.ts' },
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
    build: {
      minify: true,
      // Inlined assets would need `data:` in the content security policy.
      assetsInlineLimit: 0,
      rolldownOptions: {
        input: 'renderer/index.html',
        // Chromium compiles each script on one thread, so the page comes as several.
        output: { codeSplitting: { groups: MONACO_LAYERS } },
      },
    },
  },
})
