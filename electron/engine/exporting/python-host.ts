// A session as one Python program for the official client. resources/host-template.py is the part that never changes.
import { isUtf8 } from 'node:buffer'
import { readOffset, readTime } from '@shared/clock'
import { isFramework, limitsOf, type OsPolicy, osPolicyOf, type ProfileName, typeCheckOf } from '@shared/settings'
import { sendsAttributes } from '../host/bodies/objects'
import { isKind, isPrivate, qualifiedName, type Scope } from '../host/declarations/catalog'
import { type ClassInfo, classInfo, isAccessor, isProperty } from '../host/declarations/class-info'
import { declareInputs, ownInputs } from '../host/inputs'
import { literal } from '../host/schemas/schema-types'
import { repr, reprString } from '../monty/repr'
import type { FunctionDeclaration } from '../python/functions'
import type { Node } from '../python/syntax'
import type { ExportRun } from './export-run'
import { fillTemplate } from './host-template'
import { runnableStubs } from './python-bodies'

/** The official client stops at 1,000 unless told, and the playground does not. */
const NO_SUSPENSION_LIMIT = { max_suspensions: 1_000_000_000 }
const CLIENT_MODES = { ro: 'read-only', rw: 'read-write', overlay: 'overlay' }

/** What a snippet can call, as an expression of the template's. */
const NAMES: Record<ProfileName, string> = {
  repl: "_names_in('')",
  python_repl: "_names_in('')",
  'code-mode': '_code_mode()',
  'pydantic-ai': '_pydantic_ai()',
  fastmcp: '_fastmcp()',
}

export function pythonHost(exportRun: ExportRun): string {
  const { document, catalog, declared, mountedFiles, sandboxes, montyVersion } = exportRun
  const { settings, files } = document
  const { max_tool_calls: _calls, max_retries: _retries, ...limits } = limitsOf(settings)
  const osPolicy = osPolicyOf(settings)
  const scopes = [...catalog.scopes.values()]
  const [globals] = scopes
  const classes = [...catalog.all()].filter((member) => isKind(member, 'class'))
  const snippetInputs = declareInputs(
    sandboxes.flatMap(({ snippets }) => snippets.flatMap(({ source }) => ownInputs(source))),
    catalog,
  )
  // A package that only holds other modules has no stubs of its own.
  const topModules = catalog.moduleNames.map((name): [string, string] => [name.split('.')[0] ?? '', "''"])
  const parts = {
    VERSION: montyVersion + (isFramework(settings.profile) ? ' pydantic' : ''),
    RUN: globals?.names.has('run') ? 'run_in_sandbox' : 'run',
    MODULES: table([
      ...topModules,
      ...scopes.flatMap((scope): Entry[] =>
        scope.module ? [[scope.module, block(runnableStubs(scope, exportRun))]] : [],
      ),
    ]),
    FUNCTIONS: globals ? runnableStubs(globals, exportRun) : '',
    EXPOSED: table(scopes.map((scope) => [scope.module ?? '', literal(exposedNames(scope, exportRun))])),
    DECLARATIONS: table([
      ['', block(declared.globals + snippetInputs)],
      ...[...declared.modules].map(([name, text]): Entry => [name, block(text)]),
    ]),
    CLASSES: table(
      classes.map((member) => [
        qualifiedName(member),
        literal({ ...declaredMembers(classInfo(catalog, member)), is_unchanging: sendsAttributes(catalog, member) }),
      ]),
    ),
    MOUNTS: table(
      mountedFiles.mounts.map(({ path, mode, diskPath }) => [
        path,
        `('${CLIENT_MODES[mode]}', ${repr(diskPath, Infinity)})`,
      ]),
    ),
    FILES: table(files.map(({ path, bytes }) => [path, path.endsWith('/') ? 'None' : bytesLiteral(bytes)])),
    ENVIRONMENT: literal(settings.env ?? {}),
    INPUTS: literal(settings.inputs ?? {}),
    CWD: repr(settings.cwd ?? null, Infinity),
    NAMES: NAMES[settings.profile],
    OPTIONS: table([
      ['type_check', literal(typeCheckOf(settings) === 'block')],
      ['limits', literal({ ...NO_SUSPENSION_LIMIT, ...limits })],
      ...(Object.keys(osPolicy).length > 0 ? [['os_policy', policyLiteral(osPolicy)] as Entry] : []),
    ]),
    SESSIONS: items(sandboxes.map(({ seed, snippets }) => `('${seed}', ${items(snippets.map(snippetLiteral))})`)),
  }
  return fillTemplate(parts, {
    modules: catalog.moduleNames.length > 0,
    objects: classes.some((member) => !['typeddict', 'exception'].includes(classInfo(catalog, member).style)),
    mounts: mountedFiles.mounts.length > 0,
    environment: settings.env !== undefined,
    inputs: Object.keys(settings.inputs ?? {}).length > 0,
    cwd: settings.cwd !== undefined,
    first_check: settings.profile === 'pydantic-ai',
  })
}

