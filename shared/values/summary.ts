// A column at a glance: its type, what is missing, its range and how its values are spread.
import { counted, formatCount } from '../text'
import { type Column, countsOf, labelOf, rangeOf } from './columns'
import { binOf, binsFor, edgeOf, formatNumber, formatTime } from './numbers'
import { isMissing } from './table'

export interface Summary {
  type: string
  missing: number
  /** The least and the greatest value or, for text, how many different ones there are. */
  range: string
  /** A histogram or, for text, the most common values. */
  bars: { label: string; count: number }[]
}

const BARS = 10

export function summaryOf(column: Column): Summary {
  const { kind, types, missing, numbers, cells } = column
  const type = types.join(' | ') || 'empty'
  if (kind === 'text') {
    const absent = new Set(cells.filter(isMissing).map((cell) => labelOf(column, cell)))
    const counts = [...countsOf(column)].filter(([label]) => !absent.has(label))
    const bars = counts.sort((a, b) => b[1] - a[1]).slice(0, BARS)
    const range = `${formatCount(counts.length)} distinct`
    return { type, missing, range, bars: bars.map(([label, count]) => ({ label, count })) }
  }
  const format = kind === 'date' ? formatTime : formatNumber
  const [min, max] = rangeOf(numbers)
  const bins = binsFor(numbers, BARS)
  const bars = Array.from({ length: bins.count }, (_, bin) => {
    const [from, to] = [Math.max(edgeOf(bins, bin), min), Math.min(edgeOf(bins, bin + 1), max)]
    const label = bins.areWholeNumbers ? format(min + bin) : `${format(from)} to ${format(to)}`
    return { label, count: 0 }
  })
  for (const number of numbers) {
    const bar = bars[binOf(bins, number)]
    if (bar) bar.count++
  }
  // What is too large for a bar is still in the range.
  const [least, greatest] =
    kind === 'date' ? [min, max] : rangeOf(numbers.map((number, row) => cells[row]?.number ?? number))
  const [from, to] = [least, greatest].map((end) => format(end).replace('Infinity', 'inf'))
  return { type, missing, range: least === greatest ? `all ${from}` : `${from} to ${to}`, bars }
}

/** All of it in words, for a tooltip and a screen reader. */
export function describeSummary({ type, missing, range, bars }: Summary): string {
  const spread = bars.filter(({ count }) => count > 0).map(({ label, count }) => `${label}: ${counted(count, 'row')}`)
  return [`${type}, ${range}, ${missing > 0 ? formatCount(missing) : 'none'} missing`, ...spread].join('\n')
}
