// Writes a working fake for each stub that has no body: tables of rows, and bodies that read and change them. It works
// from types and names alone. What those do not settle keeps its `...`.
import type { WrittenFakes } from '@shared/authoring'
import type { Stubs } from '@shared/stubs'
import { asObject, readCallLine } from '../../files/call-lines'
import { Catalog } from '../../host/declarations/catalog'
import { itemsOf, type Value } from '../../monty/values'
import { readValue } from '../../python/read-value'
import { wordsOf } from '../../python/statements'
import { fieldsIn, isNone, literalsOf, scalarOf } from '../shapes'
import { Body, type FakeParts } from './body'
import { writeCreate, writeDelete, writeUpdate } from './changing'
import { withBodies } from './insert'
import { Links } from './links'
import { type Operation, operationsOf } from './operations'
import { CannotInfer, PythonWriter } from './python-writer'
import { isPaged, writeRead } from './reading'
import { Seeder } from './seed-rows'
import { learnStatuses, statusSetBy } from './statuses'
import { adoptWrittenTable, tableText } from './table-text'
import { type Table, Tables } from './tables'
import { CREATING, DELETING, isVerb, READING, singular, spoken, subjectWords } from './words'

const MIN_USES_OF_CONTEXT = 3

/** @param recorded call lines with real answers, which become the first rows */
export function writeFakes(stubs: Stubs, recorded: readonly string[] = []): WrittenFakes {
  const catalog = Catalog.of(stubs)
  const operations = operationsOf(catalog)
  const tables = new Tables(operations)
  const links = new Links(tables, operations)
  const writer = new PythonWriter(catalog)
  const subjects = new Map(operations.map((operation) => [operation, links.subjectOf(operation)]))
  const seeder = new Seeder(
    catalog,
    tables,
    new Set(operations.filter(isPaged).flatMap((each) => subjects.get(each) ?? [])),
  )
  const problems = new Map<Table, string | null>()
  for (const table of tables.all) {
    problems.set(table, adoptWrittenTable(table, catalog))
    const own = operations.filter((operation) => subjects.get(operation) === table)
    const named = own
      .flatMap(({ inputs }) => inputs)
      .flatMap(({ name, type, fallback }) => (/^(status|state)$/.test(name) ? [...literalsOf(type), fallback] : []))
    learnStatuses(
      table,
      own.flatMap(({ words }) => words),
      named.flatMap((each) => (typeof each === 'string' && each) || []),
    )
    writer.definitions.set(table.name, { module: table.module, text: () => tableText(table, writer) })
  }

  const parts = { links, writer, seeder, context: contextInputs(operations) }
  const bodies = new Map<Operation, string>()
  const reasons = new Map<string, string>()
  for (const operation of operations.filter(({ declared }) => !declared.declaration.hasBody)) {
    try {
      const table = subjects.get(operation)
      if (!table) throw new CannotInfer('it gives or names no record that could be kept in a table')
      const body = bodyFor(parts, operation, table, tables.all)
      const used = wordsOf(body)
      const problem =
        tables.all.flatMap((each) => ((each === table || used.has(each.name)) && problems.get(each)) || [])[0] ??
        whyNoRows(table, seeder)
      if (problem) throw new CannotInfer(problem)
      const isGlobal = (name: string) => writer.definitions.get(name)?.module === null
      if (operation.declared.scope.module && [table.name, ...used].some(isGlobal))
        throw new CannotInfer('it needs rows of the global stubs, which a module cannot use')
      bodies.set(operation, body)
    } catch (error) {
      if (!(error instanceof CannotInfer)) throw error
      reasons.set(operation.name, error.message)
    }
  }

  for (const line of recorded) absorbAnswer(line, operations, tables, seeder)
  seeder.fill()
  const keys = tables.all.flatMap(({ key, rows }) =>
    key && scalarOf(key.type) === 'int' ? rows.map((row) => Number(row.get(key))) : [],
  )
  writer.lastId = keys.filter(Number.isSafeInteger).reduce((highest, key) => Math.max(highest, key), writer.lastId)
  const { stubs: faked, added } = withBodies(catalog, bodies, writer)
  const written = [...bodies.keys()].map(({ name }) => name)
  const generated = catalog
    .summaries()
    .filter(({ name, answeredBy }) => answeredBy === 'generated' && !written.includes(name))
  return {
    stubs: faked,
    functionCount: catalog.summaries().length,
    written,
    left: generated.map(({ name }) => ({ name, reason: reasons.get(name) ?? 'it is a method, or is overloaded' })),
    tables: tables.all.flatMap(({ name, rows }) => (added.has(name) ? { name, rows: rows.length } : [])),
    recordedRows: seeder.recordedCount,
  }
}

