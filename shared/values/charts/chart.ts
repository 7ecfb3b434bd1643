// A chart in its two forms: what the user has chosen, and the points that this gives for a table.
import { z } from 'zod'

export const CHART_KINDS = ['bar', 'line', 'scatter', 'histogram'] as const
export const AGGREGATES = ['sum', 'mean', 'count'] as const
export const PERIODS = ['day', 'month', 'year'] as const

export const MAX_POINTS = 5_000
export const MAX_GROUPS = 10
/** Of a column's name in a choice, and of any text in a drawing. */
const MAX_LABEL_CHARS = 1_000

const label = z.string().max(MAX_LABEL_CHARS)

/** Columns go by their names. What is left out, or does not fit the value, is chosen for the user. */
export const chartChoiceSchema = z.strictObject({
  kind: z.enum(CHART_KINDS).optional(),
  /** null for the row's place in the list. */
  x: label.nullable().optional(),
  /** What the dates in `x` are rounded down to. */
  period: z.enum(PERIODS).nullable().optional(),
  y: z.array(label).max(MAX_GROUPS).optional(),
  /** How the rows that have one `x` are combined. */
  aggregate: z.enum(AGGREGATES).optional(),
  group: label.nullable().optional(),
})

export const drawingSchema = z
  .strictObject({
    /** The one that it was made for. */
    choice: chartChoiceSchema,
    kind: z.enum(CHART_KINDS),
    title: label,
    xLabel: label,
    yLabel: label,
    /** With `category`, a point's x is an index into `categories`. With `date`, it is milliseconds. */
    xType: z.enum(['number', 'date', 'category']),
    categories: z.array(label).max(MAX_POINTS),
    groups: z.array(label).max(MAX_GROUPS),
    /** The groups are parts of a whole, so their bars stand on each other. */
    isStacked: z.boolean(),
    /** x, y, an index into `groups`, and then a histogram bar's upper edge, or how many rows a scatter's dot stands for. */
    points: z.array(z.tuple([z.number(), z.number(), z.int(), z.number().optional()])).max(2 * MAX_POINTS),
    /** What is left out. */
    notes: z.array(label).max(10),
  })
  .refine(({ xType, points }) => xType !== 'date' || points.every(([ms]) => !Number.isNaN(new Date(ms).getTime())))

export type ChartChoice = z.output<typeof chartChoiceSchema>
export type Drawing = z.output<typeof drawingSchema>
export type Point = Drawing['points'][number]
