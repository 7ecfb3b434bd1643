// What the page may load and who may speak to the main process, as pure functions.
import { join, normalize, sep } from 'node:path'

export const SCHEME = 'app'
export const PAGE_URL = `${SCHEME}://playground/index.html`

/** Monaco writes style elements, so inline styles are allowed. Nothing else is. */
export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

/** For the hidden page that holds CPython. It can load Pyodide's own files, and nothing else. */
export const CPYTHON_POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; connect-src 'self'"

export function isOwnUrl(url: string | undefined): boolean {
  const parsed = url && URL.canParse(url) ? new URL(url) : null
  return parsed?.protocol === `${SCHEME}:` && parsed.host === 'playground'
}

/** The file inside `folder` that a URL asks for, or null if it reaches outside. */
export function fileForUrl(folder: string, url: string): string | null {
  if (!isOwnUrl(url)) return null
  try {
    const file = normalize(join(folder, decodeURIComponent(new URL(url).pathname)))
    return file.startsWith(folder + sep) ? file : null
  } catch {
    return null
  }
}
