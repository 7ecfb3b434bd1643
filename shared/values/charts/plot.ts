// Draws a chart as SVG with Observable Plot, which is large: import this module only when there is a chart to draw.
// Text and axes take the colour of the text around them, so one drawing serves both themes.
import * as Plot from '@observablehq/plot'
import { clip, counted } from '../../text'
import { rangeOf } from '../columns'
import { formatNumber, formatTime } from '../numbers'
import type { Drawing, Point } from './chart'

interface Canvas {
  width: number
  document: Document
  /** Tooltips follow the pointer. Otherwise each mark has a plain title, which needs no script. */
  isInteractive: boolean
}

/** Each stands out from white and from near black. */
const COLOURS = '#4c8be0 #e8833a #3fa66a #d9548f #9a76dd #2fa7b5 #c2a02c #d65a50 #a17c62 #8a91a3'.split(' ')
const HEIGHT = 250
const CHAR_WIDTH = 6.4
const LINE_HEIGHT = 18
const MAX_TICK_CHARS = 26
const MAX_DOTTED_POINTS = 60
const TOOLTIP = { stroke: '#8888', lineHeight: 1.3, lineWidth: 40 }
/** A dict's and a list's columns have these names, which tell nobody anything. */
const EMPTY_NAMES = ['key', 'value', 'item']
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 6 })

const [xOf, yOf] = [(point: Point) => point[0], (point: Point) => point[1]]
const colourOf = (point: Point) => COLOURS[point[2]]

export function plot(drawing: Drawing, { width, document, isInteractive }: Canvas): SVGSVGElement {
  const legend = legendOf(drawing.groups, width)
  const telling = (label: string) => (EMPTY_NAMES.includes(label) || label === drawing.groups.join(', ') ? '' : label)
  const labelled = { ...drawing, xLabel: telling(drawing.xLabel), yLabel: telling(drawing.yLabel) }
  const told = { title: tooltipsOf(drawing), tip: isInteractive && TOOLTIP }
  const { marks, height = HEIGHT, ...options } = (drawing.kind === 'bar' ? bars : alongAScale)(labelled, told, width)
  const marginTop = (options.marginTop ?? (labelled.yLabel ? 28 : 12)) + legend.height
  const svg = Plot.plot({
    marginBottom: 40,
    marginRight: 32,
    ...options,
    document,
    width,
    height: height + legend.height,
    marginTop,
    figure: false,
    color: { type: 'identity' },
    opacity: { type: 'identity' },
    style: { fontFamily: 'inherit', fontSize: '11px' },
    marks: [...(marks ?? [])],
  }) as SVGSVGElement
  for (const group of svg.querySelectorAll('g[aria-label]')) group.setAttribute('role', 'group')
  // Plot moves the label of the y axis to the very top, where the legend goes.
  svg.querySelector('[aria-label="y-axis label"] text')?.setAttribute('dy', String(legend.height))
  svg.append(legend.draw(document))
  return svg
}

type Told = Pick<Plot.MarkOptions, 'title' | 'tip'>

/** Upright while the names fit beneath them, and otherwise on their side. */
function bars({ points, categories, groups, isStacked, xLabel, yLabel }: Drawing, told: Told, width: number) {
  const longest = Math.min(Math.max(1, ...categories.map(({ length }) => length)), MAX_TICK_CHARS)
  const isUpright = (longest + 1) * CHAR_WIDTH * categories.length < width - 80
  const isSideBySide = groups.length > 1 && !isStacked
  const names = { ...categoryScale(categories), label: isUpright ? xLabel : null, padding: 0.22 }
  const inner = { axis: null, domain: [...groups.keys()], padding: 0.06 }
  const place = isSideBySide ? (point: Point) => point[2] : xOf
  const facet = isSideBySide ? xOf : undefined
  const amounts = amountScale(points, yLabel)
  const shared = { ...told, fill: colourOf }
  if (isUpright)
    return {
      marginLeft: amounts.margin,
      marginRight: Math.max(32, width - amounts.margin - 130 * categories.length),
      ...(isSideBySide ? { fx: { ...names, axis: 'bottom' }, x: inner } : { x: names }),
      y: amounts,
      marks: [Plot.barY(points, { ...shared, x: place, fx: facet, y: yOf }), baseline(Plot.ruleY)],
    } satisfies Plot.PlotOptions as Plot.PlotOptions
  return {
    marginLeft: longest * CHAR_WIDTH + 16,
    marginTop: 6,
    height: categories.length * (isSideBySide ? Math.max(LINE_HEIGHT, 8 * groups.length + 6) : LINE_HEIGHT) + 46,
    ...(isSideBySide ? { fy: { ...names, axis: 'left' }, y: inner } : { y: names }),
    x: { ...amounts, labelAnchor: 'center' },
    marks: [Plot.barX(points, { ...shared, y: place, fy: facet, x: yOf }), baseline(Plot.ruleX)],
  } satisfies Plot.PlotOptions as Plot.PlotOptions
}

