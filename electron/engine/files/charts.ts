// A chart in a session file: its choice in the snippet's marker, and for a long value its points in a line of the result.
import { type ChartChoice, chartChoiceSchema, type Drawing, drawingSchema } from '@shared/values/charts/chart'
import { FileError } from './document'

const OPTION = /^chart=(\{(?:[^{}"]|"(?:[^"\\]|\\.)*")*\})(?:\s+|$)/
const POINTS = '#~> the chart shows '

/** The choice at the start of a title, and its length. What is no choice is just the title. */
export function readChartOption(title: string): { chart: ChartChoice; length: number } | null {
  const [option, json = ''] = OPTION.exec(title) ?? []
  if (!option) return null
  const chart = chartChoiceSchema.safeParse(parsed(json)).data
  return chart ? { chart, length: option.length } : null
}

export function writeChartOption(chart: ChartChoice): string {
  return `chart=${toJson(chartChoiceSchema.parse(chart))}`
}

export function isPointsLine(line: string): boolean {
  return line.startsWith(`${POINTS}{`)
}

export function readPointsLine(line: string, lineNumber: number): Drawing {
  const drawing = drawingSchema.safeParse(parsed(line.slice(POINTS.length))).data
  if (!drawing) throw new FileError("the chart's points are damaged; delete this line, and run the snippet", lineNumber)
  return drawing
}

export function writePointsLine(drawing: Drawing): string {
  return POINTS + toJson(drawing)
}

/** Nothing in its strings can be taken for another part of a marker, or for the end of the line. */
function toJson(value: object): string {
  const escaped = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`
  return JSON.stringify(value).replace(/"(?:[^"\\]|\\.)*"/g, (text) =>
    text.replace(/[[\]=\p{Cc}\u2028\u2029]/gu, escaped),
  )
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    return null
  }
}
