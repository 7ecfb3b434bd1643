// Works out what a chart draws: rows combined, counted or thinned to a bounded number of points.
import { clip, counted, formatCount } from '../../text'
import { type Column, countsOf, labelOf, rangeOf } from '../columns'
import { binOf, binsFor, edgeOf, formatTime } from '../numbers'
import type { Table } from '../table'
import { type ChartChoice, type Drawing, MAX_GROUPS, MAX_POINTS, type Point } from './chart'
import { MAX_BARS, type Plan, planOf } from './plan'

const MAX_TEXT_CHARS = 200
const MAX_LINE_CATEGORIES = 500
/** About one for each pixel of a chart's width. */
const LINE_BUCKETS = 600
const PERIOD_CHARS = { day: 10, month: 7, year: 4 }

export function drawingOf(table: Table, choice: ChartChoice): Drawing {
  const plan = planOf(table, choice)
  const { kind, x, y, period } = plan
  const isCombining = kind === 'bar' || kind === 'line'
  const aggregate = kind === 'histogram' || (isCombining && plan.aggregate === 'count') ? 'count' : plan.aggregate
  const measures = aggregate === 'count' && kind !== 'scatter' ? [] : y
  const { groups, groupOf } = groupsOf(plan.group, measures)
  const axis = axisOf(plan, table.rows.length)

  const all: Point[] = []
  const add = (row: number, value: number, group: number) => {
    const place = axis.places[row] ?? Number.NaN
    if (!Number.isNaN(place) && !Number.isNaN(value)) all.push([place, value, group])
  }
  for (let row = 0; row < table.rows.length; row++) {
    if (measures.length === 0) add(row, 1, groupOf(row, 0))
    for (const [at, { numbers }] of measures.entries()) add(row, numbers[row] ?? Number.NaN, groupOf(row, at))
  }
  const combined = isCombining ? combine(all, aggregate === 'mean') : all
  const shown = { bar: largest, line: thinnedLine, scatter: thinnedDots, histogram }[kind](combined, axis)

  const leftOut = table.rows.length * Math.max(measures.length, 1) - all.length
  const quantity = measures.map(nameOf).join(', ')
  const xLabel = x ? (period ? `${nameOf(x)}, by ${period}` : nameOf(x)) : 'index'
  const yLabel = !quantity ? 'count' : combined.length < all.length ? `${aggregate} of ${quantity}` : quantity
  const title = kind === 'histogram' ? `Histogram of ${xLabel}` : `${yLabel} by ${xLabel}`
  const notes = [
    table.total > table.rows.length &&
      `Only the first ${formatCount(table.rows.length)} of ${counted(table.total, 'row')} are drawn.`,
    leftOut > 0 && `Left out: ${counted(leftOut, 'value')} that cannot be drawn, such as None.`,
    shown.note,
  ]
  const short = (text: string) => clip(text, MAX_TEXT_CHARS)
  return {
    choice,
    kind,
    title: short(plan.group ? `${title} and ${plan.group.name}` : title),
    xLabel: short(xLabel),
    yLabel: short(yLabel),
    xType: shown.categories ? 'category' : x?.kind === 'date' ? 'date' : 'number',
    categories: shown.categories?.map(short) ?? [],
    groups: groups.map(short),
    isStacked: plan.group !== null && aggregate !== 'mean',
    points: shown.points,
    notes: notes.filter((note) => typeof note === 'string'),
  }
}

interface Axis {
  /** For each row, where it is along x. */
  places: Float64Array
  /** The name of a place, for an axis that has no scale. */
  nameOf(place: number): string
  isText: boolean
}

type Shown = Pick<Drawing, 'points'> & { categories?: string[]; note?: string }

function nameOf({ name, types }: Column): string {
  return types[0] === 'timedelta' ? `${name} in seconds` : name
}

function axisOf({ x, period }: Plan, rowCount: number): Axis {
  if (!x) return { places: new Float64Array(rowCount).map((_, row) => row), nameOf: String, isText: false }
  if (x.kind === 'text') {
    const names = [...countsOf(x).keys()]
    const indexes = new Map(names.map((name, at) => [name, at]))
    const places = Float64Array.from(x.cells, (cell) => indexes.get(labelOf(x, cell)) ?? Number.NaN)
    return { places, nameOf: (place) => names[place] ?? '', isText: true }
  }
  if (!period)
    return { places: x.numbers, nameOf: (place) => labelOf(x, x.cells[x.numbers.indexOf(place)]), isText: false }
  const startOf = (ms: number) => {
    const date = new Date(ms)
    if (period !== 'day') date.setUTCMonth(period === 'year' ? 0 : date.getUTCMonth(), 1)
    return date.setUTCHours(0, 0, 0, 0)
  }
  return {
    places: x.numbers.map(startOf),
    nameOf: (ms) => formatTime(ms).slice(0, PERIOD_CHARS[period]),
    isText: false,
  }
}

/** Several columns of numbers are a group each. Past the colours that can be told apart, the rarest share one. */
function groupsOf(column: Column | null, measures: Column[]) {
  if (!column)
    return { groups: measures.length > 1 ? measures.map(nameOf) : [], groupOf: (_: number, at: number) => at }
  const counts = countsOf(column)
  const room = counts.size > MAX_GROUPS ? MAX_GROUPS - 1 : MAX_GROUPS
  const common = new Set(
    [...counts]
      .sort((a, b) => b[1] - a[1])
      .slice(0, room)
      .map(([name]) => name),
  )
  const names = [...counts.keys()].filter((name) => common.has(name))
  const indexes = new Map(names.map((name, at) => [name, at]))
  return {
    groups: counts.size > room ? [...names, `${formatCount(counts.size - room)} others`] : names,
    groupOf: (row: number) => indexes.get(labelOf(column, column.cells[row])) ?? room,
  }
}

