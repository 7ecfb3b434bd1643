// The options that give a session its files, variables, inputs and clock, on top of those in its header.
import type { GrantedFolder } from '@shared/files'
import { environmentShape, osPolicySchema, reasonIn, sandboxPathSchema } from '@shared/schemas'
import { ANSWER_MODES, type AnswerMode, MOUNT_MODES, type Settings } from '@shared/settings'
import { type Command, Option } from 'commander'
import type { z } from 'zod'
import { grantFolder } from '../engine/api'
import { UsageError } from './exit'

export interface EnvironmentOptions {
  mount?: string[]
  cwd?: string
  env?: string[]
  input?: string[]
  clock?: string
  answers?: AnswerMode
}

export const collect = (value: string, earlier: string[] = []) => [...earlier, value]

export function withEnvironmentOptions(command: Command): Command {
  return command
    .option(
      '--mount <dir::/path[::mode]>',
      'a folder to read, as ro, rw or overlay; writes never reach it; repeatable',
      collect,
    )
    .option('--cwd <path>', "the sandbox's working directory")
    .option('--env <name=value>', 'an environment variable; repeatable', collect)
    .option('--input <name=expression>', 'a global that every snippet is given; repeatable', collect)
    .option('--clock <time>', 'stop the clock at this ISO time')
    .addOption(new Option('--answers <mode>', "whether the file's call lines answer the calls").choices(ANSWER_MODES))
}

export function withEnvironment(settings: Settings, { cwd, env, input, clock, answers }: EnvironmentOptions): Settings {
  const table = <T>(option: string, given: string[], schema: z.ZodType<T>) =>
    Object.assign(
      {},
      ...given.map((text) => valid(option, text, schema, Object.fromEntries([assignment(option, text)]))),
    )
  return {
    ...settings,
    // A session that has no real answers is live as it is.
    ...(answers && (answers === 'recorded' || settings.answers) && { answers }),
    ...(cwd !== undefined && { cwd: valid('--cwd', cwd, sandboxPathSchema) }),
    ...(env && { env: { ...settings.env, ...table('--env', env, environmentShape.env) } }),
    ...(input && { inputs: { ...settings.inputs, ...table('--input', input, environmentShape.inputs) } }),
    ...(clock !== undefined && {
      osPolicy: { ...settings.osPolicy, ...valid('--clock', clock, osPolicySchema, { datetime: clock }) },
    }),
  }
}

export async function foldersOf({ mount = [] }: EnvironmentOptions): Promise<GrantedFolder[]> {
  const folders: GrantedFolder[] = []
  for (const text of mount) {
    const [folder, path, modeName, ...more] = text.split('::')
    const mode = MOUNT_MODES.find((each) => each === modeName)
    if (!folder || !path || more.length > 0 || (modeName !== undefined && !mode))
      throw new UsageError(`--mount needs DIR::/path, then perhaps ::ro, ::rw or ::overlay, not "${text}"`)
    const mountPath = valid('--mount', text, sandboxPathSchema, path)
    if (folders.some((other) => other.mountPath === mountPath))
      throw new UsageError(`--mount is given twice for ${mountPath}`)
    folders.push(await grantFolder(folder, { mountPath, mode }))
  }
  return folders
}

function assignment(option: string, text: string): [string, string] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? []
  if (name === undefined || value === undefined) throw new UsageError(`${option} needs NAME=VALUE, not "${text}"`)
  return [name, value]
}

function valid<T>(option: string, text: string, schema: z.ZodType<T>, value: unknown = text): T {
  const { data, error } = schema.safeParse(value)
  if (error) throw new UsageError(`${option} "${text}": ${error.issues.map(reasonIn).join('; ')}`)
  return data as T
}