function bodyFor(parts: FakeParts, operation: Operation, table: Table, tables: Table[]): string {
  const body = new Body(parts, operation, table)
  const { words, route, payload, returns } = operation
  const verb = words.find(isVerb) ?? ''
  const isSearch = /^(search|list|query|find|filter)$/.test(verb)
  const status = body.own && statusSetBy(route ? [...words, route.path.replace(/.*\//, '')] : words, table)
  const lastNoun = singular(
    subjectWords(words)
      .filter((word) => !isVerb(word))
      .at(-1) ?? table.noun,
  )
  // `delete_user_avatar` must not delete the user.
  const isAboutTheRow = route ? parts.links.atPath(route.path) === table : table.noun.split('_').includes(lastNoun)
  const isReading = route
    ? route.method === 'GET' || (isSearch && route.method === 'POST')
    : READING.has(verb) && !(status && words[0] !== verb)
  const isUnnamedRead =
    !route && !verb && !status && payload && (payload.isList || table.noun.includes(singular(words[0] ?? '')))
  const isCreating = table.isSingle
    ? false
    : route
      ? route.method === 'POST' && !route.path.endsWith('}')
      : CREATING.has(verb)
  const hasOwnPlace = body.own && !body.own.input.isInBody && (route || !isAboutTheRow)
  if (isReading || isUnnamedRead) writeRead(body)
  else if (
    (route ? route.method === 'DELETE' : DELETING.has(verb)) &&
    isAboutTheRow &&
    (!route || route.path.endsWith('}'))
  )
    writeDelete(body, tables)
  else if (
    isCreating &&
    !hasOwnPlace &&
    !(status && !route) &&
    (isAboutTheRow || (payload && !payload.isList && (!route || CREATING.has(verb))))
  )
    writeCreate(body)
  else if (route?.method === 'DELETE' && !status && isNone(returns))
    throw new CannotInfer('it is not clear what it deletes')
  else writeUpdate(body, status || undefined)
  return body.finish()
}

function whyNoRows(table: Table, seeder: Seeder): string | undefined {
  const column = table.columns.find(
    ({ type, name, holds, isOptional, isNullable }) =>
      !holds && !isOptional && !isNullable && seeder.anyValue(type, name, 0) === undefined,
  )
  return column && `no ${column.type.text} can be made for the ${spoken(table)}'s ${column.name}`
}

function contextInputs(operations: Operation[]): Set<string> {
  const required = operations.flatMap(({ inputs }) =>
    inputs.flatMap(({ name, isRequired, isInBody }) => (isRequired && !isInBody ? name : [])),
  )
  const isCommon = (name: string) =>
    required.filter((other) => other === name).length >= Math.max(MIN_USES_OF_CONTEXT, operations.length / 3)
  return new Set(
    [...new Set(required)].filter(
      (name) => isCommon(name) || /^(api_)?(key|token|version)$|^(authorization|accept|content_type|x_.*)$/.test(name),
    ),
  )
}

function absorbAnswer(line: string, operations: Operation[], tables: Tables, seeder: Seeder): void {
  const { name, answer } = readCallLine(line) ?? {}
  const payload = operations.find((operation) => operation.name === name)?.payload
  const table = tables.of(payload?.record)
  if (!payload || !table || answer?.isRaised !== false) return
  const records = payload.path.reduce<Value | undefined>(
    (holder, field) => fieldsIn(holder)?.get(field),
    readValue(answer.text, asObject),
  )
  for (const record of payload.isList ? itemsOf(records) : [records ?? null]) seeder.absorb(table, record)
}
