// A value as text.
import { isDate, offsetSecsOf, type Part, timeOf, type ValueNode } from './graph'

const INDENT = '  '
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' }

/** What has parts inside parts, and does not fit on a line, gets a line for each. */
export function layOut(node: ValueNode, width: number, margin = '', used = 0): string {
  const { text, shape, brackets, parts = [] } = node
  if (!brackets || margin.length + used + text.length <= width) return text
  if (shape === 'sequence' && parts.every((part) => !part.shape)) return text
  const inner = margin + INDENT
  const lines = parts.map((part: Part) => {
    const start = shape === 'sequence' ? '' : part.label + (shape === 'mapping' ? ': ' : '=')
    return `${inner}${start}${layOut(part, width, inner, start.length + 1)},\n`
  })
  return `${brackets[0]}\n${lines.join('')}${margin}${brackets[1]}`
}

function isoText({ type, text }: ValueNode): string {
  const iso = new Date(Math.floor(timeOf(text))).toISOString()
  if (type === 'date') return iso.slice(0, 10)
  const microsecond = /\((?:\d+, ){6}(\d+)/.exec(text)?.[1]
  const offset = offsetSecsOf(text)
  const fixedZone = `${offset < 0 ? '-' : '+'}${new Date(Math.abs(offset) * 1000).toISOString().slice(11, 16)}`
  const zone = text.includes('tzinfo') ? (/key='(.*?)'/.exec(text)?.[1]?.replace(/^/, ' ') ?? fixedZone) : ''
  return `${iso.slice(0, 19).replace('T', ' ')}${microsecond ? `.${microsecond.padStart(6, '0')}` : ''}${zone}`
}

/** As a person would write it: a string without its quotes and escapes, `1.50` for a Decimal, a date in ISO form. */
export function plainText(node: ValueNode): string {
  const { type, text, number } = node
  if (type === 'Decimal') return text.split("'")[1] ?? text
  if (isDate(node) && number !== undefined) return isoText(node)
  if (type !== 'str') return text
  const inside = text.slice(1, text.endsWith('…') ? undefined : -1)
  if (!inside.includes('\\')) return inside
  return inside.replace(/\\(x\w\w|u\w{4}|U00(?:0\w|10)\w{4}|.)/g, (_, code: string) =>
    code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16) || 0) : (ESCAPES[code] ?? code),
  )
}