type Entry = [key: string, code: string]

function exposedNames({ module, names, imports }: Scope, { catalog }: ExportRun): string[] {
  return [...names.keys(), ...imports.keys()].filter((name) => {
    const member = catalog.members(module, name).at(-1)
    const isOnlyAType = isKind(member, 'class') && ['exception', 'typeddict'].includes(classInfo(catalog, member).style)
    return member && !isPrivate(name) && !isKind(member, 'broken') && !isOnlyAType
  })
}

function snippetLiteral({ source, skipCheck }: { source: string; skipCheck: boolean }): string {
  const inputs = ownInputs(source)
  const options = [
    ...(skipCheck ? ["'skip_type_check': True"] : []),
    ...(inputs.length > 0 ? [`'inputs': _values(${literal(Object.fromEntries(inputs))})`] : []),
  ]
  return `(${block(source)}, {${options.join(', ')}})`
}

function policyLiteral({ datetime, timezone, sleep, random_start }: OsPolicy): string {
  const time = datetime ? readTime(datetime) : null
  const offset = timezone ? readOffset(timezone) : null
  const zone = time?.offsetSeconds
    ? `_datetime.timezone(_datetime.timedelta(seconds=${time.offsetSeconds}))`
    : '_datetime.timezone.utc'
  const entries = [
    time &&
      `'datetime': _datetime.datetime.fromtimestamp(${time.unixSeconds}, ${zone}).replace(microsecond=${time.microsecond})`,
    timezone && `'timezone': ${literal(offset === null ? timezone : { offset_seconds: offset })}`,
    datetime === 'call_host' && "'datetime': 'call_host'",
    sleep === 'zero' && "'sleep': 'zero'",
    random_start === 'call_host' && "'random_start': 'call_host'",
  ]
  return `{${entries.filter(Boolean).join(', ')}}`
}

function bytesLiteral(bytes: Uint8Array): string {
  return isUtf8(bytes) ? `${block(Buffer.from(bytes).toString())}.encode()` : repr(bytes, Infinity)
}

/** A later entry replaces an earlier one of its key. */
function table(entries: Entry[]): string {
  const lines = [...new Map(entries)].map(([key, code]) => `    ${reprString(key)}: ${code},\n`)
  return lines.length > 0 ? `{\n${lines.join('')}}` : '{}'
}

/** Only each item's first line is indented, since the others may be inside a string. */
function items(codes: string[]): string {
  return `[\n${codes.map((code) => `    ${code},\n`).join('')}]`
}

/** All that the sandbox may touch. A base from outside the stubs, such as BaseModel, has methods that read the disk. */
function declaredMembers({ lineage }: ClassInfo): { methods: string[]; attributes: string[] } {
  const functions = lineage.flatMap(({ declaration }) => declaration.methods)
  const assignedToSelf = functions.flatMap(({ definition, parameters }) =>
    definition
      .find('attribute')
      .filter((node) => isAssigned(node) && node.get('object')?.text === parameters[0]?.name)
      .map((node) => node.get('attribute')?.text ?? ''),
  )
  const fields = lineage.flatMap(({ declaration }) => declaration.fields)
  const publicOnes = (names: string[]) => [...new Set(names)].filter((name) => !isPrivate(name))
  const isMethod = (each: FunctionDeclaration) => !isProperty(each) && !isAccessor(each)
  return {
    methods: publicOnes(functions.filter(isMethod).map(({ name }) => name)),
    attributes: publicOnes([
      ...[...fields, ...functions.filter(isProperty)].map(({ name }) => name),
      ...assignedToSelf,
    ]),
  }
}

function isAssigned({ field, parent }: Node): boolean {
  return field === 'left' || Boolean(parent?.type.includes('pattern'))
}

/** A string literal that still reads as the code it holds. */
function block(text: string): string {
  if (!text.includes('\n')) return reprString(text)
  const escaped = text
    .replace(/\\|"(?="|$)/g, '\\$&')
    .replace(/[^\P{Cc}\t\n]/gu, (char) => reprString(char).slice(1, -1))
  return `"""\\\n${escaped}"""`
}
