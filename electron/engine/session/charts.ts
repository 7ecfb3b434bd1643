// Keeps each snippet's choice of chart. A value that is too long to be saved whole could not be drawn from its file, so
// the chart's points are then recorded with the result.
import { isDeepStrictEqual } from 'node:util'
import type { ChartChoice, Drawing } from '@shared/values/charts/chart'
import { dataOf, mayHoldData } from '@shared/values/charts/data'
import { readPages } from '@shared/values/pages'
import { parseRepr } from '@shared/values/parse-repr'
import type { Table } from '@shared/values/table'
import type { RunRecord } from '../run/record'
import type { Transcript } from './transcript'
import type { Variables } from './variables'

export class Charts {
  private readonly unfinished = new Set<Promise<void>>()
  /** One choice often follows another, and reading a long value takes a while. */
  private readonly tables = new WeakMap<RunRecord, WeakRef<Table>>()

  constructor(
    private readonly transcript: Transcript,
    private readonly variables: Variables,
  ) {}

  /** @param chart null for none */
  set(cellId: string, chart: ChartChoice | null): Promise<void> {
    // A key with no value, which a file cannot hold, must not tell two choices apart.
    this.transcript.update(cellId, { chart: chart ? JSON.parse(JSON.stringify(chart)) : undefined })
    const recording = this.recordPoints(cellId).finally(() => this.unfinished.delete(recording))
    this.unfinished.add(recording)
    return recording
  }

  /** Resolves once the document holds the points of every chart that has been chosen. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.unfinished)
  }

  /** Brings a snippet's points into line with its value and its choice. Those of one that has not run cannot be had again, and stay. */
  async recordPoints(cellId: string): Promise<void> {
    const { chart, recorded, record, phase } = this.transcript.find(cellId) ?? {}
    if (phase !== 'done' || !record || !recorded?.value) return
    const isCurrent = recorded.checksums?.value && isDeepStrictEqual(chart, recorded.drawing?.choice)
    if (isCurrent || (!chart && !recorded.drawing)) return
    const needsPoints = chart && mayHoldData(recorded.value) && !dataOf(parseRepr(recorded.value))
    const drawing = needsPoints ? await this.draw(record, chart) : undefined
    const now = this.transcript.find(cellId)
    if (now?.recorded && now.record === record && now.chart === chart && (drawing || now.recorded.drawing))
      this.transcript.update(cellId, { recorded: { ...now.recorded, drawing } })
  }

  private async draw(record: RunRecord, chart: ChartChoice): Promise<Drawing | undefined> {
    const table = this.tables.get(record)?.deref() ?? (await this.read(record.request.cellId))
    if (!table) return undefined
    this.tables.set(record, new WeakRef(table))
    return (await import('@shared/values/charts/points')).drawingOf(table, chart)
  }

  private async read(cellId: string): Promise<Table | null> {
    const value = readPages(await this.variables.rows({ cellId }))
    return value && dataOf(value)
  }
}
