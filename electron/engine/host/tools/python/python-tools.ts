// A user's tools.py as a source of tools. Under a framework's profile, the framework that is installed beside it offers
// and calls them. It is run again after an edit, and after its process has been lost.
import { basename } from 'node:path'
import { SERVER_CALL_SECS, SERVER_START_SECS } from '@shared/bounds'
import { isFramework, type ProfileName } from '@shared/settings'
import { readBytes } from '../../../files/disk'
import { FileError } from '../../../files/document'
import type { CallArguments } from '../../../monty/events'
import { reprArguments } from '../../../monty/repr'
import { pairsOf } from '../../../monty/values'
import { unpacked } from '../../schemas/exact-json'
import type { RealTool, ToolOffer, ToolReply, ToolSource } from '../tool'
import { hostSettingsIn } from './host-settings'
import { interpreterFor, type PythonOrigin } from './python-origin'
import { type DescribedOffer, type DescribedTool, PythonProcess, type PythonReply } from './python-process'
import { fromPython, thrownBy, toPython } from './python-values'
import { WatchedFiles } from './watched-files'

const MAX_SHOWN_ARGUMENT_CHARS = 100_000

/** One import of the file. Each promise gives why that step failed, or null. */
interface Run {
  process: PythonProcess
  loaded: Promise<string | null>
  /** By framework. One is stale once a tool has been called, since that may change what is offered. */
  offered: Map<ProfileName, { done: Promise<string | null>; isStale: boolean }>
}

/** How a call gets to its tool. */
interface Route {
  framework: ProfileName | null
  asData?: boolean
  discovers?: boolean
}

/** Throws `FileError` if the file cannot be imported, or has no tools. */
export async function openPythonTools(
  origin: PythonOrigin,
  timeoutsSecs = { start: SERVER_START_SECS, call: SERVER_CALL_SECS },
): Promise<ToolSource> {
  await readBytes(origin.path)
  const source = new PythonSource(origin, timeoutsSecs)
  const { run, failure } = await source.current()
  if (failure === null && (source.tools.length > 0 || (await run.process.described).isAgent)) return source
  await source.close()
  throw new FileError(failure ?? 'it has no tools: no public function, pydantic-ai toolset or agent, or FastMCP server')
}

class PythonSource implements ToolSource {
  tools: RealTool[] = []
  warnings: string[] = []
  readonly listeners = new Set<() => void>()
  readonly name: string
  readonly detail: string
  private readonly python: string
  private readonly files = new WatchedFiles(() => void this.current())
  private run: Run | null = null
  /** What Python last said, by framework. null is for the tools as they are. */
  private readonly described = new Map<ProfileName | null, { offer?: DescribedOffer; problem: string | null }>()
  private isClosed = false

  constructor(
    readonly origin: PythonOrigin,
    private readonly timeoutsSecs: { start: number; call: number },
  ) {
    this.python = interpreterFor(origin)
    this.name = basename(origin.path, '.py')
    this.detail = `${origin.path}${origin.object && `:${origin.object}`}, run by ${this.python}`
  }

  under(profile: ProfileName): ToolOffer {
    const framework = isFramework(profile) ? profile : null
    const { offer, problem = null } = (framework && this.described.get(framework)) || {}
    // Until the framework has spoken, or if it cannot, the tools are declared from their annotations.
    const tools = ((offer ?? this.described.get(null)?.offer)?.tools ?? []).map((tool) => {
      // Code Mode has no way to name a class, so a tool that needs one takes and gives data.
      const needsClass = tool.declaration?.needs.some((text) => /^class /m.test(text))
      return this.realTool(tool, { framework, asData: framework !== null || (profile === 'code-mode' && needsClass) })
    })
    const warnings = [...this.warnings, ...(problem ? [problem] : [])]
    if (!offer) return { tools, warnings }
    const own = hostSettingsIn(offer, profile)
    return {
      tools,
      warnings: [...warnings, ...(offer.warnings ?? []), ...own.warnings],
      notes: offer.notes,
      settings: own.settings,
      prompt: offer.prompt,
      discover: (name, json) => {
        const kwargs: CallArguments['kwargs'] = pairsOf(unpacked(json)).map(([key, value]) => [String(key), value])
        return this.call(name, { args: [], kwargs }, { framework, discovers: true })
      },
    }
  }

  async prepare(profile: ProfileName): Promise<void> {
    await this.run?.process.cancelled
    // A file that cannot be imported is tried again by a call or after an edit, and not before every snippet.
    if (this.isClosed || (this.run?.process.hasEnded && !this.files.haveChanged)) return
    const { run, failure } = await this.current()
    if (failure !== null || !isFramework(profile)) return
    if (run.offered.get(profile)?.isStale) run.offered.delete(profile)
    await this.offered(run, profile)
  }

  /** The import of the file as it now is, and why that failed, if it did. */
  async current(): Promise<{ run: Run; failure: string | null }> {
    const { path, object } = this.origin
    if (!this.run || (!this.isClosed && (this.run.process.hasEnded || this.files.haveChanged))) {
      void this.run?.process.close()
      this.files.takeAsRead(path)
      const process = new PythonProcess(this.python, path, object, this.timeoutsSecs.start, (files) => {
        if (process === this.run?.process && !this.isClosed) this.files.add(files)
      })
      this.run = { process, loaded: this.load(process), offered: new Map() }
    }
    const { run } = this
    const failure = await run.loaded
    return run === this.run ? { run, failure } : this.current()
  }

