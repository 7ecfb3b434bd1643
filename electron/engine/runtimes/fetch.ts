// Fetches a released Monty worker once. pip or uv does it, so that the user's own index and proxy settings apply.
import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { startChild, userEnvironment } from '../child-process'
import { reasonOf } from '../files/disk'
import { RuntimeUnusable } from '../monty/runtime'

const PIP = ['-m', 'pip', 'install', '--disable-pip-version-check', '--ignore-requires-python', '--no-input']
const INSTALLERS = [
  ['python3', ...PIP],
  ['uv', 'pip', 'install'],
  ['python', ...PIP],
  ['py', '-3', ...PIP],
]
const STEP = /^\s*(Collecting|Downloading|Using cached|Installing|Resolved|Prepared)\b/
const NO_SUCH_VERSION = /No matching distribution|no version of/i

/** For what the command line can fetch or measure again. */
export function userCacheFolder(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'monty-playground')
}

export function isVersion(text: string): boolean {
  return /^\d+\.\d+\.\d+((a|b|rc)\d+)?$/.test(text)
}

/** @returns the folder that holds that version's worker */
export async function fetchRuntime(version: string, onProgress: (step: string) => void): Promise<string> {
  if (!isVersion(version)) throw new RuntimeUnusable(`"${version}" is not a version, such as 1.6.0.`)
  const folder = join(userCacheFolder(), `monty-${version}`)
  if (existsSync(folder)) return folder
  onProgress(`Fetching Monty ${version} into ${folder}`)
  const cannot = (reason: string) => new RuntimeUnusable(`Monty ${version} cannot be fetched: ${reason}`)
  // It gets its name only when it is whole.
  const scratch = await mkdir(dirname(folder), { recursive: true })
    .then(() => mkdtemp(`${folder}-`))
    .catch((error: unknown) => Promise.reject(cannot(`${dirname(folder)}: ${reasonOf(error)}.`)))
  const wanted = ['--target', scratch, '--no-deps', '--only-binary', ':all:', `pydantic-monty-runtime==${version}`]
  try {
    for (const [program = '', ...args] of INSTALLERS) {
      const { isDone, lines } = await install(program, [...args, ...wanted], onProgress)
      // Another process may have got there first.
      if (isDone)
        return await rename(scratch, folder).then(
          () => folder,
          (error: unknown) => (existsSync(folder) ? folder : Promise.reject(cannot(reasonOf(error)))),
        )
      if (lines.length === 0 || lines.some((line) => /No module named pip|was not found/.test(line))) continue
      const offered = lines.join(' ').match(/from versions: (\d[^)]*)\)/)?.[1]
      const isUnknown = offered && lines.some((line) => NO_SUCH_VERSION.test(line))
      throw cannot(
        isUnknown
          ? `there is no such release. There are: ${offered}.`
          : `${program} said: ${lines.slice(-2).join(' ')}`,
      )
    }
    throw cannot('that needs pip or uv, and neither was found.')
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}

function install(
  program: string,
  args: string[],
  onProgress: (step: string) => void,
): Promise<{ isDone: boolean; lines: string[] }> {
  const child = startChild(program, args, { env: { ...userEnvironment(), PIP_ROOT_USER_ACTION: 'ignore' } })
  child.stdin.end()
  const lines: string[] = []
  for (const input of [child.stdout, child.stderr])
    createInterface({ input }).on('line', (line) => {
      lines.push(line.trim())
      // An index's address may hold a password.
      if (STEP.test(line)) onProgress(line.trim().replace(/\S+:\/\/\S+\//g, ''))
    })
  return new Promise((ended) => {
    child.on('error', () => ended({ isDone: false, lines: [] }))
    child.on('close', (code) => ended({ isDone: code === 0, lines }))
  })
}