function alongAScale(drawing: Drawing, told: Told, width: number): Plot.PlotOptions {
  const { kind, points, categories, xType, xLabel, yLabel } = drawing
  const amounts = amountScale(points, yLabel)
  const label = { label: xLabel, labelAnchor: 'center', labelArrow: 'none' } as const
  const ticks = Math.max(2, Math.floor(width / 90))
  const every = Math.ceil((Math.max(1, ...categories.map(({ length }) => length)) * categories.length * 8) / width)
  const scales: Record<Drawing['xType'], Plot.ScaleOptions> = {
    category: {
      ...categoryScale(categories),
      type: 'point',
      ticks: [...categories.keys()].filter((at) => at % every === 0),
    },
    date: dateScale(points, ticks),
    number: { type: 'linear', ticks, tickFormat: tickFormatFor(points.map(xOf), kind === 'histogram') },
  }
  const place = { x: xOf, y: yOf }
  const most = rangeOf(points.map((point) => point[3] ?? 1))[1]
  const density = (point: Point) => (most > 1 ? 0.3 + (0.7 * Math.log(point[3] ?? 1)) / Math.log(most) : 0.75)
  const marks = {
    histogram: () => [
      Plot.rectY(points, { ...told, x1: xOf, x2: (point: Point) => point[3], y: yOf, fill: colourOf, insetLeft: 1 }),
      baseline(Plot.ruleY),
    ],
    scatter: () => [
      Plot.dot(points, { ...told, ...place, fill: colourOf, fillOpacity: density, r: points.length > 500 ? 2.2 : 3.5 }),
    ],
    line: () => [
      Plot.line(points, {
        ...place,
        z: (point: Point) => point[2],
        stroke: colourOf,
        strokeWidth: points.length > 500 ? 1 : 1.8,
      }),
      points.length <= MAX_DOTTED_POINTS && Plot.dot(points, { ...place, title: told.title, fill: colourOf }),
      told.tip && Plot.tip(points, Plot.pointer({ ...place, ...TOOLTIP, title: told.title, maxRadius: HEIGHT })),
    ],
  }[kind === 'bar' ? 'histogram' : kind]()
  const x = { ...scales[xType], ...label, inset: kind === 'histogram' ? 0 : 8 }
  return { marginLeft: amounts.margin, x, y: amounts, marks: marks.filter((mark) => typeof mark === 'object') }
}

function baseline(rule: (data: number[], options: Plot.MarkOptions) => Plot.Markish): Plot.Markish {
  return rule([0], { strokeOpacity: 0.4 })
}

function categoryScale(categories: string[]): Plot.ScaleOptions {
  const tickFormat = (at: number) => clip((categories[at] ?? '').replace(/\s+/g, ' '), MAX_TICK_CHARS)
  return { type: 'band', domain: [...categories.keys()], tickFormat, tickSize: 0, tickPadding: 6 }
}

/** A few dates are each named. A scale of its own would also name the hours between them. */
function dateScale(points: Point[], ticks: number): Plot.ScaleOptions {
  const dates = [...new Set(points.map(xOf))]
  const [first, last] = rangeOf(dates)
  const chars = dateCharsIn(points)
  const steps = (last - first) / 86_400_000 / ({ 4: 365, 7: 30.4 }[chars] ?? 1)
  if (chars > 10 || steps > 1.6 * ticks) return { type: 'utc', ticks }
  const tickFormat = (date: Date) => formatTime(Number(date)).slice(0, chars)
  return { type: 'utc', ticks: dates.filter((_, at) => chars < 10 || steps <= ticks || at % 2 === 0), tickFormat }
}

