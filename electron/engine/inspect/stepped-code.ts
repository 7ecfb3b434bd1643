// The snippets that a run went through. The hooks name a statement or a function by its offset, and this finds it again.
import { positionAt } from '@shared/positions'
import { type Node, parse } from '../python/syntax'

/** The offset of the step after the last statement, and of the top level as a function. */
export const NOWHERE = -1

export class SteppedCode {
  private readonly indexes = new Map<number, Map<number, Node>>()
  private readonly lines = new Map<string, number>()

  /** @param sources by the number that frames have for each */
  constructor(readonly sources: string[]) {}

  /** 0 for `NOWHERE`. */
  lineAt(snippet: number, at: number): number {
    const key = `${snippet} ${at}`
    const line = this.lines.get(key) ?? (at === NOWHERE ? 0 : positionAt(this.sources[snippet] ?? '', at).line)
    this.lines.set(key, line)
    return line
  }

  /** The statement, the clause or the function's definition that starts there. */
  nodeAt(snippet: number, at: number): Node | undefined {
    const index = this.indexes.get(snippet) ?? indexOf(parse(this.sources[snippet] ?? '').root)
    this.indexes.set(snippet, index)
    return index.get(at)
  }
}

function indexOf(root: Node): Map<number, Node> {
  const statements = root.find('module', 'block').flatMap(({ children }) => children)
  const others = root.find('elif_clause', 'except_clause', 'function_definition')
  return new Map([...statements, ...others].map((node) => [node.start, node]))
}

/** In their order, with `*rest` and `**options` as plain names. */
export function parametersOf(definition: Node | undefined): string[] {
  return (definition?.get('parameters')?.children ?? []).flatMap(
    (parameter) => [...parameter.walk()].find(({ type }) => type === 'identifier')?.text ?? [],
  )
}
