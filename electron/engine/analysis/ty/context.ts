// What ty knows before it reads a snippet, rebuilt from the text of the stubs and of the snippets that have run.
import { createHash } from 'node:crypto'
import type { CheckerView } from '@shared/inspection'
import type { TypeCheckMode } from '@shared/settings'
import { indent } from '@shared/text'
import type { Catalog } from '../../host/declarations/catalog'
import { type DeclaredStubs, STUBS_MODULE } from '../../host/declarations/declared-text'
import { declareInputs, ownInputs } from '../../host/inputs'
import { weakMemo } from '../../memo'
import { retainedImports, wordsOf } from '../../python/statements'
import { bindingsIn, type Feed } from '../../run/record'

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

const importsOf = weakMemo(({ request }: Feed) => retainedImports(request.source))

/** Whether a type-checking host's checker would remember it. */
export function isCommitted({ completed, request }: Feed): boolean {
  return completed && request.check === 'passed'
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
  history: Feed[],
  mode: TypeCheckMode,
  liveNames: string[] = [],
): CheckContext {
  const isLenient = mode !== 'block'
  const known = isLenient ? history : history.filter(isCommitted)
  // Guarded, because everything after a bare `raise` would be unreachable and go unchecked.
  const texts = known.map(
    ({ request: { source, host }, completed, isPresumed }) =>
      declareInputs(ownInputs(source), host.catalog) +
      (completed && !isPresumed ? source : `try:\n${indent(source)}\nexcept BaseException:\n    pass`),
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

/** What `contextOf` gives in `block` mode for one more committed snippet, without reading the history again. */
export function contextWith(context: CheckContext, source: string, catalog: Catalog): CheckContext {
  return makeContext({
    ...context,
    stubs: `${context.stubs}\n${declareInputs(ownInputs(source), catalog)}${source}`,
    imports: inForce([...context.imports, ...retainedImports(source)]),
  })
}

/** With the inputs that only this snippet is given. */
export function contextFor(context: CheckContext, source: string, catalog: Catalog): CheckContext {
  const inputs = declareInputs(ownInputs(source), catalog)
  return inputs ? makeContext({ ...context, stubs: context.stubs + inputs }) : context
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
