// What each name was last bound to by the snippets that have run, as far as their text tells.
import { ownInputs } from '../host/inputs'
import { weakMemo } from '../memo'
import { boundName, readImports } from '../python/imports'
import type { Meaning } from '../python/outline'
import { retainedImports, wordsOf } from '../python/statements'
import { parse } from '../python/syntax'
import { bindingsIn, type Feed } from '../run/record'

/** Without these, every snippet that mentions a builtin would search the whole history for it. */
const answers = new WeakMap<Feed, Map<string, Meaning>>()

/** `*` stands for whatever star imports have bound. */
export function meaningsAfter(last: Feed | null): (name: string) => Meaning {
  return (name) => {
    let meaning: Meaning | undefined
    for (let feed = last; feed && meaning === undefined; feed = feed.before)
      meaning = meaningIn(feed, name) ?? answers.get(feed)?.get(name)
    if (last) answers.set(last, (answers.get(last) ?? new Map<string, Meaning>()).set(name, meaning ?? null))
    return meaning ?? null
  }
}

function meaningIn(feed: Feed, name: string): Meaning | undefined {
  const { source } = feed.request
  if (!source.includes(name)) return undefined
  if (ownInputs(source).some(([input]) => input === name)) return 'bound'
  const imports = () => parse(retainedImports(source).join('\n')).root.children.flatMap(readImports)
  if (name === '*') return imports().some(({ member }) => member === '*') ? 'bound' : undefined
  const count = bindingsIn(feed).filter((bound) => bound.name === name).length
  if (count > 0) return (count === 1 && imports().find((each) => boundName(each) === name)) || 'bound'
  return boundUnseenIn(feed).has(name) ? 'bound' : undefined
}

/** The names that a `global` statement or `exec` may bind. */
const boundUnseenIn = weakMemo(({ request: { source } }: Feed) => {
  const nodes = /exec|global/.test(source) ? parse(source).root.find('global_statement', 'call') : []
  const mayBind = nodes.filter((node) => node.type !== 'call' || node.get('function')?.text === 'exec')
  // The code that `exec` is given may have been put together anywhere in the snippet.
  const strings = mayBind.some(({ type }) => type === 'call') ? parse(source).root.find('string') : []
  return wordsOf([...mayBind.filter(({ type }) => type !== 'call'), ...strings].map(({ text }) => text).join(' '))
})
