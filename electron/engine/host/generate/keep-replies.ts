// Writes what real tools have answered into their stubs, as bodies.
import { type Stubs, withStubFile } from '@shared/stubs'
import { CALL_NOTES, readCallLine } from '../../files/call-lines'
import { groupBy } from '../../group-by'
import type { Value } from '../../monty/values'
import { readArguments, readValue } from '../../python/read-value'
import { Catalog } from '../declarations/catalog'
import { FRAMEWORK_EXCEPTIONS } from '../declarations/class-info'
import { matchCall, newContract, type Signature } from '../declarations/signature'
import { targetOf } from '../declarations/targets'
import { CannotGenerate, generate } from './generate'
import { type KeptCase, keepValue } from './keep-value'

const MAX_CASES = 50

/** What the user did at an approval says nothing of the tool. */
const DENIED = /^RuntimeError\(['"][^ ]+: denied: /

/** The checker does not know these names. */
const FRAMEWORKS_OWN = new RegExp(`^(${FRAMEWORK_EXCEPTIONS.join('|')})\\b`)

/** A call with other arguments gets the last value, or a generated one if the tool has only raised. */
export function withRepliesKept(declared: Stubs, names: string[], callLines: readonly string[]): Stubs {
  const calls = callLines.flatMap((line) => readCallLine(line) ?? []).filter(({ note }) => note !== CALL_NOTES.stub)
  const byName = groupBy(calls, ({ name }) => name)
  let stubs = declared
  for (const name of names.filter((each) => byName.has(each))) {
    const catalog = Catalog.of(stubs)
    const signatures = targetOf(catalog, catalog.members(null, name))?.signatures ?? []
    const cases = new Map<string, KeptCase>()
    let last: Value | undefined
    for (const { arguments: formatted, answer } of byName.get(name) ?? []) {
      const given = readArguments(formatted, () => undefined)
      const value = answer && !answer.isRaised ? readValue(answer.text) : undefined
      if (value !== undefined) last = value
      if (!given || !answer || (answer.isRaised ? DENIED.test(answer.text) : value === undefined)) continue
      const { given: passed, signature } = matchCall(catalog, signatures, given)
      const isNamed = ([key]: [string, Value]) =>
        signature.parameters.some((each) => each.name === key && !/args$/.test(each.kind))
      cases.set(formatted, {
        when: [...passed].filter(isNamed),
        ...(value === undefined ? { raises: answer.text.replace(FRAMEWORKS_OWN, 'Exception') } : { value }),
      })
    }
    if (last === undefined && cases.size > 0) last = generatedFor(name, signatures[0], catalog)
    // The more exact conditions come first.
    const others = [...cases.values()]
      .slice(-MAX_CASES)
      .filter(({ when }) => when.length > 0)
      .sort((a, b) => b.when.length - a.when.length)
    const needed = others.length === 1 && others[0]?.value === last ? [] : others
    const kept = last === undefined ? null : keepValue(catalog, name, last, needed)
    if (kept && 'source' in kept) stubs = withStubFile(stubs, kept.module, kept.source)
  }
  return stubs
}

function generatedFor(name: string, signature: Signature | undefined, catalog: Catalog): Value | undefined {
  try {
    return (
      signature && generate(signature.returns, name, { seed: name, given: new Map(), contract: newContract(catalog) })
    )
  } catch (error) {
    if (error instanceof CannotGenerate) return undefined
    throw error
  }
}
