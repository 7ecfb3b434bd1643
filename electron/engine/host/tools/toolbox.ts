// The real tools that a session has been granted, as stubs and as calls. It never changes: a grant makes a new one.
import { type Stubs, stubSource, withStubFile } from '@shared/stubs'
import { messageOf } from '@shared/text'
import type { CallArguments } from '../../monty/events'
import { raised, returned } from '../../monty/requests'
import { dict } from '../../monty/values'
import type { Served } from '../backend'
import { Catalog } from '../declarations/catalog'
import { fromJson, type JsonObject, toJson } from '../schemas/json-values'
import { type ToolSpelling, writeToolStubs } from '../schemas/tool-stubs'
import { schemaProblem } from './schema-check'
import type { Approver, RealTool, ToolContext, ToolSource } from './tool'

export type GrantedTool = RealTool & ToolSpelling

export class Toolbox {
  static readonly EMPTY = new Toolbox([], false, async () => 'no tool has been granted')

  /** By the name of its stub. */
  readonly tools = new Map<string, GrantedTool>()
  /** Those that read-only leaves out. */
  readonly disabled: string[]

  constructor(
    readonly sources: ToolSource[],
    readonly isReadOnly: boolean,
    private readonly approve: Approver,
  ) {
    const seen = new Set<string>()
    const all = sources.flatMap((source) =>
      source.tools.map((tool) => {
        const name = seen.has(tool.name) ? `${source.name}_${tool.name}` : tool.name
        seen.add(name)
        return { ...tool, name }
      }),
    )
    const allowed = all.filter((tool) => tool.isReadOnly || !isReadOnly)
    this.disabled = all.filter((tool) => !allowed.includes(tool)).map(({ name }) => name)
    for (const [index, { functionName, keys }] of writeToolStubs(allowed).spellings.entries()) {
      const tool = allowed[index]
      if (tool) this.tools.set(functionName, { ...tool, functionName, keys })
    }
  }

  stubText(taken: Iterable<string> = []): string {
    return this.tools.size > 0 ? writeToolStubs([...this.tools.values()], taken).text : ''
  }

  /** The tools come last: the user's lines keep their numbers, and a real tool replaces a stub of its name. */
  addedTo(own: Stubs): Stubs {
    if (this.tools.size === 0) return own
    const taken = Catalog.of(own).scopes.get(null)?.names.keys()
    return withStubFile(own, null, `${stubSource(own, null)}\n${this.stubText(taken)}`)
  }

  async call(tool: GrantedTool, { kwargs }: CallArguments, signal?: AbortSignal): Promise<Served> {
    const confirm: ToolContext['confirm'] = async (request) => {
      const denial = await this.approve({ ...request, tool: tool.name }, signal)
      signal?.throwIfAborted()
      if (denial !== null) throw new Error(`denied: ${denial}`)
    }
    try {
      const args = toJson(
        dict(kwargs.map(([name, value]) => [tool.keys.get(name) ?? name, value])),
        'refuse',
      ) as JsonObject
      const problem = await schemaProblem(tool.inputSchema, args)
      if (problem) return { outcome: raised('TypeError', `${tool.name}: ${problem}`) }
      signal?.throwIfAborted()
      const { output, error, cut } = await tool.call(args, { signal, confirm })
      if (error === undefined) return { outcome: returned(fromJson(output)), cut }
      return {
        outcome: raised('RuntimeError', `${tool.name}: ${error}`),
        partial: output === null ? undefined : fromJson(output),
      }
    } catch (error) {
      return { outcome: raised('RuntimeError', `${tool.name}: ${messageOf(error)}`) }
    }
  }
}
