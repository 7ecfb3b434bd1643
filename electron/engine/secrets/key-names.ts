// What the name of a key, a parameter or a variable says about its value.

export type KeyKind = 'password' | 'token' | 'paging'

const PASSWORD =
  /(password|passwd|passphrase)$|(^| )(passcode|pwd|secret|\w+ pass|\w+ pw)$|^secret (string|value|key base)$/
const TOKEN = /(^| )(token|apikey|apitoken|accesstoken|credential|authorization|auth|bearer|cookie|jwt|pat|pass|sig)$/
/** Which of several it is, as in `api_key_prod`. */
const QUALIFIER =
  /(?<=.)( (prod|production|staging|dev|test|live|old|new|confirm|confirmation|again|primary|secondary))+$/
const KEY =
  /(^| )(api|access|secret|private|signing|encryption|auth|master|admin|service|app|account|license|subscription) key$/
const PAGING =
  /(^| )(page|paging|pagination|next|prev|previous|continuation|continue|cursor|sync|resume|scroll|starting)( |$)/
/** These are called keys and tokens, and open nothing. */
const NOT_SECRET =
  /(^| )(public|publishable|idempotency|primary|foreign|sort|partition|cache|object|project|issue) (key|token)$/
const PLACEHOLDER =
  /^(none|null|true|false|string|str|required|optional|missing|invalid|unknown|hidden|redacted|password|secret|token|[*•x.-]+|<.*>|\[.*\]|\$?\{.*\})$/i
/** A reference to a variable. */
const VARIABLE = /^\$([A-Z][A-Z\d_]*|[a-z_]+)$/

export function kindOfKey(name: string): KeyKind | null {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ')
    .trim()
    .replace(QUALIFIER, '')
    .replace(/(?<!s)s$/, '')
  if (NOT_SECRET.test(words)) return null
  if (PASSWORD.test(words)) return 'password'
  if (PAGING.test(words)) return 'paging'
  // In the environment, STRIPE_KEY needs no other word to be a secret.
  return TOKEN.test(words) || KEY.test(words) || /^[A-Z\d_]+_KEY$/.test(name) ? 'token' : null
}

/** A `token` may also be a word of a text, or the symbol of a coin. */
export function mayBeSecret(value: string, kind: KeyKind): boolean {
  if (PLACEHOLDER.test(value) || VARIABLE.test(value) || /^(\/[\w.-]+)+\/?$/.test(value)) return false
  if (kind === 'password') return value.length >= 4
  return value.length >= 6 && (/[\d_=-]/.test(value) || (value.length >= 16 && !value.includes(' ')))
}
