// One body being written: what it is about, which inputs it has used, and its reply.
import type { Type } from '../../host/declarations/types'
import { reprString } from '../../monty/repr'
import { allowsNone, isAssignable, isNone, itemOf, recordOf, scalarOf } from '../shapes'
import { type Address, type Links, markUnique } from './links'
import type { Input, Operation } from './operations'
import { CannotInfer, guarded, type PythonWriter } from './python-writer'
import type { Seeder } from './seed-rows'
import { columnNamed, type Table } from './tables'
import { snakeCase, spoken } from './words'

export interface FakeParts {
  links: Links
  writer: PythonWriter
  seeder: Seeder
  /** Inputs that most of the API takes, such as an account's id. They choose nothing here. */
  context: Set<string>
}

/** Python for a field of a reply. With `when`, it has a value only then. */
export type ReplyField = (name: string, type: Type) => { code: string; when?: string } | undefined

const LOCALS = ['row', 'rows', 'result', 'start', 'end', 'size', 'parent', 'each']

export class Body {
  readonly lines: string[] = []
  readonly unused: Set<Input>
  readonly module: string | null
  /** The input that names the very row which the operation is about. */
  readonly own: { input: Input; address: Address } | undefined
  private readonly parameters: Set<string>

  constructor(
    readonly parts: FakeParts,
    readonly operation: Operation,
    readonly table: Table,
  ) {
    this.unused = new Set(operation.inputs)
    this.module = operation.declared.scope.module
    this.parameters = new Set(operation.declared.declaration.parameters.map(({ name }) => name))
    const named = operation.inputs.flatMap((input) => {
      const address = this.addressOf(input)
      const isOwn =
        address?.table === table && !input.name.startsWith('parent') && !columnNamed(table, input.name)?.refersTo
      return isOwn && (input.isRequired || input.isInBody) ? { input, address } : []
    })
    this.own = named.findLast(({ input }) => !input.isInBody) ?? named[0]
  }

  addressOf(input: Input): Address | undefined {
    return this.parts.links.addressOf(input, this.operation, this.table)
  }

  /** The first unused input that passes the test, which is then used. */
  take(test: RegExp | ((input: Input) => boolean), scalar?: string): Input | undefined {
    const input = [...this.unused].find(
      (each) =>
        (test instanceof RegExp ? test.test(each.name) : test(each)) && (!scalar || scalarOf(each.type) === scalar),
    )
    if (input) this.unused.delete(input)
    return input
  }

  add(...lines: string[]): void {
    this.lines.push(...lines)
  }

  lookUp(input: Input, address: Address, verb: 'get' | 'find' = 'get'): string {
    if (!address.table.isWritten) markUnique(address.column)
    this.unused.delete(input)
    return this.parts.writer.lookUp(verb, address, input.code, scalarOf(input.type))
  }

  /** Finds the operation's own row. A missing one gives None or False if the type allows that, and otherwise raises. */
  findOwnRow(): void {
    const { own, operation } = this
    if (!own) throw new CannotInfer(`no parameter says which ${spoken(this.table)} is meant`)
    const missing =
      scalarOf(operation.returns) === 'bool'
        ? 'False'
        : allowsNone(operation.returns) && !isNone(operation.returns)
          ? 'None'
          : null
    const { guard, name } = own.input
    if (guard) this.add(...guarded(`not (${guard})`, [`raise ValueError(${reprString(`the ${name} is missing`)})`]))
    this.add(`$row = ${this.lookUp(own.input, own.address, missing ? 'find' : 'get')}`)
    if (missing) this.add(...guarded('$row is None', [`return ${missing}`]))
  }

  /** Returns the row, in whatever form the function is declared to. */
  returnRow(): void {
    const { table, operation, parts } = this
    const { payload, returns, words } = operation
    if (isNone(returns)) return
    const fromRow: ReplyField = (name, type) => {
      const column = columnNamed(table, name) ?? (/^(deleted_)?id$/.test(name) ? table.key : undefined)
      const isSure = column && !column.holds && !column.children && !parts.writer.hasCell(table, column)
      const says =
        /^(deleted|removed|created|updated)$/.test(name) && scalarOf(type) === 'bool' ? { code: 'True' } : undefined
      return (
        says ??
        (isSure && isAssignable(column.type, type) ? { code: parts.writer.cell(table, column, '$row') } : undefined)
      )
    }
    if (payload && table.shown.has(payload.record.info)) {
      const view = parts.writer.view(table, payload.record, '$row')
      this.reply(payload.isList ? `[${view}]` : view, fromRow)
    } else if (recordOf(returns)) this.reply(null, fromRow)
    else if (scalarOf(returns) === 'bool') this.add('return True')
    // Many APIs answer a change with an empty object.
    else if (returns.shape().kind === 'mapping') this.add('return {}')
    else if (returns.shape().kind === 'any')
      this.add(table.views[0] ? `return ${parts.writer.view(table, table.views[0], '$row')}` : 'return None')
    else {
      const field = fromRow(words.at(-1) ?? '', returns) ?? fromRow('id', returns)
      if (!field) throw new CannotInfer(`it is not clear what the ${returns.text} that it returns would be`)
      this.add(`return ${field.code}`)
    }
  }

