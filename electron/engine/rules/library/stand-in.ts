// Modules, members and builtins that Monty lacks, and for which a helper stands in. Only what is used is defined.
//
//   import heapq                       def heappush(heap, item): …
//   heapq.heappush(jobs, job)      →   heappush(jobs, job)
//
// There is no rewrite if the program uses a member or an argument that the stand-in lacks. limits.ts has the uses for
// which one is unsafe.
import { groupBy } from '../../group-by'
import { type Edit, replace } from '../../python/edits'
import { boundName, formatImport, type Import } from '../../python/imports'
import { isForTheChecker, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { removeImports, usesOfImport, variableOfImport } from '../editing/statements'
import { type Helper, hasStandIns, helper, standInFor } from '../helpers/library'
import { belowTheHelpers, openingOf } from '../helpers/placing'
import { outsideHelpers } from '../helpers/section'
import { attempt, cannot, type Hit, type Rewrite, type Rule, type Subject, sharing } from '../rule'
import { substituteFor } from '../substitutes'
import { caveatFor, requireItsArguments } from './limits'

const HELP = 'A few lines in the snippet can stand in for it.'

export const standIn: Rule = {
  id: 'stand-in',
  kind: 'fails',
  message: 'Monty lacks this.',
  help: HELP,
  looksAt: { nodes: ['import_statement', 'import_from_statement'] },
  check: (_, subject) => missingIn(subject).filter(({ about }) => about?.topic !== 'dataclasses.asdict'),
}

export const asDict: Rule = {
  id: 'asdict',
  kind: 'fails',
  probe: 'from dataclasses import asdict',
  message: 'Monty has no `dataclasses.asdict`.',
  help: "Build the dict by hand, or from the class's `__dataclass_fields__`.",
  looksAt: { names: ['dataclasses.asdict'] },
  check: (_, subject) =>
    missingIn(subject).flatMap(({ about, ...hit }) => (about?.topic === 'dataclasses.asdict' ? hit : [])),
}

export function aboutMissing(name: string, id: string, probe: string): Hit['about'] {
  return { id, probe, topic: name, message: `Monty has no \`${name}\`.`, help: substituteFor(name) ?? HELP }
}

export function hitAtImport(each: Import): Pick<Hit, 'node' | 'about'> {
  const { module, member, node } = each
  const statement = node.parent ?? node
  const name = member && member !== '*' ? `${module}.${member}` : module
  return {
    node: statement.all('name').length > 1 ? node : statement,
    about: aboutMissing(name, member ? 'missing-member' : 'missing-module', formatImport(each)),
  }
}

function missingIn({ outline, catalog }: Subject): Hit[] {
  const imports = outline.imports.filter(
    ({ module, node }) => module !== 'enum' && !catalog.moduleNames.includes(module) && !isForTheChecker(node),
  )
  const isNamed = ({ module, member }: Import) =>
    member !== null && (member === '*' ? hasStandIns(module) : standInFor(module, member) !== undefined)
  const named = [...groupBy(imports.filter(isNamed), ({ module }) => module).values()].flatMap((own) => {
    const shared = attempt(() => standingIn(own, outline))
    return own.map((each) => ({ ...hitAtImport(each), ...shared }))
  })
  const modules = imports.filter(
    (each) => !isNamed(each) && hasStandIns(moduleOf(each)) && usesOfImport(each, outline).length > 0,
  )
  return [
    ...named,
    ...[...groupBy(modules, moduleOf)].flatMap(([module, own]) => throughTheModule(module, own, outline)),
  ]
}

function moduleOf({ module, member }: Import): string {
  return member ? `${module}.${member}` : module
}

/** Where `import heapq` is used: each `heapq.heappush`, and each use of the module by itself. */
function membersUsed(each: Import, outline: Outline): { use: Node; standIn: Helper | undefined }[] {
  return outsideHelpers(usesOfImport(each, outline), outline).flatMap((name) => {
    let use = name
    while (use.field === 'object' && use.parent && moduleOf(each).startsWith(outline.dotted(use) ?? '?'))
      use = use.parent
    const dotted = outline.dotted(use) ?? ''
    const isInIt = dotted.startsWith(`${moduleOf(each)}.`)
    return name.type === 'identifier' && !dotted
      ? []
      : { use, standIn: isInIt ? standInFor(moduleOf(each), dotted.slice(moduleOf(each).length + 1)) : undefined }
  })
}

/** A module that Monty has in part keeps its import, and only the members that it lacks are replaced. */
function throughTheModule(module: string, imports: Import[], outline: Outline): Hit[] {
  const uses = [
    ...new Map(imports.flatMap((each) => membersUsed(each, outline)).map((each) => [each.use, each])).values(),
  ]
  const whole = attempt(() => standingIn(imports, outline))
  const members = uses.flatMap(({ use, standIn }) => {
    const member = use.get('attribute')?.text
    const probe = `try:\n    import ${module}\nexcept ImportError:\n    pass\nelse:\n    from ${module} import ${member}`
    const about = aboutMissing(`${module}.${member}`, 'missing-member', probe)
    return standIn ? sharing([use], () => inPlaceOf(module, [{ use, standIn }], outline), about) : []
  })
  return [...imports.map((each) => ({ ...hitAtImport(each), ...whole })), ...members]
}

function inPlaceOf(module: string, uses: { use: Node; standIn: Helper }[], outline: Outline): Rewrite {
  for (const { use, standIn } of uses) requireItsArguments(use, standIn, outline)
  const caveat = caveatFor(module, uses, outline)
  const edits = uses.map(({ use, standIn }) => replace(use, helper(standIn.name)))
  return { title: `Define what it uses of ${module}`, edits, ...(caveat && { caveat }) }
}

/** Puts stand-ins in the place of these imports, which are all of one module. */
export function standingIn(imports: Import[], outline: Outline): Rewrite {
  const standInOf = ({ module, member }: Import) => (member ? standInFor(module, member) : undefined)
  // With an alias, or a name that the program also binds, a line in the import's place says what the name is.
  const keepsItsName = (each: Import) => {
    const variable = variableOfImport(each, outline)
    const isAlone = variable?.bindings.every(
      (binding) => binding.import && formatImport(binding.import) === formatImport(each),
    )
    return variable?.scope.kind === 'module' && isAlone && standInOf(each)?.name === boundName(each)
  }
  const uses = imports.flatMap((each) => {
    const standIn = standInOf(each)
    if (standIn)
      return usesOfImport(each, outline)
        .filter(({ type }) => type === 'identifier')
        .map((use) => ({ use, standIn, isRenamed: !keepsItsName(each) }))
    if (each.member === '*') return starred(each.module, outline)
    if (each.member && !hasStandIns(moduleOf(each)) && usesOfImport(each, outline).length > 0)
      cannot(`Nothing stands in for \`${moduleOf(each)}\`.`)
    return membersUsed(each, outline).map(({ use, standIn }) => ({
      use,
      standIn: standIn ?? cannot(`Nothing stands in for \`${use.text}\`, on line ${outline.rangeOf(use).line}.`),
      isRenamed: false,
    }))
  })
  const [first] = imports
  const module = first && (standInOf(first) || first.member === '*' ? first.module : moduleOf(first))
  const rewrite = inPlaceOf(module ?? '', uses, outline)
  const lineFor = (each: Import) =>
    standInOf(each) && !keepsItsName(each) ? [`${boundName(each)} = ${helper(standInOf(each)?.name ?? '')}`] : []
  const opening = imports.filter(({ node }) => openingOf(outline).statements.includes(node.parent ?? node))
  const edits: Edit[] = [
    ...rewrite.edits.filter((_, at) => !uses[at]?.isRenamed),
    ...removeImports(imports, (each) => (opening.includes(each) ? [] : lineFor(each))),
    ...belowTheHelpers(opening.flatMap(lineFor), outline),
  ]
  return {
    ...rewrite,
    edits,
    takesOver: imports.filter(keepsItsName).map(boundName),
    affects: uses.map(({ use }) => use),
  }
}

/** The globals that `from module import *` is there for. */
function starred(module: string, outline: Outline): { use: Node; standIn: Helper; isRenamed: boolean }[] {
  return [...outline.scopes.module.variables.values()].flatMap(({ name, bindings, reads }) => {
    const standIn = standInFor(module, name)
    if (standIn && bindings.length > 0) cannot(`\`${name}\` may come from the star import, and is also assigned.`)
    return standIn ? reads.map((use) => ({ use, standIn, isRenamed: false })) : []
  })
}
