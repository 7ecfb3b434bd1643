// A user's tools.py as a source of tools. It is run again after an edit, and after its process has been lost.
import { existsSync, statSync, unwatchFile, watchFile } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { SERVER_CALL_SECS, SERVER_START_SECS } from '@shared/bounds'
import { isFramework } from '@shared/settings'
import type { ToolOrigin } from '@shared/tools'
import { readBytes } from '../../../files/disk'
import { FileError } from '../../../files/document'
import type { CallArguments } from '../../../monty/events'
import { reprArguments } from '../../../monty/repr'
import type { RealTool, ToolReply, ToolSource } from '../tool'
import { type DescribedTool, PythonProcess } from './python-process'
import { fromPython, thrownBy, toPython } from './python-values'

export type PythonOrigin = Extract<ToolOrigin, { kind: 'python' }>

const POLL_MS = 500
const MAX_SHOWN_ARGUMENT_CHARS = 100_000
const VIRTUAL_ENVIRONMENTS = ['.venv', 'venv', 'env']
const INTERPRETER = process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python'

/** @param given `tools.py`, or `tools.py:object` */
export function pythonOrigin(given: string, python?: string): PythonOrigin {
  const [, path = given, object = ''] = /^(.+):([\p{ID_Start}_]\p{ID_Continue}*)$/u.exec(given) ?? []
  return {
    kind: 'python',
    path: resolve(path),
    object,
    python: python && /[\\/]/.test(python) ? resolve(python) : python,
  }
}

/** The one that was named, or that of the nearest virtual environment at or above the file, or else the system's. */
export function interpreterFor({ path, python }: PythonOrigin): string {
  if (python) return existsSync(join(python, INTERPRETER)) ? join(python, INTERPRETER) : python
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
    const found = VIRTUAL_ENVIRONMENTS.map((name) => join(folder, name, INTERPRETER)).find(existsSync)
    if (found) return found
  }
  return process.platform === 'win32' ? 'py' : 'python3'
}

/** Throws `FileError` if the file cannot be imported, or has no tools. */
export async function openPythonTools(
  origin: PythonOrigin,
  timeoutsSecs = { start: SERVER_START_SECS, call: SERVER_CALL_SECS },
): Promise<ToolSource> {
  await readBytes(origin.path)
  const source = new PythonSource(origin, timeoutsSecs)
  const { failure } = await source.current()
  if (failure === null && source.tools.length > 0) return source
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
  private run: { process: PythonProcess; version: string; loaded: Promise<string | null> } | null = null
  private described = ''
  private isClosed = false
  private readonly onTouched = () => void this.current()

  constructor(
    readonly origin: PythonOrigin,
    private readonly timeoutsSecs: { start: number; call: number },
  ) {
    this.python = interpreterFor(origin)
    this.name = basename(origin.path, '.py')
    this.detail = `${origin.path}${origin.object && `:${origin.object}`}, run by ${this.python}`
    watchFile(origin.path, { interval: POLL_MS, persistent: false }, this.onTouched)
  }

  /** The process that runs the file as it now is, or why there is none. */
  async current(): Promise<{ process: PythonProcess; failure: string | null }> {
    const { path, object } = this.origin
    const { mtimeMs, size } = statSync(path, { throwIfNoEntry: false }) ?? {}
    const version = `${mtimeMs} ${size}`
    if (!this.run || (!this.isClosed && (this.run.process.hasEnded || this.run.version !== version))) {
      void this.run?.process.close()
      const process = new PythonProcess(this.python, path, object, this.timeoutsSecs.start)
      this.run = { process, version, loaded: this.load(process) }
    }
    const { process, loaded } = this.run
    const failure = await loaded
    return process === this.run.process ? { process, failure } : this.current()
  }

  async close(): Promise<void> {
    this.isClosed = true
    unwatchFile(this.origin.path, this.onTouched)
    await this.run?.process.close()
  }

  /** While an edit has broken the file, its tools stay declared, and each call says what is wrong. */
  private async load(process: PythonProcess): Promise<string | null> {
    const { tools, failure = '' } = await process.described
    if (!tools) await process.close()
    const problem = tools ? null : this.explain(failure)
    const described = JSON.stringify(tools ?? problem)
    if (process !== this.run?.process || described === this.described) return problem
    this.described = described
    this.tools = tools?.map((tool) => this.realTool(tool, false)) ?? this.tools
    this.warnings = problem ? [problem] : []
    for (const listener of [...this.listeners]) listener()
    return problem
  }

  private explain(failure: string): string {
    const missing = /ModuleNotFoundError: No module named '([\w.]+)'/.exec(failure)?.[1]
    if (missing)
      return `it needs the package ${missing}, which ${this.python} does not have. Install it there, or choose another Python`
    return /^(Traceback| {2}File)/.test(failure) ? `importing it failed:\n${failure.trimEnd()}` : failure
  }

  private realTool(described: DescribedTool, asData: boolean): RealTool {
    const {
      inputSchema = {},
      outputSchema = {},
      isReadOnly = false,
      declaration,
      dataDeclaration,
      ...names
    } = described
    const needsClass = declaration?.needs.some((text) => /^class /m.test(text)) ?? false
    return {
      ...names,
      inputSchema,
      outputSchema,
      isReadOnly,
      declaration: (asData && dataDeclaration) || declaration,
      // Code Mode has no way to name a class, so a tool that needs one takes and gives data.
      under: (profile) => this.realTool(described, isFramework(profile) || (profile === 'code-mode' && needsClass)),
      call: async (given, { signal, confirm }) => {
        if (!isReadOnly) await confirm({ detail: reprArguments(given, MAX_SHOWN_ARGUMENT_CHARS), isUnannotated: true })
        return this.call(names.name, given, asData, signal)
      },
    }
  }

  private async call(name: string, given: CallArguments, asData: boolean, signal?: AbortSignal): Promise<ToolReply> {
    const { process, failure: unusable } = await this.current()
    const file = basename(this.origin.path)
    if (unusable !== null || process.hasEnded)
      return { output: null, error: `${file} cannot be used: ${unusable ?? 'it has been taken away'}` }
    if (!this.tools.some((tool) => tool.name === name))
      return { output: null, error: `${file} no longer has this tool` }
    signal?.throwIfAborted()
    const request = {
      name,
      asData,
      args: given.args.map(toPython),
      kwargs: given.kwargs.map(([key, value]) => [key, toPython(value)]),
    }
    const { value = null, error, failure, printed } = await process.call(request, this.timeoutsSecs.call, signal)
    if (failure)
      return {
        output: null,
        error: `${failure}${process.hasEnded ? `. The next call imports ${file} afresh` : ''}`,
        printed,
      }
    if (asData && error?.message.startsWith("No module named 'pydantic"))
      return { output: null, error: `this profile converts values with pydantic, which ${this.python} does not have` }
    return { output: fromPython(value), error: error && thrownBy(error), printed }
  }
}
