import type { Node } from './syntax'

export type Literal = null | boolean | bigint | number | string | Uint8Array

const SIMPLE_ESCAPES: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  a: '\x07',
  b: '\b',
  f: '\f',
  v: '\v',
  '\n': '',
}
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[0-7]{1,3}|[ntrabfv\n\\'"])/g

/** The constant that the node stands for, or undefined if it is not one. */
export function literalOf(node: Node | undefined): Literal | undefined {
  switch (node?.type) {
    case 'none':
      return null
    case 'true':
    case 'false':
      return node.type === 'true'
    case 'integer':
      return /[jl]$/i.test(node.text) ? undefined : BigInt(node.text.replaceAll('_', ''))
    case 'float':
      return /j$/i.test(node.text) ? undefined : Number(node.text.replaceAll('_', ''))
    case 'unary_operator': {
      const operand = literalOf(node.get('argument'))
      return node.operator === '-' && (typeof operand === 'bigint' || typeof operand === 'number')
        ? -operand
        : undefined
    }
    case 'string':
      return stringLiteral(node.text)
    default:
      return undefined
  }
}

export function stringOf(node: Node | undefined): string | undefined {
  const value = literalOf(node)
  return typeof value === 'string' ? value : undefined
}

function stringLiteral(text: string): string | Uint8Array | undefined {
  const [, prefix = '', , body] = /^([rbu]*)("""|'''|"|')([\s\S]*)\2$/i.exec(text) ?? []
  if (body === undefined) return undefined
  const content = /r/i.test(prefix) ? body : unescapeString(body)
  return /b/i.test(prefix) ? Buffer.from(content, 'latin1') : content
}

/** @param body what stands between a string's quotes */
export function unescapeString(body: string): string {
  return body.replace(ESCAPE, (_, code: string) => unescaped(code))
}

function unescaped(code: string): string {
  if (/^\d/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8))
  return code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (SIMPLE_ESCAPES[code] ?? code)
}
