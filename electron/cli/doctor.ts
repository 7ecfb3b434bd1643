import { existsSync } from 'node:fs'
import { messageOf } from '@shared/text'
import { EMPTY_DOCUMENT } from '../engine/files/document'
import { bundledBinary } from '../engine/locations'
import { RuntimeUnusable, versionBanner } from '../engine/monty/runtime'
import { loadParser } from '../engine/python/syntax'
import { inProcessVersion, runInProcess } from '../engine/runtimes/in-process'
import type { Services } from '../engine/session/services'
import { Session } from '../engine/session/session'
import { EXIT } from './exit'
import { withServices } from './options'
import { say } from './text'

const STUBS = [{ module: null, source: 'def double(n: int) -> int:\n    return n * 2\n' }]

export async function doctor(options: { monty?: string }): Promise<number> {
  let isWell = true
  const report = (subject: string, isGood: boolean, detail: string) => {
    isWell &&= isGood
    say(`${isGood ? 'ok    ' : 'FAILED'} ${subject.padEnd(16)} ${detail}`)
  }
  await withServices(options.monty, (services) => tryWorker(services, report)).catch((error: unknown) => {
    if (!(error instanceof RuntimeUnusable)) throw error
    report('Monty', false, error.message)
  })

  const ty = bundledBinary('ty')
  const banner = existsSync(ty) ? await versionBanner(ty) : 'not found'
  report(
    'ty',
    banner.startsWith('ty '),
    `${banner} at ${ty}${banner.startsWith('ty ') ? '' : '. Run `npm run setup`.'}`,
  )

  try {
    await loadParser()
    const [record] = await runInProcess(['6 * 7'], {})
    report(
      '@pydantic/monty',
      record?.value === '42',
      `${inProcessVersion()}: 6 * 7 gave ${record?.value ?? record?.error}`,
    )
  } catch (error) {
    report('@pydantic/monty', false, `${messageOf(error)}. Run \`npm run setup\`.`)
  }
  return isWell ? EXIT.ok : EXIT.failed
}

async function tryWorker(services: Services, report: (subject: string, isGood: boolean, detail: string) => void) {
  const { version, path, protocol } = services.pool.runtime
  report('Monty', true, `${version} at ${path}, protocol ${protocol}`)
  const session = new Session(services, { ...EMPTY_DOCUMENT, stubs: STUBS })
  const { result: ran } = await session.run('double(21)')
  report('Run', ran?.value === '42', `double(21) gave ${ran?.value ?? ran?.error?.message ?? ran?.status}`)
  const { result: checked } = await session.run("double('x')")
  report('Type check', checked?.status === 'refused', `double('x') was ${checked?.status}`)
}
