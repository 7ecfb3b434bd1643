// Finds tokens, passwords and keys in text: by secretlint's rules, and by the names that they stand under.
import Papa from 'papaparse'
import { unescapeString } from '../python/literals'
import { kindOfKey, mayBeSecret } from './key-names'

export const STRING_LITERAL = /"""[\s\S]*?"""|'''[\s\S]*?'''|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|"[^"\\\n]*(?:\\.[^"\\\n]*)*"/g

const TELLING_WORD =
  /pass|pw|secret|token|key|credential|auth|bearer|cookie|jwt|cursor|next|page|_pat\b|\bsig\b|:\/\/|eyJ/i
const KEY_AND_SIGN = /(?<![\w.-])([A-Za-z_][\w.-]{1,60})["']?(?:\]? *(?:=(?!=)|:) *|>)/g
/** As in `--token abc`, and a .netrc's `login me password abc`. */
const KEY_AND_SPACE = /(?:(?<!\w)--|(?<=\blogin \S+\s+)(?=password))([A-Za-z][\w-]{1,60})(?:=| +(?!-))/g
const QUOTED_VALUES = new RegExp(
  `(?:\\{["']value["']: *)?b?(?:${STRING_LITERAL.source})|\\[(?:\\s*(?:${STRING_LITERAL.source}),?)+`,
  'y',
)
const BARE_VALUE = /(?:(?:Bearer|Basic|Token) )?[^\s'"&,;<>()[\]{}\\]+(?![^\s'"&,;<>)\]}\\])/y
/** In an .env or a YAML file a value is the rest of its line, whatever it holds. */
const WHOLE_LINE = /^[ \t]*(?:export +|- +)?([A-Za-z_][\w.-]*)[ \t]*[=:][ \t]*([^\s'"|>{[].*?)(?: +#.*)?[ \t]*$/gm
const INTEGER = /\d+(?![\w.])/y
const NAME_AND_VALUE = /["'](?:name|key)["']: *["']([\w.-]+)["'], *["']value["']: */gi
const SCHEME = /^(Bearer|Basic|Token) +/i
/** What secretlint's recommended rules leave out. */
const SHAPES = [
  /(?<=\bBearer )(?=[\w.~+/-]*\d)[\w.~+/-]{8,}=*/g,
  /\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g,
  /\b(?:[sr]k_(?:live|test)_|sk-(?=[\w-]*\d)|AIza|glpat-|whsec_|ya29\.|(?:hf|gsk|pylf)_(?=\w*\d))[\w-]{16,}/g,
]
const PASSWORD_IN_URL = /(?<=\b[a-z][\w+.-]{0,20}:\/\/[^\s:/@'"]{0,100}:)[^\s/'"]{3,200}(?=@)/g
/** JSON inside a repr inside JSON. */
const MAX_NESTING = 3

export class SecretFinder {
  private readonly byName = new Set<string>()
  private readonly byShape = new Set<string>()
  private readonly pagingTokens = new Set<string>()
  private readonly texts: string[] = []

  /** @param isPython only its strings are data, so `token=token` is no secret */
  scan(text: string, isPython: boolean, nesting = 0): void {
    if (nesting === 0) this.texts.push(text)
    for (const shape of SHAPES) for (const [found] of text.matchAll(shape)) this.byName.add(found)
    if (!TELLING_WORD.test(text)) return
    if (text.includes('://')) for (const [found] of text.matchAll(PASSWORD_IN_URL)) this.noteNamed('password', found)
    for (const pattern of [KEY_AND_SIGN, KEY_AND_SPACE, NAME_AND_VALUE])
      for (const { 0: sign, 1: key = '', index } of text.matchAll(pattern))
        if (TELLING_WORD.test(key)) this.noteValueAt(text, index + sign.length, key, !isPython && sign)
    if (!isPython) this.scanLines(text)
    if (nesting === MAX_NESTING) return
    for (const [literal] of text.matchAll(STRING_LITERAL)) {
      const isEscaped = literal.includes('\\')
      if (!isEscaped && !(isPython && TELLING_WORD.test(literal))) continue
      const content = contentOf(literal)
      if (isEscaped) this.texts.push(content)
      this.scan(content, false, nesting + 1)
    }
  }

  noteNamed(name: string, given: string): void {
    const kind = kindOfKey(name)
    const value = given.replace(SCHEME, '')
    if (kind === 'paging') this.pagingTokens.add(value)
    else if (kind && mayBeSecret(value, kind)) this.byName.add(value)
  }

  /** The cells of a table, under their columns' names. */
  noteRows(names: readonly unknown[], rows: readonly (readonly unknown[])[]): void {
    for (const [at, name] of names.entries())
      if (typeof name === 'string' && kindOfKey(name))
        for (const { [at]: cell } of rows) if (typeof cell === 'string') this.noteNamed(name, cell)
  }

  /** Whether a plain word also stands under an ordinary key, or as a part of an address that is no password. */
  isAlsoOrdinary(secret: string): boolean {
    if (!/^[A-Za-z]{1,11}$/.test(secret)) return false
    const uses = new RegExp(`(\\w+)["']?\\]? *[=:] *["']?${secret}\\b(?!@)|\\b${secret}://|://${secret}:`, 'g')
    return this.texts.some((text) => [...text.matchAll(uses)].some(([, key = '']) => !kindOfKey(key)))
  }

  /** A paging token stays one when it is passed back as `token=`. */
  async finish(): Promise<string[]> {
    await this.lint()
    const named = [...this.byName].filter((value) => !this.pagingTokens.has(value))
    return [...new Set([...this.byShape, ...named])]
  }

  /** @param sign how the value follows its key, if the value may be one with no quotes */
  private noteValueAt(text: string, at: number, key: string, sign: string | false): void {
    QUOTED_VALUES.lastIndex = BARE_VALUE.lastIndex = INTEGER.lastIndex = at
    const [quoted] = QUOTED_VALUES.exec(text) ?? []
    if (quoted)
      for (const [literal] of quoted.replace(/^\{.*?:/, '').matchAll(STRING_LITERAL))
        this.noteNamed(key, contentOf(literal))
    if (!sign && kindOfKey(key) === 'password') this.noteNamed(key, INTEGER.exec(text)?.[0] ?? '')
    if (quoted || !sign) return
    const [bare = ''] = BARE_VALUE.exec(text) ?? []
    // As in "Wrong password: try again", or JSON's `"max_tokens": 100000`.
    const isProse = sign.includes(':') && /^\p{L}+$/u.test(bare) && text.charAt(at + bare.length) === ' '
    const isCount = /^[\d.]+$/.test(bare) && kindOfKey(key) !== 'password'
    if (!isProse && !isCount) this.noteNamed(key, bare)
  }

  private scanLines(text: string): void {
    // One line alone may be a message, such as "password: too short".
    for (const [, key = '', value = ''] of text.includes('\n') ? text.matchAll(WHOLE_LINE) : [])
      if (kindOfKey(key) === 'password' && !/^\w+=/.test(value.split(/[;&] ?/)[1] ?? '')) this.noteNamed(key, value)
    const names = /^[\w" .-]+(?:[,;\t][\w" .-]+)+(?=\r?\n)/.exec(text)?.[0].split(/[,;\t]/) ?? []
    const [headings = [], ...rows] = names.some(kindOfKey) ? Papa.parse<string[]>(text).data : []
    this.noteRows(headings, rows)
  }

  /** The library is slow to load, so that waits until there is something to look at. */
  private async lint(): Promise<void> {
    const [{ lintSource }, preset, { secretLintProfiler }] = await Promise.all([
      import('@secretlint/core'),
      import('@secretlint/secretlint-rule-preset-recommend'),
      import('@secretlint/profiler'),
    ])
    // It has no switch, and would keep the timings of every save for as long as the app runs.
    secretLintProfiler.mark = () => {}
    // That rule would let a comment in the data turn the others off.
    const rules = preset.rules
      .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
      .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } }))
    const content = this.texts.join('\n')
    const { messages } = await lintSource({
      source: { content, filePath: 'session.txt', ext: '.txt', contentType: 'text' },
      options: { noPhysicFilePath: true, config: { rules } },
    })
    for (const { range, data = {} } of messages) {
      const matched = content.slice(...range)
      // Some rules match the name too. Of an address only the password is secret, and that has been found.
      const value = Object.values(data).find(
        (each) => typeof each === 'string' && each.length > 8 && matched.includes(each),
      )
      if (!matched.includes('://')) this.byShape.add(typeof value === 'string' ? value : matched)
    }
  }
}

function contentOf(literal: string): string {
  const quoteLength = /^("""|''')/.test(literal) && literal.length >= 6 ? 3 : 1
  return unescapeString(literal.slice(quoteLength, -quoteLength))
}
