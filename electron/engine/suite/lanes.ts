// Works through many files side by side.
import { laneCount } from '../lane-count'
import { type Services, startServices } from '../session/services'

export interface Job {
  signal?: AbortSignal
  onProgress?(done: number, total: number): void
}

/**
 * Each lane has workers of its own, since a checker is quick only while it stays with one session.
 * @param workers the Monty binaries that each item needs
 * @returns in the items' order. After an abort, those that were not finished are missing
 */
export async function inLanes<Item, Result>(
  items: Item[],
  workers: string[],
  { signal, onProgress }: Job,
  work: (item: Item, ...services: Services[]) => Promise<Result>,
): Promise<Result[]> {
  const waiting = items.entries()
  const results: Result[] = []
  let done = 0
  const lane = async () => {
    const services: Services[] = []
    try {
      for (const worker of workers) services.push(await startServices(worker))
      for (const [index, item] of waiting) {
        if (signal?.aborted) return
        const result = await work(item, ...services)
        if (signal?.aborted) return
        results[index] = result
        onProgress?.(++done, items.length)
      }
    } finally {
      for (const { pool } of services) pool.close()
    }
  }
  await Promise.all(Array.from({ length: laneCount(items.length) }, lane))
  return results.filter(() => true)
}
