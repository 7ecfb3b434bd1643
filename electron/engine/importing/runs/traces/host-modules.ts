// A trace holds no call to a host module, and a message history does not even declare one.
import { Catalog } from '../../../host/declarations/catalog'
import { boundName, IMPORT_STATEMENTS, readImports, topLevelName } from '../../../python/imports'
import { parse } from '../../../python/syntax'
import { nameSnippets, type ObservedCall, type ObservedRun, type ObservedSnippet, snippetsOf } from '../observed'

const FAILED_TO_IMPORT = /^(ModuleNotFoundError|ImportError|refused)/

/** @param isBuiltIn whether the sandbox has the module itself. Any other that a snippet could import is the host's */
export async function withHostModules(
  run: ObservedRun,
  isBuiltIn: (module: string) => Promise<boolean>,
): Promise<ObservedRun> {
  const snippets = snippetsOf(run)
  const declared = Catalog.of(run.stubs).moduleNames
  /** The dotted name that each imported name stands for. */
  const imported = new Map<string, string>()
  const calls = new Map<ObservedSnippet, ObservedCall[]>()
  for (const snippet of snippets.filter(({ result }) => result && !FAILED_TO_IMPORT.test(result.error ?? ''))) {
    const { root } = parse(snippet.source)
    const atTop = root.children.filter(({ type }) => IMPORT_STATEMENTS.includes(type))
    for (const each of atTop.flatMap(readImports)) {
      const { module, member, alias } = each
      if (declared.includes(module) || (snippet.result?.error === null && !(await isBuiltIn(topLevelName(module)))))
        imported.set(boundName(each), member ? `${module}.${member}` : alias ? module : topLevelName(module))
    }
    const own = root.find('call').flatMap((call): ObservedCall[] => {
      const [first = '', ...rest] = call.get('function')?.text.split('.') ?? []
      const [, module, name] = /^([\w.]+)\.(\w+)$/.exec([imported.get(first) ?? '!', ...rest].join('.')) ?? []
      const given = { args: [], kwargs: [] }
      return module && name
        ? [{ name, owner: { kind: 'module', name: module }, given, isAsync: call.parent?.type === 'await' }]
        : []
    })
    if (own.length > 0) calls.set(snippet, own)
  }
  const named = nameSnippets(snippets, (each) => calls.has(each))
  if (!named) return run
  return {
    ...run,
    // Its list of calls is not whole, so `test` must not compare that, unless it has answers to give.
    cells: run.cells.map((cell) =>
      cell.kind === 'snippet' && calls.has(cell) && !cell.calls?.length ? { ...cell, calls: null } : cell,
    ),
    expectedCalls: [...(run.expectedCalls ?? []), ...[...calls.values()].flat()],
    gaps: [
      `It does not show what the host modules answered in ${named}, so their stubs make that up. \`record\` does see it.`,
      ...run.gaps,
    ],
  }
}