/** One point for each x and group, in the order of x. */
function combine(all: Point[], isMean: boolean): Point[] {
  const points: Point[] = []
  const counts: number[] = []
  for (const [x, y, group] of all.toSorted((a, b) => a[0] - b[0] || a[2] - b[2])) {
    const last = points.at(-1)
    if (last?.[0] === x && last[2] === group) {
      last[1] += y
      counts[counts.length - 1] = (counts.at(-1) ?? 0) + 1
    } else {
      points.push([x, y, group])
      counts.push(1)
    }
  }
  return isMean ? points.map(([x, y, group], at) => [x, y / (counts[at] ?? 1), group]) : points
}

/** Bars keep the order of the rows. Of too many, the largest are kept, and text is then ranked by size. */
function largest(points: Point[], axis: Axis): Shown {
  const sizes = new Map<number, number>()
  for (const [x, y] of points) sizes.set(x, (sizes.get(x) ?? 0) + Math.abs(y))
  if (sizes.size <= MAX_BARS) return asCategories(points, [...sizes.keys()], axis)
  const kept = [...sizes]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAX_BARS)
    .map(([x]) => x)
  const note = `These are the ${MAX_BARS} largest of ${counted(sizes.size, 'bar')}.`
  return { ...asCategories(points, axis.isText ? kept : kept.sort((a, b) => a - b), axis), note }
}

function asCategories(points: Point[], places: number[], axis: Axis): Shown {
  const indexes = new Map(places.map((place, at) => [place, at]))
  return {
    categories: places.map(axis.nameOf),
    points: points.filter(([x]) => indexes.has(x)).map(([x, y, group]) => [indexes.get(x) ?? 0, y, group]),
  }
}

/** The lowest and the highest point of each narrow stretch, so that no spike is lost. */
function thinnedLine(points: Point[], axis: Axis): Shown {
  if (axis.isText) {
    const places = [...new Set(points.map(([x]) => x))]
    const note = `These are the first ${MAX_LINE_CATEGORIES} of ${counted(places.length, 'point')}.`
    const shown = asCategories(points, places.slice(0, MAX_LINE_CATEGORIES), axis)
    return places.length > MAX_LINE_CATEGORIES ? { ...shown, note } : shown
  }
  if (points.length <= MAX_POINTS) return { points }
  const [start = 0, end = 0] = [points[0]?.[0], points.at(-1)?.[0]]
  const buckets = Math.min(LINE_BUCKETS, Math.floor(MAX_POINTS / 2 / new Set(points.map((point) => point[2])).size))
  const extremes = new Map<number, [lowest: Point, highest: Point]>()
  for (const point of points) {
    const key = Math.floor(((point[0] - start) / (end - start)) * buckets) * MAX_GROUPS + point[2]
    const pair = extremes.get(key)
    if (!pair) extremes.set(key, [point, point])
    else if (point[1] < pair[0][1]) pair[0] = point
    else if (point[1] > pair[1][1]) pair[1] = point
  }
  const kept = [...new Set([...extremes.values()].flat())].sort((a, b) => a[0] - b[0])
  return { points: kept, note: `The line has the highs and lows of ${counted(points.length, 'point')}.` }
}

/** One dot for those that would cover each other, so that no outlier is lost. */
function thinnedDots(points: Point[]): Shown {
  if (points.length <= MAX_POINTS) return { points }
  const [[left, right], [bottom, top]] = [rangeOf(points.map(([x]) => x)), rangeOf(points.map(([, y]) => y))]
  for (let across = 240; ; across = Math.floor(across * 0.75)) {
    const dots = new Map<number, Point>()
    for (const [x, y, group] of points) {
      const column = Math.floor(((x - left) / (right - left || 1)) * across)
      const row = Math.floor((((y - bottom) / (top - bottom || 1)) * across) / 2.5)
      const key = (row * (across + 1) + column) * MAX_GROUPS + group
      const dot = dots.get(key)
      if (dot) dot[3] = (dot[3] ?? 1) + 1
      else if (dots.set(key, [x, y, group]).size > MAX_POINTS) break
    }
    const note = `Of ${counted(points.length, 'point')}, those that lie together are one stronger dot.`
    if (dots.size <= MAX_POINTS) return { points: [...dots.values()], note }
  }
}

function histogram(points: Point[]): Shown {
  if (points.length === 0) return { points }
  const wanted = Math.min(Math.max(Math.round(Math.sqrt(points.length)), 5), MAX_BARS)
  const bins = binsFor(
    Float64Array.from(points, ([x]) => x),
    wanted,
  )
  const counts = new Map<number, Point>()
  for (const [x, , group] of points) {
    const bin = binOf(bins, x)
    const bar = counts.get(bin * MAX_GROUPS + group)
    if (bar) bar[1]++
    else counts.set(bin * MAX_GROUPS + group, [edgeOf(bins, bin), 1, group, edgeOf(bins, bin + 1)])
  }
  return { points: [...counts].sort((a, b) => a[0] - b[0]).map(([, bar]) => bar) }
}
