// Numbers and times for people to read, and the equal steps that a histogram counts them in.
import { rangeOf } from './columns'
import type { ValueNode } from './graph'

export interface Bins {
  start: number
  width: number
  count: number
  /** Each holds one whole number, which is at its middle. */
  areWholeNumbers: boolean
}

const SIGNIFICANT_DIGITS = 5
const [MIN_DECIMALS, MAX_DECIMALS] = [2, 6]
const DAY_MS = 86_400_000

const GROUPED = new Intl.NumberFormat('en', { maximumFractionDigits: MIN_DECIMALS })

/** How many decimals a column's floats get: those that they have, but no more than tell the typical one. */
export function decimalsFor(cells: (ValueNode | undefined)[]): number {
  const floats = cells.flatMap((cell) => (isFloat(cell) ? Math.abs(cell.number) : [])).sort((a, b) => a - b)
  const typical = floats[floats.length >> 1] || floats.at(-1) || 1
  const telling = Math.min(
    Math.max(SIGNIFICANT_DIGITS - 1 - Math.floor(Math.log10(typical)), MIN_DECIMALS),
    MAX_DECIMALS,
  )
  // Twelve digits leave out the noise in `0.1 + 0.2`.
  const written = floats.map((float) => /\.(\d+)$/.exec(String(Number(float.toPrecision(12))))?.[1]?.length ?? 1)
  return Math.min(Math.max(1, ...written), telling)
}

/** null for a cell that is no float, or is `inf`. What is not zero never looks it. */
export function floatText(cell: ValueNode | undefined, decimals: number): string | null {
  if (!isFloat(cell)) return null
  const size = Math.abs(cell.number)
  if (size === 0) return cell.text.padEnd(cell.text.length + decimals - 1, '0')
  const fixed = cell.number.toFixed(decimals)
  const losesItsDigits = size < 10 ** (1 - decimals) && Number(fixed) !== Number(cell.number.toPrecision(12))
  return size >= 1e15 || losesItsDigits ? String(shortened(cell.number, 3)) : fixed
}

/** For a label or a tooltip. */
export function formatNumber(number: number): string {
  const size = Math.abs(number)
  return size >= 100 && size < 1e15 ? GROUPED.format(number) : String(shortened(number, SIGNIFICANT_DIGITS))
}

export function formatTime(ms: number): string {
  const iso = new Date(ms).toISOString()
  return ms % DAY_MS === 0 ? iso.slice(0, 10) : iso.slice(0, ms % 60_000 === 0 ? 16 : 19).replace('T', ' ')
}

/** About `wanted` of them, with round edges, that hold all the numbers. */
export function binsFor(numbers: Float64Array, wanted: number): Bins {
  const [min, max] = rangeOf(numbers)
  const areWhole = numbers.every((number) => Number.isNaN(number) || Number.isSafeInteger(number))
  if (areWhole && max - min < 2 * wanted)
    return { start: min - 0.5, width: 1, count: max - min + 1, areWholeNumbers: true }
  const rough = Math.max((max - min) / wanted, Math.abs(max) * 1e-9, 1e-300)
  const power = 10 ** Math.floor(Math.log10(rough))
  const width = power * ([1, 2, 5].find((factor) => factor * power * 1.4 >= rough) ?? 10)
  const bins = { start: Math.floor(min / width) * width, width, count: Infinity, areWholeNumbers: false }
  return { ...bins, count: binOf(bins, max) + 1 }
}

/** A bin holds its lower edge. The margin keeps 0.3 out of the bin that ends at 0.30000000000000004. */
export function binOf({ start, width, count }: Bins, number: number): number {
  return Math.min(Math.max(Math.floor((number - start) / width + 1e-9), 0), count - 1)
}

export function edgeOf({ start, width }: Bins, bin: number): number {
  const edge = start + bin * width
  return Math.abs(edge) < width * 1e-6 ? 0 : Number(edge.toPrecision(15))
}

function shortened(number: number, digits: number): number | string {
  const short = Number(number.toPrecision(digits))
  return Math.abs(short) >= 1e15 || (short !== 0 && Math.abs(short) < 1e-4) ? short.toExponential() : short
}

function isFloat(cell: ValueNode | undefined): cell is ValueNode & { number: number } {
  return cell?.type === 'float' && Number.isFinite(cell.number)
}
