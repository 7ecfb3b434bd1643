// Puts stand-ins in place of secrets, however a text has escaped them.
import { pbkdf2Sync } from 'node:crypto'
import { NUMBER_STAND_IN } from '@shared/stand-ins'
import { reprString } from '../monty/repr'
import { STRING_LITERAL } from './find'

/** It tells the kind of key, and code may look at it. */
const KNOWN_PREFIX = /^(?:[sr]k_(?:live|test)_|[a-z]{2,5}[-_])(?=.{16})/
/** A shorter secret may also be part of a longer word, or of code. */
const MIN_UNMISTAKABLE_CHARS = 12
const MAX_PADDED_CHARS = 300
/** Slow enough to hinder guessing a password from its stand-in, and quick enough for a table of them. */
const HASH_ROUNDS = 2_000

/** Where a text itself says that a password follows. */
const AFTER_A_PASSWORD_KEY = String.raw`(?<=(?:[Pp]ass|PASS|[Pp]w|PW|[Ss]ecret|SECRET)\w*\\?["']?\]? *[=:>] *\\?["']?|://[^\s:/@]*:)`

/** The same in every file. A long one keeps its length, so that `len` and aligned output stay as they were. */
function standInFor(secret: string): string {
  const digest = pbkdf2Sync(secret, 'monty-playground', HASH_ROUNDS, 4, 'sha256').toString('hex')
  if (/^\d+$/.test(secret)) return NUMBER_STAND_IN + String(Number.parseInt(digest, 16)).padStart(10, '0')
  const standIn = `${KNOWN_PREFIX.exec(secret)?.[0] ?? ''}MASKED-${digest}`
  return secret.length > MAX_PADDED_CHARS ? standIn : standIn.padEnd(secret.length, 'x')
}

export class SecretReplacer {
  /** Each way of writing a secret, with that secret. */
  private readonly secrets = new Map<string, string>()
  private readonly standIns = new Map<string, string>()
  private readonly anywhere: RegExp | null
  private readonly asAWord: RegExp | null
  private readonly afterItsKey: RegExp | null

  /** @param alsoOrdinary those that also stand for something else, as a password `admin` beside the role `admin` */
  constructor(secrets: readonly string[], alsoOrdinary: ReadonlySet<string>) {
    for (const secret of secrets) for (const form of formsOf(secret)) this.secrets.set(form, secret)
    const forms = [...this.secrets.keys()].filter((form) => !alsoOrdinary.has(form)).sort((a, b) => b.length - a.length)
    const patternOf = (some: string[], before = '', after = '') =>
      some.length > 0 ? new RegExp(`${before}(?:${some.map(escapeRegExp).join('|')})${after}`, 'g') : null
    this.anywhere = patternOf(forms.filter(({ length }) => length >= MIN_UNMISTAKABLE_CHARS))
    // Outside a string, a short number is a secret only there too.
    const keyed = secrets.filter((secret) => alsoOrdinary.has(secret) || /^\d+$/.test(secret))
    this.afterItsKey = patternOf(keyed, AFTER_A_PASSWORD_KEY, String.raw`(?![A-Za-z\d])`)
    const short = forms.filter(({ length }) => length < MIN_UNMISTAKABLE_CHARS)
    this.asAWord = patternOf(short, String.raw`(?<=^|[^A-Za-z\d]|\\[nrt])`, String.raw`(?![A-Za-z\d])`)
  }

  /** @param isPython a short secret is then replaced only inside strings @param onFound told of each secret that is met */
  replace(text: string, isPython: boolean, onFound: (secret: string) => void = () => {}): string {
    const swap = (form: string) => {
      const secret = this.secrets.get(form) ?? form
      onFound(secret)
      if (!this.standIns.has(secret)) this.standIns.set(secret, standInFor(secret))
      return this.standIns.get(secret) ?? ''
    }
    const { anywhere, afterItsKey, asAWord } = this
    const rest = [anywhere, afterItsKey].reduce((left, pattern) => (pattern ? left.replace(pattern, swap) : left), text)
    if (!asAWord) return rest
    return isPython
      ? rest.replace(STRING_LITERAL, (literal) => literal.replace(asAWord, swap))
      : rest.replace(asAWord, swap)
  }
}

function formsOf(secret: string): string[] {
  const escaped = (text: string) => [
    text,
    reprString(text).slice(1, -1),
    reprString(`"${text}`).slice(2, -1),
    JSON.stringify(text).slice(1, -1),
  ]
  return [...escaped(secret).flatMap(escaped), encodeURIComponent(secret.toWellFormed())]
}

function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}
