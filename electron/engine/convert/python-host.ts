// A session as one Python program for the official client. resources/host-template.py is the part that never changes.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { limitsOf, typeCheckOf } from '@shared/settings'
import { sendsAttributes } from '../host/bodies/objects'
import { isKind, isPrivate, qualifiedName, type Scope } from '../host/declarations/catalog'
import { type ClassInfo, classInfo, isAccessor, isProperty } from '../host/declarations/class-info'
import { literal } from '../host/schemas/schema-types'
import { RESOURCES } from '../locations'
import { reprString } from '../monty/repr'
import type { FunctionDeclaration } from '../python/functions'
import type { Node } from '../python/syntax'
import { runnableStubs } from './python-bodies'
import type { Rehearsal } from './rehearsal'

/** The official client stops at 1,000 unless told, and the playground does not. */
const NO_SUSPENSION_LIMIT = { max_suspensions: 1_000_000_000 }

export function pythonHost(rehearsal: Rehearsal): string {
  const { document, catalog, declared, seed, montyVersion } = rehearsal
  const { settings } = document
  // The exported host has no Code Mode validator, and would run what that refused.
  const snippets = rehearsal.snippets.filter(
    ({ result }) => settings.profile !== 'code-mode' || result?.status !== 'refused',
  )
  const scopes = [...catalog.scopes.values()]
  const exposed = ({ module, names, imports }: Scope) =>
    [...names.keys(), ...imports.keys()].filter((name) => {
      const member = catalog.members(module, name).at(-1)
      return (
        member &&
        !isPrivate(name) &&
        !isKind(member, 'broken') &&
        !(isKind(member, 'class') && classInfo(catalog, member).style === 'exception')
      )
    })
  const table = (entries: [string, string][]) =>
    entries.length > 0 ? `{\n${entries.map(([key, value]) => `    ${reprString(key)}: ${value},\n`).join('')}}` : '{}'
  const [globals] = scopes
  const parts: Record<string, string> = {
    VERSION: montyVersion,
    MODULES: table(
      scopes.flatMap((scope) => (scope.module ? [[scope.module, block(runnableStubs(scope, rehearsal))]] : [])),
    ),
    FUNCTIONS: globals ? runnableStubs(globals, rehearsal) : '',
    EXPOSED: table(scopes.map((scope) => [scope.module ?? '', literal(exposed(scope))])),
    DECLARATIONS: table([
      ['', block(declared.globals)],
      ...[...declared.modules].map(([name, text]): [string, string] => [name, block(text)]),
    ]),
    SETTINGS: literal({
      profile: settings.profile,
      type_check: typeCheckOf(settings) === 'block',
      seed: String(seed),
      limits: { ...NO_SUSPENSION_LIMIT, ...limitsOf(settings) },
      classes: Object.fromEntries(
        [...catalog.all()].flatMap((member) =>
          isKind(member, 'class') ? [[qualifiedName(member), declaredMembers(classInfo(catalog, member))]] : [],
        ),
      ),
      unchanging_classes: [...catalog.all()].flatMap((member) =>
        isKind(member, 'class') && sendsAttributes(catalog, member) ? member.declaration.name : [],
      ),
    }),
    SNIPPETS: `[\n${snippets.map(({ source, skipCheck }) => `    (${block(source)}, ${literal(skipCheck)}),\n`).join('')}]`,
  }
  return readFileSync(join(RESOURCES, 'host-template.py'), 'utf8').replace(
    /(?:# )?TEMPLATE_([A-Z]+)/g,
    (_, name: string) => parts[name] ?? '',
  )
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
