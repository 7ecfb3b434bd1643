/** Source as Monty wants it: no byte order mark, LF line ends, no lone surrogates. */
export function normalizeSource(text: string): string {
  return text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .toWellFormed()
}

/** At most `maxChars` UTF-16 units, never half a character. */
export function head(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text
  const kept = text.slice(0, maxChars)
  return /[\uD800-\uDBFF]$/.test(kept) ? kept.slice(0, -1) : kept
}

export function clip(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${head(text, maxChars - 1)}…`
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`
}

/** `12,345`. The first `toLocaleString` of a process loads its locale data, which would delay every start. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',')
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB']
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1)
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`
}

export function formatDuration(ms: number): string {
  if (ms >= 1000) return `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`
  return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function countNewlines(text: string): number {
  let count = 0
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++
  return count
}

export function indent(text: string, prefix = '    '): string {
  return text.replace(/^(?=.)/gm, prefix)
}

export function dedent(text: string): string {
  const margins = text.match(/^[ \t]*(?=\S)/gm) ?? []
  let common = margins[0] ?? ''
  for (const margin of margins) while (!margin.startsWith(common)) common = common.slice(0, -1)
  if (!common) return text
  const lines = text.split('\n')
  return lines.map((line) => (line.startsWith(common) ? line.slice(common.length) : line.trimStart())).join('\n')
}

export function isWebLink(url: string): boolean {
  return URL.canParse(url) && /^https?:$/.test(new URL(url).protocol)
}
