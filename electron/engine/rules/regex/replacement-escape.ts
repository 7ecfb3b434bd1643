// On Monty `\n` and `\t` in a replacement stay as they are written, so the character itself is put there.
//
//   re.sub(r'(,)', r'\1\n', text)      →      re.sub(r'(,)', '\\1\n', text)
import { repr } from '../../monty/repr'
import { replace } from '../../python/edits'
import { stringOf } from '../../python/literals'
import type { Rule } from '../rule'
import { usesAmong, usesNamed } from './uses'

const CHARACTERS: Record<string, string> = { n: '\n', t: '\t', r: '\r' }

export const replacementEscape: Rule = {
  id: 're-replacement-escape',
  kind: 'differs',
  probe: "import re\nassert re.sub('a', r'\\n', 'a') == '\\n'",
  message: 'On Monty `\\n` and `\\t` in a raw replacement stay as they are written.',
  help: "Put the character itself in the string: `'\\\\1\\n'`.",
  looksAt: usesNamed('sub'),
  check: (callees, { outline }) =>
    usesAmong(callees, outline).flatMap(({ argument }) => {
      const node = argument(0, 'repl')
      const text = stringOf(node)
      const meant = text?.replace(/\\(.)/g, (pair, letter: string) => CHARACTERS[letter] ?? pair)
      return node && meant !== undefined && meant !== text
        ? { node, rewrite: { title: 'Use the character itself', edits: [replace(node, repr(meant, Infinity))] } }
        : []
    }),
}
