import { resolve } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import type { Plugin } from 'vite'

const alias = { '@shared': resolve('shared') }
/** V8 keeps a script's text, and takes two bytes for every character if even one needs that. */
const charset = 'ascii'

/** V8 then compiles the page's own code on another core as it loads. Monaco is kept apart, since most of it is never called. */
const compileAhead: Plugin = {
  name: 'compile-ahead',
  generateBundle: {
    // The comment must come first, and Vite puts code of its own at the top.
    order: 'post',
    handler(_, bundle) {
      for (const chunk of Object.values(bundle))
        if (chunk.type === 'chunk' && chunk.isEntry) chunk.code = `//# allFunctionsCalledOnLoad\n${chunk.code}`
    },
  },
}

export default defineConfig({
  main: {
    resolve: { alias },
    build: {
      minify: true,
      rolldownOptions: {
        input: {
          main: 'electron/main.ts',
          thread: 'electron/desktop/thread/start.ts',
          workspace: 'electron/desktop/thread/main.ts',
          cli: 'electron/cli/main.ts',
          'code-cache': 'electron/code-cache.ts',
        },
        // The code cache can hold only CommonJS.
        output: {
          format: 'cjs',
          charset,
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
    plugins: [react(), compileAhead],
    worker: { rolldownOptions: { output: { charset } } },
    // Inlined assets would need `data:` in the content security policy.
    build: {
      minify: true,
      assetsInlineLimit: 0,
      rolldownOptions: {
        input: 'renderer/index.html',
        output: {
          charset,
          codeSplitting: {
            groups: [
              { name: 'monaco', test: /monaco-editor/, tags: ['$initial'] },
              { name: 'page', tags: ['$initial'] },
            ],
          },
        },
      },
    },
  },
})
