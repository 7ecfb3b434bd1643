// A file of the host's as a picture. It is only ever the source of an `img`, in which an SVG runs and loads nothing.
import { MAX_PICTURE_BYTES } from '@shared/bounds'

const SIGNATURES = { 'image/png': '\x89PNG\r\n\x1a\n', 'image/jpeg': '\xff\xd8\xff', 'image/gif': 'GIF8' }
const SVG_NAMESPACE = 'xmlns="http://www.w3.org/2000/svg"'

/** A `data:` address, or null if the file is no picture. */
export function pictureIn(path: string, bytes: Buffer | null | undefined): string | null {
  if (!bytes || bytes.length > MAX_PICTURE_BYTES) return null
  const start = bytes.toString('latin1', 0, 8)
  const [type] = Object.entries(SIGNATURES).find(([, signature]) => start.startsWith(signature)) ?? []
  if (type) return `data:${type};base64,${bytes.toString('base64')}`
  if (!/\.svg$/i.test(path)) return null
  // HTML lets an SVG leave its namespace out, so people do. A picture cannot.
  const svg = bytes
    .toString('latin1')
    .replace(/<svg(?=[\s>])[^>]*/, (tag) =>
      /\sxmlns\s*=/.test(tag) ? tag : tag.replace('<svg', `<svg ${SVG_NAMESPACE}`),
    )
  return `data:image/svg+xml;base64,${Buffer.from(svg, 'latin1').toString('base64')}`
}
