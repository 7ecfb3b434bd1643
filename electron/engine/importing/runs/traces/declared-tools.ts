// The stubs in what a model was told: its tools' declarations, and those of the host modules.
import { NO_STUBS, type Stubs, withStubFile } from '@shared/stubs'
import { PYDANTIC_AI_IMPORTS } from '../../../profiles/pydantic-ai/declarations'
import { type Node, parse } from '../../../python/syntax'

const FENCE = /^```(?:python|py|pyi)?\n([\s\S]*?)^```/gm
/** pydantic-ai lists them in one fence, each after a comment with its name. */
const HOST_MODULES = /\*\*Host modules\*\*.*\n+```python\n([\s\S]*?)^```/gm
const MODULE_NAME = /(?:^|\n\n)# ([\p{ID_Continue}.]+)\n/u

export function stubsIn(texts: string[]): Stubs {
  const declared = declarationsIn(texts.map((text) => text.replace(HOST_MODULES, '')))
  let stubs = withStubFile(NO_STUBS, null, declared && `${PYDANTIC_AI_IMPORTS}\n\n${declared}`)
  for (const [, fence = ''] of texts.flatMap((text) => [...text.matchAll(HOST_MODULES)])) {
    const [, ...parts] = fence.split(MODULE_NAME)
    for (let at = 0; at < parts.length; at += 2)
      stubs = withStubFile(stubs, parts[at] ?? '', `${parts[at + 1]?.trim()}\n`)
  }
  return stubs
}

/** The classes and then the functions in the texts' code fences. Where a name comes twice, the later one counts. */
function declarationsIn(texts: string[]): string {
  const [classes, functions] = [new Map<string, string>(), new Map<string, string>()]
  for (const [, code = ''] of texts.flatMap((text) => [...text.matchAll(FENCE)]))
    for (const node of parse(code).root.children) {
      const definition = node.get('definition') ?? node
      const name = /definition$/.test(node.type) ? definition.get('name')?.text : typedDictName(node)
      if (name) (definition.type === 'function_definition' ? functions : classes).set(name, node.text.trimEnd())
    }
  return [...classes.values(), ...functions.values()].join('\n\n')
}

/** One with a key that is no Python name is declared by a call. */
function typedDictName({ children: [assignment] }: Node): string | undefined {
  return assignment?.get('right')?.get('function')?.text === 'TypedDict' ? assignment.get('left')?.text : undefined
}
