// Failures of code that CPython would have run.

import { cpython } from '../../learn/cpython'
import { substituteFor } from '../../rules/substitutes'
import { type Diagnosis, diagnosis, type FailedSnippet, offsetOfWord } from './diagnosis'

const NO_MODULE = /No module named '([\w.]+)'|Cannot resolve imported module `([\w.]+)`/
const NO_SYNTAX = /does not yet support (.*)/
const WITHHELD = /'([\w.]+)' is not supported in this environment/
/** Each gives a name that CPython may have, with what holds it. */
const NO_NAME = [
  /^NameError: name '(?<name>\w+)'|Name `(?<checked>\w+)` used when not defined|Unknown function: (?<called>\w+)/,
  /'(?<holder>[\w.]+)'(?: object)? has no attribute '(?<name>\w+)'/,
  /(?:Module|type) `(?<holder>[\w.]+)[^`]*` has no (?:member|attribute) `(?<name>\w+)`/,
  /cannot import name '(?<name>\w+)' from '(?<holder>[\w.]+)'/,
]

let cpythonNames: Set<string> | undefined

export function gapIn({ error, source }: FailedSnippet): Diagnosis | null {
  const lacks = (name: string, title = `\`${name}\``) =>
    diagnosis('gap', `Monty lacks ${title}`, {
      promptLine: [`Do not use ${title}.`, substituteFor(name)].filter(Boolean).join(' '),
      offset: offsetOfWord(source, name.split('.').at(-1) ?? ''),
    })
  const module = NO_MODULE.exec(error)?.slice(1).find(Boolean)?.split('.')[0]
  if (module) return lacks(module, `the module \`${module}\``)
  const [, syntax] = NO_SYNTAX.exec(error) ?? []
  if (syntax) return lacks(syntax.split(' ')[0] ?? '', syntax)
  const [, withheld] = WITHHELD.exec(error) ?? []
  if (withheld)
    return diagnosis('gap', `The host does not allow \`${withheld}\``, {
      advice: ["Allow it in the host's `os_policy`, or offer it as a tool."],
      promptLine: `Do not use \`${withheld}\`.`,
      offset: offsetOfWord(source, withheld.split('.').at(-1) ?? ''),
    })
  cpythonNames ??= new Set(
    cpython().rows.flatMap(({ id, section }) =>
      section === 'language' || section === 'modules' ? [] : [id, id.split('.').slice(-2).join('.')],
    ),
  )
  for (const pattern of NO_NAME) {
    const { holder, name, checked, called } = pattern.exec(error)?.groups ?? {}
    const dotted = [holder?.split('.').at(-1), name ?? checked ?? called].filter(Boolean).join('.')
    if (cpythonNames.has(dotted)) return lacks(dotted)
    if (holder && cpython().rows.some(({ group }) => group === holder))
      return diagnosis('other', `There is no \`${dotted}\`, in Python either`, {
        offset: offsetOfWord(source, name ?? ''),
      })
  }
  return null
}
