// What a value that travels as text really is, so that a generated one looks like it.
import type { Json, JsonObject } from './json-values'

const FORMATS_OF_TEXT: [string, RegExp][] = [
  ['date-time', /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/],
  ['date', /^\d{4}-\d\d-\d\d$/],
  ['uuid', /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i],
  ['decimal', /^-?\d+\.\d+$/],
  ['digits', /^-?\d+$/],
  ['email', /^[\w.+-]+@[\w-]+\.[\w.-]+$/],
  ['uri', /^https?:\/\/\S+$/],
]
/** How the patterns start that some releases of pydantic give a `Decimal`. */
const DECIMAL_PATTERN = '^(?!^[-+.]*$)'
const DIGITS_PATTERN = /^\^(-\?)?(\\d|\[0-9\])\+\$$/
const MONEY = /(^|[_ ])(amount|total|subtotal|price|cost|balance|fee)$/i

/** The one that all the texts have. */
export function formatOfTexts(texts: string[]): string | undefined {
  return texts.length > 0 ? FORMATS_OF_TEXT.find(([, form]) => texts.every((text) => form.test(text)))?.[0] : undefined
}

/** Its own, or else the one that its pattern, its example or its name points to. */
export function formatOf({ format, pattern, example, examples }: JsonObject, name: string): Json | undefined {
  if (typeof format === 'string')
    return /^u?int\d*$/.test(format) ? 'digits' : /^(double|float|number)$/.test(format) ? 'decimal' : format
  if (typeof pattern === 'string')
    return pattern.startsWith(DECIMAL_PATTERN) ? 'decimal' : DIGITS_PATTERN.test(pattern) ? 'digits' : undefined
  const shown = [examples, example].flat().filter((each) => typeof each === 'string')
  // Current releases give it no mark at all.
  return shown.length > 0
    ? formatOfTexts(shown)
    : MONEY.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, '_'))
      ? 'decimal'
      : undefined
}
