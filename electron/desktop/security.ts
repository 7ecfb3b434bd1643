// Applies the policy: the page comes from a scheme of our own, and has no network, permissions or way out.
import { readFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { app, protocol, session } from 'electron'
import { BUILD_FOLDER } from './folders'
import { CONTENT_SECURITY_POLICY, fileForUrl, SCHEME } from './policy'

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.woff2': 'font/woff2',
  '.ttf': 'font/ttf',
}

export function secureBeforeReady(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ])
  app.on('web-contents-created', (_, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
    contents.on('will-frame-navigate', (event) => event.preventDefault())
    contents.on('will-attach-webview', (event) => event.preventDefault())
  })
}

export function secureSession(): void {
  const { defaultSession } = session
  defaultSession.setPermissionRequestHandler((_, __, answer) => answer(false))
  defaultSession.setPermissionCheckHandler(() => false)
  // The spell checker downloads dictionaries.
  defaultSession.setSpellCheckerEnabled(false)
  defaultSession.setSpellCheckerLanguages([])
  const elsewhere = ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*', 'file://*/*']
  defaultSession.webRequest.onBeforeRequest({ urls: elsewhere }, (_, answer) => answer({ cancel: true }))

  protocol.handle(SCHEME, async ({ url }) => {
    const file = fileForUrl(join(BUILD_FOLDER, 'renderer'), url)
    const type = file && MEDIA_TYPES[extname(file)]
    const body = file && type && (await readFile(file).catch(() => null))
    if (!body) return new Response(null, { status: 404 })
    return new Response(body, { headers: { 'content-type': type, 'content-security-policy': CONTENT_SECURITY_POLICY } })
  })
}
