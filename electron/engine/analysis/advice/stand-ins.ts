// Modules, members and builtins that Monty lacks, and for which a helper of the same name stands in.
import { replace } from '../../python/edits'
import { boundName, formatImport, IMPORT_STATEMENTS, type Import } from '../../python/imports'
import type { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { removeImports } from './editing'
import { hasStandIn, helper, standInsFor } from './helpers/library'
import type { Hit, Rewrite, Rule, Subject } from './rule'
import { substituteFor } from './substitutes'

/** Where a stand-in is not the whole of what it stands for. */
const CAVEATS: Record<string, string> = {
  'functools.wraps': 'The wrapper does not get the docstring or the attributes of what it wraps.',
  'heapq.merge': '`merge` reads its sources to the end at once.',
  'io.StringIO': 'It does not translate line ends, and still works once it is closed.',
  'urllib.parse.urlparse': 'What it gives can be unpacked and indexed, but is no `tuple`.',
  'urllib.parse.urlsplit': 'What it gives can be unpacked and indexed, but is no `tuple`.',
  'pprint.pprint': 'It does not break a long string or set over lines.',
  'pprint.pformat': 'It does not break a long string or set over lines.',
  'timeit.timeit': 'Code in a string cannot import from `__main__`.',
  'types.SimpleNamespace': 'An attribute that is added later is not printed or compared.',
  'calendar.weekday': 'A weekday is a plain number.',
  'calendar.monthrange': 'A weekday is a plain number.',
}

const HELP = 'A few lines in the snippet can stand in for it.'
const isAsDict = ({ about }: Hit) => about?.topic === 'dataclasses.asdict'

export const STAND_IN_RULES: Rule[] = [
  {
    id: 'asdict',
    kind: 'fails',
    probe: 'from dataclasses import asdict',
    message: 'Monty has no `dataclasses.asdict`.',
    help: "Build the dict by hand, or from the class's `__dataclass_fields__`.",
    find: (subject) =>
      (subject.outline.source.includes('asdict') ? missingIn(subject) : [])
        .filter(isAsDict)
        .map(({ node, rewrite }) => ({ node, rewrite })),
  },
  {
    id: 'stand-in',
    kind: 'fails',
    message: 'Monty lacks this.',
    help: HELP,
    find: (subject) => missingIn(subject).filter((hit) => !isAsDict(hit)),
  },
]

function missingIn({ outline, catalog }: Subject): Hit[] {
  const imports = outline.imports.filter(
    ({ module, member }) => member !== '*' && !module.startsWith('.') && !catalog.moduleNames.includes(module),
  )
  const named = imports.filter(({ module, member }) => member && hasStandIn(module, member))
  const others = imports.filter((each) => !named.includes(each))
  const unused = others.filter((each) => each.module !== '__future__' && isUnused(each, outline))
  return [
    ...named.map((each) =>
      hitFor(
        each,
        inPlaceOfNames(
          named.filter(({ module }) => module === each.module),
          outline,
        ),
      ),
    ),
    ...unused.map((each) => hitFor(each, { title: 'Remove the unused import', edits: removeImports([each]) })),
    ...others.filter((each) => !unused.includes(each)).flatMap((each) => throughTheModule(each, outline)),
    ...builtins(outline),
  ]
}

function about(name: string, id: string, probe: string): Hit['about'] {
  return {
    id,
    probe,
    topic: name,
    message: `Monty has no \`${name}\`.`,
    help: substituteFor(name) ?? HELP,
  }
}

function hitFor(each: Import, rewrite: Rewrite | null): Hit {
  const { module, member, node } = each
  const statement = node.parent ?? node
  const isAlone = statement.all('name').length === 1
  const name = member ? `${module}.${member}` : module
  return {
    node: isAlone ? statement : node,
    rewrite,
    about: about(name, member ? 'missing-member' : 'missing-module', formatImport(each)),
  }
}

/** A snippet that only imports does so for later ones. */
function isUnused(each: Import, outline: Outline): boolean {
  const doesMore = outline.root.children.some(({ type }) => !IMPORT_STATEMENTS.includes(type))
  return doesMore && usesOf(each.node, outline).length === 0
}

/** @param bound a name, or one of an import's */
export function usesOf(bound: Node, outline: Outline): Node[] {
  const variable = outline.variableOf(bound.get('alias') ?? bound.children[0] ?? bound)
  return variable ? [...variable.reads, ...variable.annotations] : []
}

function defining(module: string, members: string[]): Pick<Rewrite, 'title' | 'caveat'> {
  const caveat = [...new Set(members.flatMap((member) => CAVEATS[`${module}.${member}`] ?? []))].join(' ')
  return { title: `Define what it uses of ${module}`, ...(caveat && { caveat }) }
}

function inPlaceOfNames(imports: Import[], outline: Outline): Rewrite {
  const members = imports.map(({ member }) => member ?? '')
  // With an alias, or a name that the snippet also binds, the import's own line says what the name is.
  const isRenamed = (each: Import) => each.alias !== null || outline.variableOf(each.node.children[0])?.isRebound
  const lines = imports.filter(isRenamed).map((each) => `${boundName(each)} = ${helper(each.member ?? '')}`)
  const edits = removeImports(imports).map((edit, at) => {
    const margin = imports[0]?.node.margin ?? ''
    if (at > 0 || lines.length === 0) return edit
    const text = lines.join(`\n${margin}`)
    const statement = imports[0]?.node.parent ?? edit
    return replace(statement, /^(pass)?$/.test(edit.text) ? text : `${edit.text}\n${margin}${text}`)
  })
  return {
    ...defining(imports[0]?.module ?? '', members),
    edits,
    imported: imports.flatMap((each) => (isRenamed(each) ? [] : (each.member ?? []))),
  }
}

/** `import heapq`, then `heapq.heappush`. */
function throughTheModule(each: Import, outline: Outline): Hit[] {
  const module = each.member ? `${each.module}.${each.member}` : each.module
  const standIns = standInsFor(module)
  if (standIns.length === 0) return []
  const mentions = outline.mentionsOf(...standIns.map((member) => `${module}.${member}`))
  const memberOf = (mention: Node) => mention.get('attribute')?.text ?? ''
  const own = mentions.filter(({ type }) => type === 'attribute')
  const rewrite = {
    ...defining(module, own.map(memberOf)),
    edits: own.map((mention) => replace(mention, helper(memberOf(mention)))),
  }
  const isAllOfIt =
    own.length > 0 && usesOf(each.node, outline).every(({ start }) => own.some((mention) => mention.start === start))
  const ifItHasTheModule = (member: string) =>
    `try:\n    import ${module}\nexcept ImportError:\n    pass\nelse:\n    from ${module} import ${member}`
  return [
    ...(isAllOfIt ? [hitFor(each, { ...rewrite, edits: [...rewrite.edits, ...removeImports([each])] })] : []),
    ...own.map((node) => ({
      node,
      rewrite,
      about: about(`${module}.${memberOf(node)}`, 'missing-member', ifItHasTheModule(memberOf(node))),
    })),
  ]
}

function builtins(outline: Outline): Hit[] {
  return standInsFor('builtins').flatMap((name) => {
    const rewrite = { title: `Define ${name}`, edits: [], imported: [name] }
    return outline.meaningOf(name)
      ? []
      : outline.reads(name).map((node) => ({ node, rewrite, about: about(name, 'missing-builtin', name) }))
  })
}
