// A session's records as they would be if its snippets had run with instrumentation. Restoring one replays them so.
import { type Instrumentation, instrument, NO_INSTRUMENTATION } from '../run/instrument'
import { type Feed, findRecord, type RunRecord, type RunRequest } from '../run/record'

/** @param wanted by the request that it is for. What comes before the first of them keeps its checkpoints. */
export function withInstrumentation(
  last: RunRecord | null,
  wanted: Map<RunRequest, Instrumentation>,
): RunRecord | null {
  const [first] = wanted.keys()
  if (!first) return last
  const records: RunRecord[] = []
  findRecord(last, (record) => {
    records.push(record)
    return record.request === first
  })
  let previous = records.at(-1)?.previous ?? null
  for (const record of records.reverse()) {
    const instrumentation = wanted.get(record.request) ?? NO_INSTRUMENTATION
    const request = { ...record.request, instrumentation }
    const before = previous?.lastFeed ?? null
    const lastFeed: Feed | null =
      record.lastFeed?.request === record.request
        ? { ...record.lastFeed, request, before, code: instrument(request.source, instrumentation) }
        : before
    previous = { ...record, request, previous, lastFeed }
  }
  return previous
}
