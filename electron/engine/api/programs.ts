// Other programs: releases of Monty, CPython, and a command of the user's that is being recorded.
import type { RuntimeInfo } from '@shared/reference'
import { findRuntime, runtimeInfo } from '../runtimes/find'
import { onFirstUse } from './on-first-use'

export { startInOurPlace, userEnvironment } from '../child-process'
export type { RecordedFile } from '../importing/runs/recorder'
export { laneCount } from '../lane-count'
export { RuntimeUnusable } from '../monty/runtime'

export { type App, HeadlessCPython } from '../runtimes/cpython/headless'
export { type CPython, DRIVER, installedCPython } from '../runtimes/cpython/interpreter'
export { diagnose } from '../runtimes/doctor'
export { fetchRuntime, isVersion, userCacheFolder } from '../runtimes/fetch'
export { defaultWorkerPath } from '../session/services'

export const compare = onFirstUse(async () => (await import('../runtimes/compare')).compare)
export const newRecorder = onFirstUse(async () => {
  const { Recorder } = await import('../importing/runs/recorder')
  return (...args: ConstructorParameters<typeof Recorder>) => new Recorder(...args)
})

/** @param path a `monty` binary, or a project folder that holds one */
export async function describeRuntime(path: string): Promise<RuntimeInfo> {
  return runtimeInfo(await findRuntime(path))
}
