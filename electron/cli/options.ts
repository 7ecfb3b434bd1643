// The options that every command which reads a session shares, and reading it with them.
import { existsSync } from 'node:fs'
import type { Position } from '@shared/positions'
import { PROFILES, type ProfileName, TYPE_CHECK_MODES, type TypeCheckMode } from '@shared/settings'
import { withStubFile } from '@shared/stubs'
import { type Command, Option } from 'commander'
import {
  codeInNotes,
  displayName,
  Engine,
  FileError,
  fetchRuntime,
  type GrantedDocument,
  isVersion,
  lineOfCall,
  lineOfSetting,
  type OpenedFile,
  openSessionFile,
  PLAIN_STYLE,
  readSession,
  readText,
  type Session,
  strayBehaviours,
  type Toolbox,
  UNREADABLE,
  userCacheFolder,
  withFileNameInErrors,
} from '../engine/api'
import {
  collect,
  type EnvironmentOptions,
  foldersOf,
  withEnvironment,
  withEnvironmentOptions,
} from './environment-options'
import { UsageError } from './exit'
import { type GrantOptions, offeredTo, withGrantOptions, withToolbox } from './grants'
import { warn } from './text'

export interface SessionOptions extends GrantOptions, EnvironmentOptions {
  stubs?: string
  module?: string[]
  profile?: ProfileName
  typeCheck?: TypeCheckMode
  monty?: string
  json?: boolean
  runStopped?: boolean
}

export interface Input {
  opened: OpenedFile
  /** With the options applied. */
  document: GrantedDocument
  /** Throws `FileError` for the first expression or recorded answer that does not work, with where it was given. */
  check(session: Session): Promise<void>
  /** `file:line:column` for a position in a cell. */
  inCell(cellIndex: number, at?: Position): string
  inStubs(module: string | null, at: Position): string
}

export const MONTY_OPTION = [
  '--monty <path>',
  'another Monty worker, a project folder that holds one, or a version to fetch, such as 1.6.0',
] as const

/** What `--monty` names, on this computer. */
export async function workerPath(given: string): Promise<string> {
  return isVersion(given) && !existsSync(given) ? fetchRuntime(given, warn) : given
}

const NO_FILE: OpenedFile = {
  document: readSession(''),
  bytes: Buffer.alloc(0),
  style: PLAIN_STYLE,
  isNotebook: false,
}

export function withDocumentOptions(command: Command): Command {
  return withEnvironmentOptions(command)
    .option('--stubs <file>', "global host stubs, in place of the file's own")
    .option('--module <name=file>', "a host module's stubs; repeatable", collect)
    .addOption(new Option('--profile <name>', "the host's rules").choices(PROFILES))
    .addOption(new Option('--type-check <mode>', "what ty's findings do").choices(TYPE_CHECK_MODES))
}

export function withSessionOptions(command: Command): Command {
  return withGrantOptions(withDocumentOptions(command))
    .option(...MONTY_OPTION)
    .option('--json', 'print one JSON object')
}

export async function readInput(path: string | null, options: SessionOptions): Promise<Input> {
  const opened = path === null ? NO_FILE : await withFileNameInErrors(path, () => openSessionFile(path))
  const { cellLines, stubLines, settings } = opened.document
  const stubFiles = new Map<string | null, string>(options.stubs ? [[null, options.stubs]] : [])
  for (const assignment of options.module ?? []) {
    const [, name, file] = /^([^=]+)=(.+)$/s.exec(assignment) ?? []
    if (!name || !file) throw new UsageError(`--module needs NAME=FILE, as in tools=tools.pyi, not "${assignment}"`)
    stubFiles.set(name, file)
  }
  let { stubs } = opened.document
  for (const [module, file] of stubFiles)
    stubs = withStubFile(stubs, module, await withFileNameInErrors(file, () => readText(file)))

  const overridden = {
    ...withEnvironment(settings, options),
    profile: options.profile ?? settings.profile,
    typeCheck: options.typeCheck ?? settings.typeCheck,
  }
  const name = displayName(path ?? '')
  for (const { line, message } of codeInNotes(opened)) warn(`${name}:${line}: warning: ${message}`)
  return {
    opened,
    document: { ...opened.document, stubs, settings: overridden, folders: await foldersOf(options) },
    async check(session) {
      for (const { key, message } of strayBehaviours(opened, session.tools.offered.addedTo(stubs)))
        warn(`${name}:${lineOfSetting(opened, key)}: warning: ${message}`)
      const [problem] = await session.host.checkSettings()
      if (problem) {
        const { key, message } = problem
        const isOption = key[0] === 'inputs' && options.input?.some((text) => text.startsWith(`${key[1]}=`))
        throw new FileError(
          isOption
            ? `--input ${key[1]}: ${message}`
            : `${name}:${lineOfSetting(opened, key)}: bad value for "${key.join('.')}": ${message}`,
        )
      }
      for (const { path, mode, diskPath } of session.view.mounts)
        if (mode === 'ro' && !diskPath && session.files.list(path).total === 0)
          warn(`${name}: warning: the mount ${path} is empty; --mount DIR::${path} shows a real folder there`)
      const [call] = session.host.unreadableCalls()
      if (call) throw new FileError(`${name}:${lineOfCall(opened, call)}: the recorded answer ${UNREADABLE}`)
    },
    inCell(cellIndex, { line, column } = { line: 1, column: 1 }) {
      const first = cellLines[cellIndex]
      return first === undefined
        ? `${name}:cell ${cellIndex + 1}:${line}:${column}`
        : `${name}:${first + line - 1}:${column}`
    },
    inStubs(module, { line, column }) {
      const file = stubFiles.get(module)
      return file
        ? `${displayName(file)}:${line}:${column}`
        : `${name}:${(stubLines.get(module) ?? 1) + line - 1}:${column}`
    },
  }
}

export async function withEngine<T>(worker: string | undefined, work: (engine: Engine) => Promise<T>): Promise<T> {
  const engine = await Engine.start(worker && (await workerPath(worker)), userCacheFolder())
  try {
    return await work(engine)
  } finally {
    engine.close()
  }
}

export async function openInput(engine: Engine, input: Input, toolbox?: Toolbox): Promise<Session> {
  const session = engine.open(input.document)
  if (toolbox) session.host.setToolbox(await offeredTo(input.document.settings.profile, toolbox))
  toolbox?.watch((renewed) => session.host.setToolbox(renewed))
  if (toolbox && session.view.notice) warn(`note: ${session.view.notice}`)
  await input.check(session)
  return session
}

/** The session can call the tools that the options grant. */
export function withSession<T>(
  input: Input,
  options: SessionOptions,
  work: (session: Session, engine: Engine) => Promise<T>,
): Promise<T> {
  return withEngine(options.monty, (engine) =>
    withToolbox(options, 'person', async (toolbox) => work(await openInput(engine, input, toolbox), engine)),
  )
}

/** Run All passes over a snippet that was stopped, and must not do so in silence. */
export const SKIPPED = 'it was stopped when it was recorded, so it was skipped; --run-stopped runs it'
export const RUN_STOPPED_OPTION = [
  '--run-stopped',
  'also run the snippets that were stopped when they were recorded',
] as const
