// Gets generated values into the host worker. It makes a blank object for each blueprint, and we fill them in.
import type { FunctionCall } from '../../monty/events'
import { type FeedHost, NO_HOST } from '../../monty/feed'
import { MISSING, type Outcome, raised, returned } from '../../monty/requests'
import {
  dict,
  type Instance,
  isCompound,
  itemsOf,
  list,
  mapValue,
  pairsOf,
  tuple,
  type Value,
} from '../../monty/values'
import { type Catalog, isKind } from '../declarations/catalog'
import { generateResult, matchCall } from '../declarations/signature'
import { constantSignature, methodTarget, targetOf } from '../declarations/targets'
import { CannotGenerate } from '../generate/generate'

/** The functions by which prelude.py asks for a generated value. */
const PLAN = '__plan__'
const FILL = '__fill__'

export class Fakes {
  readonly host: FeedHost = { ...NO_HOST, call: async (call) => ({ outcome: this.answer(call) }) }
  private planned: Value = null

  constructor(
    private readonly catalog: Catalog,
    private readonly onGenerated?: (name: string, value: Value) => void,
  ) {}

  /** Holds the value until the worker asks for it, and lists the classes of which it needs a blank. */
  plan(value: Value): Value[] {
    const classes: Value[] = []
    this.planned = value
    mapValue(value, (part) => {
      if (isBlueprint(part)) {
        const qualified = part.type.id
        classes.push(tuple(qualified.slice(0, Math.max(qualified.lastIndexOf('.'), 0)), part.type.name))
      }
      return part
    })
    return classes
  }

  private answer(call: FunctionCall): Outcome {
    const [first, args, kwargs] = call.read().args
    if (call.name === FILL) return returned(this.fill(itemsOf(first)))
    if (call.name !== PLAN) return MISSING
    const keywords = pairsOf(kwargs).map(([key, value]): [string, Value] => [String(key), value])
    const name = String(first)
    const { signatures, isConstructor } = this.lookUp(name)
    if (signatures.length === 0) return raised('NameError', `the stubs no longer declare '${name}'`)
    const match = matchCall(this.catalog, signatures, { args: itemsOf(args), kwargs: keywords })
    if (match.misfit) return raised('TypeError', match.misfit)
    try {
      const value = generateResult(match, name.replace(':', '.'))
      this.onGenerated?.(name.replace(':', '.'), value)
      // A constructor already has its object, and wants the attributes.
      return returned(list(this.plan(isConstructor && isBlueprint(value) ? dict(value.attrs) : value)))
    } catch (error) {
      if (error instanceof CannotGenerate) return raised('TypeError', error.message)
      throw error
    }
  }

  /** `name` is qualified, with a method after a colon. */
  private lookUp(name: string) {
    const [qualified = '', method] = name.split(':')
    const members = this.catalog.membersNamed(qualified)
    const last = members.at(-1)
    const target =
      method && isKind(last, 'class') ? methodTarget(this.catalog, last, method) : targetOf(this.catalog, members)
    const constant = constantSignature(this.catalog, last)
    return target ?? { signatures: constant ? [constant] : [], isConstructor: false }
  }

  private fill(blanks: Value[]): Value {
    const fills: Value[] = []
    const value = mapValue(this.planned, (part) => {
      if (!isBlueprint(part)) return part
      const blank = blanks[fills.length] ?? null
      fills.push(tuple(blank, dict(part.attrs)))
      return blank
    })
    return tuple(list(fills), value)
  }
}

function isBlueprint(value: Value): value is Instance & { id: '' } {
  return isCompound(value) && value.kind === 'instance' && value.id === ''
}
