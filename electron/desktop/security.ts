// Applies the policy: the page comes from a scheme of our own, and has no network, permissions or way out.

import { extname } from 'node:path'
import { app, protocol, type Session } from 'electron'
import { fileForUrl, SCHEME } from './policy'

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.mjs': 'text/javascript; charset=utf-8',
  '.json': 'application/json',
  '.wasm': 'application/wasm',
  '.zip': 'application/zip',
  '.bin': 'application/octet-stream',
  '.css': 'text/css; charset=utf-8',
  '.woff2': 'font/woff2',
  '.ttf': 'font/ttf',
}

/** Chromium's own number for it. */
const FILE_NOT_FOUND = -6

export function secureBeforeReady(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true, supportFetchAPI: true } },
  ])
  app.on('web-contents-created', (_, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
    contents.on('will-frame-navigate', (event) => event.preventDefault())
    contents.on('will-attach-webview', (event) => event.preventDefault())
  })
}

/** @param folders what the session's pages are served, by the start of a URL's path. The first that fits is used. */
export function secureSession(own: Session, policy: string, folders: Record<string, string>): void {
  own.setPermissionRequestHandler((_, __, answer) => answer(false))
  own.setPermissionCheckHandler(() => false)
  // The spell checker downloads dictionaries.
  own.setSpellCheckerEnabled(false)
  own.setSpellCheckerLanguages([])
  const elsewhere = ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*', 'file://*/*']
  own.webRequest.onBeforeRequest({ urls: elsewhere }, (_, answer) => answer({ cancel: true }))

  // Chromium reads the file itself. `protocol.handle` would first load Node's `fetch`, and then copy every byte twice.
  own.protocol.registerFileProtocol(SCHEME, ({ url }, answer) => {
    const [start, folder] = Object.entries(folders).find(([path]) => new URL(url).pathname.startsWith(`${path}/`)) ?? []
    const file = folder && fileForUrl(folder, url.replace(`${start}/`, '/'))
    const type = file && MEDIA_TYPES[extname(file)]
    if (!file || !type) return answer({ error: FILE_NOT_FOUND })
    answer({ path: file, headers: { 'content-type': type, 'content-security-policy': policy } })
  })
}
