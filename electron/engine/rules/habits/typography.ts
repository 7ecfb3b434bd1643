// Word processors and chats put in curly quotes and no-break spaces, which Python refuses outside strings and comments.
// Such source has no syntax tree, so this follows its strings and comments a character at a time.
//
//   print(“a”)      →      print("a")
import { type Edit, replace } from '../../python/edits'
import { isIdentifier } from '../../python/statements'
import { type Rule, sharing } from '../rule'

const PLAIN_QUOTES: Record<string, string> = { '“': '"', '”': '"', '„': '"', '‘': "'", '’': "'" }
const SPACES = '\u00a0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u3000'

export const typography: Rule = {
  id: 'typography',
  kind: 'explains',
  message: 'This character looks like a quote or a space, and is neither to Python.',
  help: 'Word processors and chats put in curly quotes and no-break spaces. Python needs the plain ones.',
  looksAt: { objections: ['syntax'] },
  check(_, { outline: { source } }) {
    const edits: Edit[] = []
    for (let at = 0; at < source.length; at++) {
      const [character, start] = [source.charAt(at), at]
      const quote = PLAIN_QUOTES[character]
      if (character === '#') at = endOfLine(source, at)
      else if (character === '"' || character === "'") at = endOfString(source, at)
      else if (character === '\u200b' || SPACES.includes(character))
        edits.push(replace({ start, end: at + 1 }, character === '\u200b' ? '' : ' '))
      else if (quote) {
        at = closingQuote(source, at, quote)
        if (at > start) edits.push(replace({ start, end: at + 1 }, quote + source.slice(start + 1, at) + quote))
      }
    }
    return sharing(edits, () => ({ title: 'Use plain quotes and spaces', edits }))
  },
}

function endOfLine(source: string, from: number): number {
  const end = source.indexOf('\n', from)
  return end < 0 ? source.length : end
}

function endOfString(source: string, start: number): number {
  const tripled = source.charAt(start).repeat(3)
  const quote = source.startsWith(tripled, start) ? tripled : source.charAt(start)
  const limit = quote === tripled ? source.length : endOfLine(source, start)
  for (let at = start + quote.length; at < limit; at += source[at] === '\\' ? 2 : 1)
    if (source.startsWith(quote, at)) return at + quote.length - 1
  return start
}

/** The apostrophe of "it’s" closes nothing. */
function closingQuote(source: string, start: number, plain: string): number {
  for (let at = start + 1, end = endOfLine(source, start); at < end; at++) {
    const isQuote = source[at] === plain || PLAIN_QUOTES[source.charAt(at)] === plain
    if (isQuote && (plain === '"' || at + 1 === end || !isIdentifier(`_${source[at + 1]}`))) return at
  }
  return start
}
