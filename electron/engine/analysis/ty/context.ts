// What ty knows before it reads a snippet, rebuilt from the text of the stubs and of the snippets that have run.
import { createHash } from 'node:crypto'
import type { CheckerView } from '@shared/inspection'
import type { TypeCheckMode } from '@shared/settings'
import { indent } from '@shared/text'
import type { DeclaredStubs } from '../../host/declarations/declared-text'
import { weakMemo } from '../../memo'
import { boundName, readImports } from '../../python/imports'
import type { Meaning } from '../../python/outline'
import { bindingsOf, retainedImports, wordsOf } from '../../python/statements'
import { parse } from '../../python/syntax'

export interface CheckContext {
  /** Star-imported into the snippet. */
  stubs: string
  /** Put above the snippet, one statement each. */
  imports: string[]
  modules: ReadonlyMap<string, string>
  scriptName?: string
  /** Equal for equal contexts. */
  key: string
}

/** A snippet that has run, as far as the checker cares. */
export interface Fed {
  source: string
  completed: boolean
  /** `objected`: ty had findings, but nothing was being refused. */
  check: 'passed' | 'objected' | 'skipped' | 'off'
}

export const STUBS_MODULE = 'repl_type_stubs'

const importsOf = weakMemo(({ source }: Fed) => retainedImports(source))
export const bindingsIn = weakMemo(({ source }: Fed) => bindingsOf(source))

/** What each name was last bound to. `*` stands for whatever star imports have bound. */
export function meaningsAfter(history: Fed[]): (name: string) => Meaning {
  return (name) => {
    if (name === '*') return history.some(({ source }) => /\bimport\s*\*/.test(source)) ? 'bound' : null
    const fed = history.findLast((each) => bindingsIn(each).some((bound) => bound.name === name))
    if (!fed)
      return history.some(({ source }) => source.includes(name) && /\b(exec|global)\b/.test(source)) ? 'bound' : null
    const isBoundOnce = bindingsIn(fed).filter((bound) => bound.name === name).length === 1
    const imports = parse(importsOf(fed).join('\n')).root.children.flatMap(readImports)
    return (isBoundOnce && imports.find((each) => boundName(each) === name)) || 'bound'
  }
}

export function isCommitted({ completed, check }: Fed): boolean {
  return completed && check === 'passed'
}

export function makeContext(parts: Omit<CheckContext, 'key'>): CheckContext {
  const { stubs, imports, modules, scriptName } = parts
  const hash = createHash('sha1')
    .update(stubs)
    .update(JSON.stringify([imports, [...modules], scriptName]))
  return { ...parts, key: hash.digest('base64') }
}

/** @param liveNames the globals that exist, if some may have been bound where the text does not show it */
export function contextOf(
  declared: DeclaredStubs,
  history: Fed[],
  mode: TypeCheckMode,
  liveNames: string[] = [],
): CheckContext {
  const isLenient = mode !== 'block'
  const known = isLenient ? history : history.filter(isCommitted)
  // Guarded, because everything after a bare `raise` would be unreachable and go unchecked.
  const texts = known.map(({ source, completed }) =>
    completed ? source : `try:\n${indent(source)}\nexcept BaseException:\n    pass`,
  )
  const imports = known.flatMap(importsOf)
  if (isLenient) {
    const bound = new Set(history.flatMap((fed) => bindingsIn(fed).map(({ name }) => name)))
    const stubWords = liveNames.length > 0 ? wordsOf(declared.globals) : bound
    const unseen = liveNames.filter((name) => !bound.has(name) && !stubWords.has(name))
    if (unseen.length > 0)
      texts.push(['from typing import Any as _Any', ...unseen.map((name) => `${name}: _Any`)].join('\n'))
    const imported = wordsOf(imports.join())
    const hidden = [...bound, ...unseen].filter(
      (name) => (name.startsWith('_') || bound.has('__all__')) && !imported.has(name),
    )
    imports.push(...hidden.map((name) => `from ${STUBS_MODULE} import ${name}`))
  }

  return makeContext({
    stubs: [declared.globals, ...texts].join('\n'),
    imports: inForce(imports),
    modules: declared.modules,
  })
}

/** What `contextOf` gives in `block` mode for one more snippet, without reading the history again. */
export function contextAfter(context: CheckContext, fed: Fed): CheckContext {
  if (!isCommitted(fed)) return context
  return makeContext({
    ...context,
    stubs: `${context.stubs}\n${fed.source}`,
    imports: inForce([...context.imports, ...importsOf(fed)]),
  })
}

/** Only the last of equal imports matters. */
function inForce(imports: string[]): string[] {
  return [...new Set(imports.toReversed())].reverse()
}

export function viewOf({ stubs, imports, modules }: CheckContext): CheckerView {
  const prelude = [...imports, ...(stubs ? [`from ${STUBS_MODULE} import *`] : []), '# the next snippet goes here']
  const isPackage = (module: string) => [...modules.keys()].some((other) => other.startsWith(`${module}.`))
  return [
    { name: 'main.py', text: prelude.join('\n') },
    { name: `${STUBS_MODULE}.pyi`, text: stubs },
    ...[...modules].map(([module, text]) => ({
      name: `${module.replaceAll('.', '/')}${isPackage(module) ? '/__init__' : ''}.pyi`,
      text,
    })),
  ]
}