  /** Returns the payload inside whatever envelope the function is declared to give. */
  reply(payload: string | null, field: ReplyField): void {
    const { writer, seeder } = this.parts
    const later: string[] = []
    const build = (type: Type, path: string[] | null, place: string): string => {
      if (path?.length === 0 && payload) return payload
      const record = recordOf(type)
      const fields = (record?.fields ?? []).flatMap(({ name, type: inner, required }): [string, string][] => {
        const at = `${place}[${reprString(name)}]`
        if (path?.[0] === name && payload) return [[name, build(inner, path.slice(1), at)]]
        const plain = snakeCase(name)
        const { code, when } = field(plain, inner) ?? usualField(plain, inner) ?? {}
        if (code && when && !allowsNone(inner) && !required) later.push(...guarded(when, [`${at} = ${code}`]))
        else if (code)
          return [
            [
              name,
              when
                ? `${code} if ${when} else ${allowsNone(inner) ? 'None' : scalarOf(inner) === 'int' ? '0' : "''"}`
                : code,
            ],
          ]
        else if (
          recordOf(inner)?.fields.some((each) => field(snakeCase(each.name), each.type)) &&
          place.split('[').length < 4
        ) {
          const onlyIfMore = /^next/.test(plain) && allowsNone(inner) && field('has_more', BOOL)?.code
          return [[name, build(inner, null, at) + (onlyIfMore ? ` if ${onlyIfMore} else None` : '')]]
        } else if (required)
          return [
            [name, writer.source(allowsNone(inner) ? null : (seeder.anyValue(inner, name, 0, 2) ?? null), this.module)],
          ]
        return []
      })
      return writer.record(record, fields, this.module)
    }
    const { returns, payload: declared } = this.operation
    const made = build(returns, payload ? (declared?.path ?? []) : null, '$result')
    this.add(
      ...(later.length > 0 ? [`$result: ${returns.text} = ${made}`, ...later, 'return $result'] : [`return ${made}`]),
    )
  }

  /** Whether it only says where the API is, as an account's id in every path does. */
  isContext({ name, isInBody }: Input): boolean {
    const inPath = [...(this.operation.route?.path.matchAll(/\{(.*?)\}/g) ?? [])].map(([, each = '']) =>
      snakeCase(each),
    )
    return this.parts.context.has(name) || (!isInBody && inPath.includes(name))
  }

  /** Throws if an input that a caller must give, and that could change the answer, has not been used. */
  insistOnRequired(): void {
    const input = [...this.unused].find((each) => each.isRequired && !this.isContext(each))
    if (input) throw new CannotInfer(`it is not clear what ${input.name} does`)
  }

  /** The lines, with the body's own variables, which are marked `$`, given names that no parameter has. */
  finish(): string {
    const ignored = [...this.unused].map(({ name }) => name)
    const more = ignored.length > 6 ? ` and ${ignored.length - 6} more` : ''
    const note = ignored.length > 0 ? [`# Not used: ${ignored.slice(0, 6).join(', ')}${more}.`] : []
    // A variable that is only returned is not needed.
    const code = this.lines.join('\n').replace(/^(\$rows?) = (.*)\nreturn \1$(?!\n)/m, 'return $2')
    const shadowed = ['len', 'int', 'str', 'min', 'max', 'any', 'all', 'list', 'sorted', 'sum', 'round'].find(
      (name) => this.parameters.has(name) && new RegExp(`(?<![\\w.])${name}\\(`).test(code),
    )
    if (shadowed) throw new CannotInfer(`its parameter ${shadowed} hides the builtin`)
    const named = code.replace(new RegExp(`\\$(${LOCALS.join('|')})\\b`, 'g'), (_, name) =>
      this.parameters.has(name) ? `the_${name}` : name,
    )
    return [...note, named].join('\n')
  }
}

const BOOL: Type = { text: 'bool', shape: () => ({ kind: 'scalar', name: 'bool' }) }

function usualField(name: string, type: Type): ReturnType<ReplyField> {
  const scalar = type.shape().kind === 'scalar' && scalarOf(type)
  if (scalar === 'bool') return { code: /^(ok|success|succeeded|acknowledged)$/.test(name) ? 'True' : 'False' }
  if (itemOf(type) && /^(errors|warnings)$/.test(name)) return { code: '[]' }
  if (scalar === 'int' && /^(code|status)/.test(name)) return { code: '200' }
  return scalar === 'str' && /^(status|message)$/.test(name) ? { code: "'ok'" } : undefined
}
