// The `# %%` line that starts a cell.
import { FileError } from './document'
import { nearestWord } from './spelling'

export interface Marker {
  kind: 'snippet' | 'note' | 'stubs'
  module: string | null
  title: string
  skipCheck: boolean
  /** This many lines follow, to be taken as they are. */
  lines: number | null
  /** The cell is one JSON string, because it holds characters that a text file cannot. */
  isEscaped: boolean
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
const TAG = /(?:^|\s)\[\s*([a-z_ -]+?)(?:(?<=module)[\s:]+([^\]]*?))?\s*\](?=\s|$)/i
const TAGS = ['stubs', 'module', 'markdown', 'skip-check']

export function isMarker(line: string): boolean {
  return line.startsWith('#') && MARKER.test(line)
}

export function readMarker(line: string, lineNumber: number): Marker {
  const marker = { ...PLAIN_MARKER }
  let rest = (MARKER.exec(line)?.[1] ?? '').replace(/(?:^|\s)lines\s*=\s*(\S*)/i, (_, count: string) => {
    if (!/^\d+$/.test(count)) throw new FileError(`"lines=${count}" needs a whole number`, lineNumber)
    marker.lines = Number(count)
    return ''
  })
  rest = rest.replace(/(?:^|\s)escaped=json\b/i, () => {
    marker.isEscaped = true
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

export function writeMarker({ kind, module, title, skipCheck, lines, isEscaped }: Marker): string {
  const stubsTag = module === null ? '[stubs]' : `[module ${module}]`
  const tag = kind === 'stubs' ? stubsTag : kind === 'note' ? '[markdown]' : skipCheck ? '[skip-check]' : ''
  return ['# %%', tag, title, lines === null ? '' : `lines=${lines}`, isEscaped ? 'escaped=json' : '']
    .filter(Boolean)
    .join(' ')
}
