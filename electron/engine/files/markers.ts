// The `# %%` line that starts a cell.
import { isReset, type ResetKind } from '@shared/transcript'
import type { ChartChoice } from '@shared/values/charts/chart'
import { readChartOption, writeChartOption } from './charts'
import { FileError } from './document'
import { readJsonString } from './records'
import { nearestWord } from './typos'

export interface Marker {
  kind: 'snippet' | 'note' | 'stubs' | 'file' | 'original' | ResetKind
  module: string | null
  title: string
  skipCheck: boolean
  /** This many lines follow, to be taken as they are. */
  lines: number | null
  /** All up to the comment that holds only this word is the cell. Unlike a count of lines, it survives a formatter. */
  until?: string
  /** The cell is one JSON string, because it holds characters that a text file cannot. */
  isEscaped: boolean
  /** A file's. */
  path?: string
  form?: FileForm
  /** An original's: that of the snippet which Fix all made from it. */
  checksum?: string
  mustSucceed?: boolean
  seed?: number
  chart?: ChartChoice
  /** The snippet's calls are not known, so having no call lines does not mean that it makes none. */
  lacksCalls?: boolean
}

/** How a file's bytes differ from its lines with a newline after each. */
export interface FileForm {
  isCrlf?: boolean
  isUnended?: boolean
  isBase64?: boolean
  /** Each line is a JSON string, because some end in white space, which formatters and editors strip. */
  isQuoted?: boolean
}

export const PLAIN_MARKER: Marker = {
  kind: 'snippet',
  module: null,
  title: '',
  skipCheck: false,
  lines: null,
  isEscaped: false,
}

/** Jupytext writes a cell magic such as `%%time` as a comment, which starts no cell. */
const MARKER =
  /^#[ \t]*(?:%%+(?!(?:time|timeit|bash|sh|html|capture|writefile|sql|script|latex)\b)(.*)|<codecell>|In ?\[[\d ]*\]:?[ \t]*)$/s
