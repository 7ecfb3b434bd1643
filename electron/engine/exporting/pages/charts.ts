// A snippet's chart as HTML. The libraries are slow to load, so this module is imported only for a page that has one.
import type { Cell } from '@shared/transcript'
import { dataOf } from '@shared/values/charts/data'
import { plot } from '@shared/values/charts/plot'
import { drawingOf } from '@shared/values/charts/points'
import { parseRepr } from '@shared/values/parse-repr'
import { parseHTML } from 'linkedom'

const WIDTH = 780

/** null if its result has nothing to draw. */
export function chartHtml({ chart, recorded }: Cell): string | null {
  const table = chart && recorded?.value ? dataOf(parseRepr(recorded.value)) : null
  const drawing = chart && (table ? drawingOf(table, chart) : recorded?.drawing)
  if (!drawing) return null
  const { document } = parseHTML('<!doctype html><html><body></body></html>')
  const [figure, caption] = [document.createElement('figure'), document.createElement('figcaption')]
  caption.textContent = [`${drawing.title}.`, ...drawing.notes].join(' ')
  figure.append(plot(drawing, { width: WIDTH, document, isInteractive: false }), caption)
  return figure.outerHTML
}
