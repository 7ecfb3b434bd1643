// Says which Monty and ty were found, and tries them.
import { existsSync } from 'node:fs'
import { messageOf } from '@shared/text'
import { EMPTY_DOCUMENT } from '../files/document'
import { bundledBinary } from '../locations'
import { RuntimeUnusable, versionBanner } from '../monty/runtime'
import { loadParser } from '../python/syntax'
import { startServices } from '../session/services'
import { Session } from '../session/session'
import { findRuntime } from './find'
import { inProcessVersion, runInProcess } from './in-process'

type Diagnosis = [subject: string, isWell: boolean, detail: string]

const STUBS = [{ module: null, source: 'def double(n: int) -> int:\n    return n * 2\n' }]
const REMEDY = 'Run `npm run setup`.'

export async function* diagnose(workerPath: string | undefined): AsyncGenerator<Diagnosis> {
  try {
    yield* tryWorker(workerPath)
  } catch (error) {
    if (!(error instanceof RuntimeUnusable)) throw error
    yield ['Monty', false, error.message]
  }

  const ty = bundledBinary('ty')
  const banner = existsSync(ty) ? await versionBanner(ty) : 'not found'
  yield banner.startsWith('ty ') ? ['ty', true, `${banner} at ${ty}`] : ['ty', false, `${banner} at ${ty}. ${REMEDY}`]

  try {
    await loadParser()
    const [record] = await runInProcess(['6 * 7'], {})
    yield [
      '@pydantic/monty',
      record?.value === '42',
      `${inProcessVersion()}: 6 * 7 gave ${record?.value ?? record?.error}`,
    ]
  } catch (error) {
    yield ['@pydantic/monty', false, `${messageOf(error)}. ${REMEDY}`]
  }
}

async function* tryWorker(workerPath: string | undefined): AsyncGenerator<Diagnosis> {
  const services = await startServices(workerPath && (await findRuntime(workerPath)).path)
  const { version, path, protocol } = services.pool.runtime
  yield ['Monty', true, `${version} at ${path}, protocol ${protocol}`]
  const session = new Session(services, { ...EMPTY_DOCUMENT, stubs: STUBS })
  const { result: ran } = await session.run('double(21)')
  const { result: checked } = await session.run("double('x')")
  services.pool.close()
  yield ['Run', ran?.value === '42', `double(21) gave ${ran?.value ?? ran?.error?.message ?? ran?.status}`]
  yield ['Type check', checked?.status === 'refused', `double('x') was ${checked?.status}`]
}