  async close(): Promise<void> {
    this.isClosed = true
    this.files.close()
    await this.run?.process.close()
  }

  private async load(process: PythonProcess): Promise<string | null> {
    const reply = await process.described
    if (!reply.offer) await process.close()
    const problem = this.take(process, null, reply)
    // An edit may have changed only what a framework makes of the tools.
    if (problem === null && process === this.run?.process)
      for (const framework of this.described.keys()) if (framework) void this.offered(this.run, framework)
    return problem
  }

  private offered({ process, offered }: Run, framework: ProfileName): Promise<string | null> {
    const asked = offered.get(framework) ?? {
      done: process.call({ framework }, this.timeoutsSecs.call).then((reply) => this.take(process, framework, reply)),
      isStale: false,
    }
    offered.set(framework, asked)
    return asked.done
  }

  /** While an edit has broken the file, its tools stay declared, and each call says what is wrong. */
  private take(process: PythonProcess, framework: ProfileName | null, reply: PythonReply): string | null {
    const problem = reply.offer ? null : this.explain(reply, framework)
    const before = this.described.get(framework)
    const now = { offer: reply.offer ?? before?.offer, problem }
    if (process !== this.run?.process || this.isClosed || JSON.stringify(now) === JSON.stringify(before)) return problem
    this.described.set(framework, now)
    if (!framework) {
      this.tools = (now.offer?.tools ?? []).map((tool) => this.realTool(tool, { framework }))
      this.warnings = problem ? [problem] : []
    }
    for (const listener of [...this.listeners]) listener()
    return problem
  }

  private explain({ failure = '', lacks }: PythonReply, framework: ProfileName | null): string {
    if (lacks)
      return `the ${framework} profile hands the tools to that framework, which ${this.python} does not have. Install it with: ${this.python} -m pip install '${lacks}'`
    const missing = /ModuleNotFoundError: No module named '([\w.]+)'/.exec(failure)?.[1]
    if (missing)
      return `it needs the package ${missing}, which ${this.python} does not have. Install it there, or choose another Python`
    if (framework) return `${framework} cannot offer these tools: ${failure.trimEnd()}`
    return /^(Traceback| {2}File)/.test(failure) ? `importing it failed:\n${failure.trimEnd()}` : failure
  }

  private realTool(described: DescribedTool, route: Route): RealTool {
    const { inputSchema = {}, outputSchema = {}, isReadOnly = false, declaration, dataDeclaration, ...rest } = described
    return {
      ...rest,
      inputSchema,
      outputSchema,
      isReadOnly,
      declaration: (route.asData && dataDeclaration) || declaration,
      validates: route.framework ? 'values' : undefined,
      call: async (given, { signal, confirm }) => {
        if (!isReadOnly) await confirm({ detail: reprArguments(given, MAX_SHOWN_ARGUMENT_CHARS), isUnannotated: true })
        return this.call(rest.name, given, route, signal)
      },
    }
  }

  private async call(name: string, given: CallArguments, route: Route, signal?: AbortSignal): Promise<ToolReply> {
    const { framework, asData = false, discovers } = route
    await this.run?.process.cancelled
    const isAfresh = this.run?.process.hasEnded
    const { run, failure: broken } = await this.current()
    const { process, offered } = run
    const file = basename(this.origin.path)
    const unusable = broken ?? (framework && (await this.offered(run, framework)))
    if (unusable !== null || process.hasEnded) {
      // A package that was lacking may be there by the next call.
      if (framework) offered.delete(framework)
      return { output: null, error: `${file} cannot be used: ${unusable ?? 'it has been taken away'}` }
    }
    if (!discovers && !this.described.get(framework)?.offer?.tools.some((tool) => tool.name === name))
      return { output: null, error: `${file} no longer has this tool` }
    signal?.throwIfAborted()
    for (const each of offered.values()) each.isStale = true
    const args = given.args.map((value) => toPython(value, framework !== null))
    const kwargs = given.kwargs.map(([key, value]) => [key, toPython(value, framework !== null)])
    const request = { ...route, name, asData, args, kwargs }
    const { value = null, error, failure, ...reply } = await process.call(request, this.timeoutsSecs.call, signal)
    const printed = `${isAfresh ? `(${file} was imported afresh, since its process had ended.)\n` : ''}${reply.printed ?? ''}`
    if (failure)
      return {
        output: null,
        error: `${failure}${process.hasEnded ? `. The next call imports ${file} afresh` : ''}`,
        printed,
      }
    if (asData && !framework && error?.message.startsWith("No module named 'pydantic"))
      return { output: null, error: `this profile converts values with pydantic, which ${this.python} does not have` }
    return {
      output: fromPython(value),
      error: error && thrownBy(error),
      exceptionName: error?.name,
      isVerbatim: framework === 'fastmcp',
      printed,
    }
  }
}
