// The real tools that a session has been granted, as stubs and as calls. It never changes: a grant makes a new one.

import { MAX_ANSWER_CHARS } from '@shared/bounds'
import type { ProfileName } from '@shared/settings'
import { holdsStandIn } from '@shared/stand-ins'
import { NO_STUBS, type Stubs, stubSource, withStubFile } from '@shared/stubs'
import { messageOf } from '@shared/text'
import type { CallArguments } from '../../monty/events'
import { reprArguments } from '../../monty/repr'
import { raised, returned } from '../../monty/requests'
import type { CallResult } from '../backend'
import { Catalog } from '../declarations/catalog'
import { type PythonNames, type ToolDefinition, writeToolStubs } from '../schemas/tool-stubs'
import { BadArguments } from './schema-check'
import type { Approver, RealTool, ToolContext, ToolSource } from './tool'

export type GrantedTool = RealTool & PythonNames

const HOLDS_A_STAND_IN =
  'not called: an argument is the stand-in for a masked secret, which the real tool would not accept. Set the answers to Live (--answers live) and run all, so that the secret is fetched again'

export class Toolbox {
  static readonly EMPTY = new Toolbox([], false, async () => 'no tool has been granted')

  /** By the name of its stub. */
  readonly tools = new Map<string, GrantedTool>()
  /** Those that read-only leaves out. */
  readonly disabled: string[]
  private readonly views = new Map<ProfileName, Toolbox>()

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
    for (const [index, { functionName, keys }] of writeToolStubs(allowed).pythonNames.entries()) {
      const tool = allowed[index]
      if (tool) this.tools.set(functionName, { ...tool, functionName, keys })
    }
  }

  /** The same tools, as this profile's host would offer them. */
  under(profile: ProfileName): Toolbox {
    if (profile === 'repl' || this.sources.length === 0) return this
    const sources = () => this.sources.map((source) => ({ ...source, ...source.under?.(profile) }))
    const view = this.views.get(profile) ?? new Toolbox(sources(), this.isReadOnly, this.approve)
    this.views.set(profile, view)
    return view
  }

  /** Waits until the sources know what they offer under the profile. If that is news, `watch` hears of it first. */
  async prepare(profile: ProfileName): Promise<void> {
    await Promise.all(this.sources.map((source) => source.prepare?.(profile)))
  }

  /** Calls back with a new toolbox whenever a source's tools change. @returns how to stop that */
  watch(onChange: (renewed: Toolbox) => void): () => void {
    const listener = () => onChange(new Toolbox(this.sources, this.isReadOnly, this.approve))
    for (const { listeners } of this.sources) listeners.add(listener)
    return () => {
      for (const { listeners } of this.sources) listeners.delete(listener)
    }
  }

  /** @param own the stubs that they are to follow */
  stubText(own = NO_STUBS): string {
    return this.tools.size > 0 ? toolStubsAfter(own, [...this.tools.values()]) : ''
  }

  /** The tools come last: the user's lines keep their numbers, and a real tool replaces a stub of its name. */
  addedTo(own: Stubs): Stubs {
    if (this.tools.size === 0) return own
    const stubs = withStubFile(own, null, `${stubSource(own, null)}\n${this.stubText(own)}`)
    return withModulesOf([...this.tools.values()], stubs)
  }

  /** @param sent the arguments under the snippet's own keys, for a tool that validates them itself */
  async call(
    tool: GrantedTool,
    { args, kwargs }: CallArguments,
    signal?: AbortSignal,
    sent?: CallArguments,
  ): Promise<CallResult> {
    let isDenied = false
    const confirm: ToolContext['confirm'] = async (request) => {
      const denial = await this.approve({ ...request, tool: tool.name }, signal)
      signal?.throwIfAborted()
      isDenied = denial !== null
      if (isDenied) throw new Error(`denied: ${denial}`)
    }
    try {
      signal?.throwIfAborted()
      isDenied = holdsStandIn(reprArguments({ args, kwargs }, MAX_ANSWER_CHARS))
      if (isDenied) throw new Error(HOLDS_A_STAND_IN)
      const given: CallArguments = { args, kwargs: kwargs.map(([name, value]) => [tool.keys.get(name) ?? name, value]) }
      const { output, error, ...more } = await tool.call(sent ?? given, { signal, confirm })
      if (error === undefined) return { outcome: returned(output), ...more }
      const { type, message } =
        typeof error === 'string' ? { type: 'RuntimeError', message: `${tool.name}: ${error}` } : error
      const { printed, exceptionName, isVerbatim } = more
      return { outcome: raised(type, message), partial: output ?? undefined, printed, exceptionName, isVerbatim }
    } catch (error) {
      return {
        isDenied,
        outcome: raised(
          error instanceof BadArguments ? 'TypeError' : 'RuntimeError',
          `${tool.name}: ${messageOf(error)}`,
        ),
      }
    }
  }
}

/** With the host modules that some of the tools are in. */
export function withModulesOf(tools: ToolDefinition[], stubs: Stubs): Stubs {
  const modules = tools.flatMap(({ module }) => module ?? [])
  return modules.reduce((all, { module, source }) => withStubFile(all, module, source), stubs)
}

/** Stubs for the tools that leave alone the names which the session's own stubs use. */
export function toolStubsAfter(own: Stubs, tools: ToolDefinition[]): string {
  return writeToolStubs(tools, Catalog.of(own).scopes.get(null)?.names.keys(), stubSource(own, null)).text
}