/** How much of `2025-01-01 09:00:00` tells the dates apart from years, months or days. */
function dateCharsIn(points: Point[]): number {
  const texts = points.map(([ms]) => formatTime(ms))
  const allEndIn = (ending: string) => texts.every((text) => text.length === 10 && text.endsWith(ending))
  return allEndIn('-01-01') ? 4 : allEndIn('-01') ? 7 : allEndIn('') ? 10 : 19
}

function amountScale(points: Point[], label: string): Plot.ScaleOptions & { margin: number } {
  const tickFormat = tickFormatFor(points.map(yOf), false, true)
  const [min, max] = rangeOf(points.map(yOf))
  const longest = Math.min(Math.max(formatNumber(min).length, formatNumber(max).length), 9)
  return {
    label,
    labelArrow: 'none',
    grid: true,
    nice: true,
    // Near enough to zero, leaving it out would only make the differences look larger.
    zero: min > 0 && min < max / 2,
    ticks: 5,
    tickSize: 0,
    tickFormat,
    margin: Math.max(longest * CHAR_WIDTH + 14, 42),
  }
}

/** Whole numbers get no ticks between them, and a year gets no comma. */
function tickFormatFor(numbers: number[], areEdges: boolean, isAmount = false): (tick: number) => string {
  const areWhole = numbers.every((number) => Number.isInteger(areEdges ? 2 * number : number))
  const [min, max] = rangeOf(numbers)
  const size = Math.max(Math.abs(min), Math.abs(max))
  const isCompact = size >= 1e6 && size < 1e15 && max - min > size / 1e3
  return (tick) => {
    if (areWhole && !Number.isInteger(tick) && !areEdges) return ''
    if (isCompact) return COMPACT.format(tick)
    if (size >= 1e15 || size < 1e-3) return formatNumber(tick)
    return tick.toLocaleString('en', { maximumSignificantDigits: 15, useGrouping: isAmount || size >= 1e4 })
  }
}

function tooltipsOf({ kind, points, xType, categories, groups, xLabel, yLabel }: Drawing): (point: Point) => string {
  const dateChars = xType === 'date' ? dateCharsIn(points) : 0
  const formatX = (x: number) => (Number.isInteger(x) && Math.abs(x) < 1e4 ? String(x) : formatNumber(x))
  const placeOf = ([x, , , end = x]: Point) => {
    if (xType !== 'number') return xType === 'date' ? formatTime(x).slice(0, dateChars) : categories[x]
    if (kind !== 'histogram') return formatX(x)
    return end === x + 1 && !Number.isInteger(x) ? formatX(x + 0.5) : `${formatX(x)} to ${formatX(end)}`
  }
  const named = (label: string, text = '') => (EMPTY_NAMES.includes(label) ? text : `${label}: ${text}`)
  return (point) => {
    const [, y, group, count] = point
    const isColumn = yLabel.endsWith(groups.join(', ')) && groups.length > 0
    const amount = named((isColumn && groups[group]) || yLabel, formatNumber(y))
    const near = kind === 'scatter' && count && `and ${counted(count - 1, 'point')} near it`
    return [!isColumn && groups[group], named(xLabel, placeOf(point)), amount, near].filter(Boolean).join('\n')
  }
}

/** Plot's own legend is HTML, which a saved picture would lack. */
function legendOf(groups: string[], width: number) {
  let [x, y] = [4, 0]
  const entries = groups.map((group) => {
    const text = clip(group.replace(/\s+/g, ' '), MAX_TICK_CHARS)
    const room = text.length * CHAR_WIDTH + 28
    if (x + room > width) [x, y] = [4, y + LINE_HEIGHT]
    x += room
    return { text, x: x - room, y }
  })
  const draw = (document: Document) => {
    const element = (name: string, attributes: Record<string, string | number | undefined>) => {
      const made = document.createElementNS('http://www.w3.org/2000/svg', name)
      for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value))
      return made
    }
    const legend = element('g', { 'text-anchor': 'start' })
    for (const [at, entry] of entries.entries()) {
      const name = element('text', { x: entry.x + 14, y: entry.y + 12 })
      name.textContent = entry.text
      legend.append(
        element('rect', { x: entry.x, y: entry.y + 3, width: 10, height: 10, rx: 2, fill: COLOURS[at] }),
        name,
      )
    }
    return legend
  }
  return { height: entries.length > 0 ? y + LINE_HEIGHT + 2 : 0, draw }
}
