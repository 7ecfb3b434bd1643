import { readdirSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { folderWith } from '../../cli/testing/cli'
import { useSessions } from '../testing/sessions'
import { loadReference } from './reference'

const sessions = useSessions()

test('the reference is measured on the worker, then read from the cache', async () => {
  const folder = folderWith()
  const onProgress = vi.fn()
  const reference = await loadReference(sessions.services.pool, folder, onProgress)
  const row = (id) => reference.rows.find((each) => each.id === id)
  expect(row('math.sqrt')).toMatchObject({ isAccepted: true, runs: true, agrees: true, substitute: null })
  expect(row('map')).toMatchObject({ isAccepted: false, runs: true, substitute: expect.any(String) })
  expect(row('generator')).toMatchObject({ isAccepted: true, runs: false, substitute: expect.any(String) })
  expect(row('heapq')).toMatchObject({ isAccepted: false, runs: false, substitute: expect.stringContaining('bisect') })
  expect(row('ignored-bool')).toMatchObject({ runs: true, agrees: false, monty: 'True', cpython: 'False' })
  expect(onProgress).toHaveBeenLastCalledWith(1)

  onProgress.mockClear()
  expect(await loadReference(sessions.services.pool, folder, onProgress)).toEqual(reference)
  expect([onProgress.mock.calls, readdirSync(folder)]).toEqual([[], [expect.stringContaining('1.7.0')]])
})