export const MUST_SUCCEED = /(?:^|\s)\[\s*must[_ -]succeed\s*\](?=\s|$)/i
const TAG = /(?:^|\s)\[\s*(?!must[_ -]succeed\s*\])([a-z_ -]+?)(?:(?<=module)[\s:]+([^\]]*?))?\s*\](?=\s|$)/i
const ORIGINAL_TAG = /^\s*\[original ([\da-f]{12})\]/
const TAGS = ['stubs', 'module', 'markdown', 'skip-check', 'must-succeed']
/** What format 2 reads at the start of a title. */
const NEWER_TAG = /^\[\s*(?:file(?:[\s:]+("(?:[^"\\]|\\.)*"|[^\]]*?))?|(restart|reset-stubs))\s*\](?:\s+|$)/i
const NEWER_OPTION = /^(eol=crlf|final-newline=no|encoding=(?:base64|json)|calls=unrecorded|seed=(\d{1,15}))(?:\s+|$)/i

/** Whether the cell's text is written as comments. */
export function isCommented({ kind }: Marker): boolean {
  return kind === 'note' || kind === 'original'
}

export function isMarker(line: string): boolean {
  return line.startsWith('#') && MARKER.test(line)
}

/** Whether it is the comment that ends a cell whose marker says `until=word`. */
export function isEndLine(line: string, word: string): boolean {
  return line.replace(/\s/g, '') === `#${word}`
}

export function readMarker(line: string, lineNumber: number): Marker {
  const marker = { ...PLAIN_MARKER }
  let rest = (MARKER.exec(line)?.[1] ?? '').replace(/(?:^|\s)lines\s*=\s*(\S*)/i, (_, count: string) => {
    if (!/^\d+$/.test(count)) throw new FileError(`"lines=${count}" needs a whole number`, lineNumber)
    marker.lines = Number(count)
    return ''
  })
  rest = rest.replace(/(?:^|\s)until=(end\d*)\s*$/i, (_, word: string) => {
    marker.until = word
    return ''
  })
  rest = rest.replace(/(?:^|\s)escaped=json\b/i, () => {
    marker.isEscaped = true
    return ''
  })
  rest = rest.replace(ORIGINAL_TAG, (_, checksum: string) => {
    Object.assign(marker, { kind: 'original', checksum })
    return ''
  })
  rest = rest.replace(TAG, (whole, word: string, module: string | undefined) => {
    const tag = word.toLowerCase().replace(/[ _]/g, '-')
    if (tag === 'module' && !module) throw new FileError('[module] needs a name, as in [module tools.mail]', lineNumber)
    if (tag === 'stubs' || tag === 'module') Object.assign(marker, { kind: 'stubs', module: module ?? null })
    else if (tag === 'markdown' || tag === 'md' || tag === 'raw') marker.kind = 'note'
    else if (tag === 'skip-check') marker.skipCheck = true
    else {
      const meant = nearestWord(tag, TAGS, tag.length > 5 ? 2 : 1)
      if (meant) throw new FileError(`unknown cell kind [${word}]; did you mean [${meant}]?`, lineNumber)
      return whole
    }
    return ''
  })
  return { ...marker, title: rest.trim() }
}

/** Whether format 2 would read something more in this title. */
export function hasNewerMeaning(title: string): boolean {
  return (
    NEWER_TAG.test(title) || NEWER_OPTION.test(title) || MUST_SUCCEED.test(title) || readChartOption(title) !== null
  )
}

/** The marker as format 2 reads it. In format 1 all that this finds is part of the title. */
export function inNewerFormat(given: Marker, lineNumber: number): Marker {
  if (given.kind !== 'snippet' || !given.title) return given
  const [tag = '', path, reset] = NEWER_TAG.exec(given.title) ?? []
  const marker: Marker = { ...given, title: given.title.slice(tag.length).replace(MUST_SUCCEED, '').trim() }
  if (MUST_SUCCEED.test(given.title)) marker.mustSucceed = true
  const options = new Set<string>()
  for (let found = NEWER_OPTION.exec(marker.title); found; found = NEWER_OPTION.exec(marker.title)) {
    options.add(found[1]?.toLowerCase() ?? '')
    if (found[2]) marker.seed = Number(found[2])
    marker.title = marker.title.slice(found[0].length)
  }
  if (reset) return { ...marker, kind: reset.toLowerCase() as ResetKind }
  if (!tag) {
    const { chart, length } = readChartOption(marker.title) ?? {}
    return { ...marker, title: marker.title.slice(length), chart, lacksCalls: options.has('calls=unrecorded') }
  }
  if (!path) throw new FileError('[file] needs a path, as in [file /data/sales.csv]', lineNumber)
  const form = {
    isCrlf: options.has('eol=crlf'),
    isUnended: options.has('final-newline=no'),
    isBase64: options.has('encoding=base64'),
    isQuoted: options.has('encoding=json'),
  }
  return { ...marker, kind: 'file', form, path: path.startsWith('"') ? readJsonString(path, lineNumber) : path }
}

export function writeMarker(marker: Marker): string {
  const { title, lines, until, isEscaped, form, seed, chart, lacksCalls } = marker
  return [
    '# %%',
    tagOf(marker),
    marker.mustSucceed && '[must-succeed]',
    form?.isCrlf && 'eol=crlf',
    form?.isUnended && 'final-newline=no',
    form?.isBase64 && 'encoding=base64',
    form?.isQuoted && 'encoding=json',
    lacksCalls && 'calls=unrecorded',
    seed !== undefined && `seed=${seed}`,
    chart && writeChartOption(chart),
    title,
    lines !== null && `lines=${lines}`,
    isEscaped && 'escaped=json',
    until && `until=${until}`,
  ]
    .filter(Boolean)
    .join(' ')
}

function tagOf({ kind, module, skipCheck, checksum, path = '' }: Marker): string {
  if (kind === 'original') return `[original ${checksum}]`
  if (kind === 'stubs') return module === null ? '[stubs]' : `[module ${module}]`
  if (kind === 'file') return `[file ${formatPath(path)}]`
  if (isReset(kind)) return `[${kind}]`
  return kind === 'note' ? '[markdown]' : skipCheck ? '[skip-check]' : ''
}

/** In quotes, with escapes, if a part of it could be taken for the end of the tag or for an option. */
function formatPath(path: string): string {
  if (!/[[\]=\p{Cc}]|\s$/u.test(path)) return path
  return JSON.stringify(path).replace(
    /[[\]=\p{Cc}]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}
