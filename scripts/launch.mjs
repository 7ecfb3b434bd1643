#!/usr/bin/env node
// The `monty-playground` command: finishes set-up, then starts the command line or the window.
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { hasDisplay } from './setup/display.mjs'
import { orExit, setUpEngine, setUpWindow } from './setup/index.mjs'
import { sandboxRemedy } from './setup/sandbox.mjs'
import { root } from './setup/steps.mjs'

const args = process.argv.slice(2)
// The packaged app runs this on its own Electron, and has nothing to set up.
const isPackaged = Boolean(process.versions.electron)
if (!isPackaged) orExit(setUpEngine)
const headless = () => appCommand(() => setUpWindow({ needsScreen: false }))

// `test folder | head` closes the pipe early. The work goes on, for the exit status and the files that it writes.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})
const words = args.filter((arg) => !arg.startsWith('-'))
const asksForHelp = args.some((arg) => /^(-h|--help|-V|--version)$/.test(arg))
const isPath = (/** @type {string} */ word) => /[./\\]/.test(word)
// The command line holds the whole engine, which this process would keep for as long as the window is open.
if (!asksForHelp && words.every(isPath)) openWindow()
else {
  const cli = loadCommandLine()
  const cpython = () => cli.headlessCPython({ command: headless, remedy: (log) => sandboxRemedy(headless()[0], log) })
  // A bare word that is no file is more likely a misspelt command.
  const areFiles = words.every((word) => isPath(word) || existsSync(word))
  if (!asksForHelp && areFiles && !cli.isCommand(words[0] ?? '', cpython)) openWindow()
  else process.exitCode = await cli.main(args, cpython)
}

function loadCommandLine() {
  const command = /^[a-z][a-z-]{2,11}$/.exec(args[0] ?? '')?.[0] ?? 'none'
  const built = join(root, 'out', 'main')
  /** @type {typeof import('../electron/code-cache.ts')} */
  const { CodeCache } = createRequire(import.meta.url)(join(built, 'code-cache.cjs'))
  // Each command has its own, which holds the functions that it calls. A new build starts with none.
  const cache = new CodeCache(join(built, 'code-cache', command))
  // Bad usage exits with 2, and has run too little to be worth keeping.
  process.once('exit', (status) => status === 2 || cache.keep())
  return /** @type {typeof import('../electron/cli/main.ts')} */ (cache.require(join(built, 'cli.cjs')))
}

/** @param {() => string} setUp gives the Electron executable @returns {[string, ...string[]]} */
function appCommand(setUp) {
  // Chromium refuses to start its sandbox as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  return isPackaged ? [process.execPath, ...flags] : [setUp(), root, ...flags]
}

function openWindow() {
  if (!hasDisplay()) {
    console.error(
      'There is no display (DISPLAY and WAYLAND_DISPLAY are unset), so the window cannot open.\n' +
        `The command line needs none: \`${isPackaged ? '' : 'npx '}monty-playground run FILE\`; \`--help\` lists the rest.`,
    )
    process.exit(2)
  }
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env
  const [electron, ...first] = appCommand(() => orExit(setUpWindow))
  const app = spawn(electron, [...first, ...args], { stdio: ['inherit', 'inherit', 'pipe'], env })
  let logged = ''
  app.stderr.on('data', (chunk) => {
    logged = (logged + chunk).slice(-10_000)
    process.stderr.write(chunk)
  })
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM'])) process.on(signal, () => app.kill(signal))
  app.on('close', (code) => {
    const remedy = code === 0 ? null : sandboxRemedy(electron, logged)
    if (remedy) console.error(`\n${remedy}`)
    process.exit(code ?? 1)
  })
}
