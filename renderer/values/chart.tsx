// A chart, with the sentence above it that says what it shows and changes that.
import './data.css'
import type { ChartChoice, Drawing, Point } from '@shared/values/charts/chart'
import { planOf } from '@shared/values/charts/plan'
import { plot } from '@shared/values/charts/plot'
import { drawingOf } from '@shared/values/charts/points'
import type { Table } from '@shared/values/table'
import { useLayoutEffect, useMemo, useRef } from 'react'
import { Menu } from '../ui/menu'
import { savePictureActions } from '../ui/save-picture'
import { ChartControls } from './chart-controls'

/** Rows to draw, or the points that a file holds for a value which was too long for it. */
type Source = { table: Table; choice: ChartChoice; onChoice(choice: ChartChoice): void } | { drawing: Drawing }

const [MIN_WIDTH, MAX_WIDTH] = [280, 780]

/** @param onPickRow called for a click on a point that is one row */
export function Chart({ source, onPickRow }: { source: Source; onPickRow?(row: number): void }) {
  const live = 'table' in source ? source : null
  const [table, saved] = [live?.table, 'drawing' in source ? source.drawing : null]
  // An equal choice comes back from the engine as another object.
  const choice = JSON.stringify(live?.choice ?? {})
  const drawing = useMemo(() => (table ? drawingOf(table, JSON.parse(choice)) : saved), [table, choice, saved])
  const canvas = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    const element = canvas.current
    if (!element || !drawing) return
    let drawnWidth = 0
    const draw = () => {
      const width = Math.min(Math.max(element.clientWidth, MIN_WIDTH), MAX_WIDTH)
      if (width !== drawnWidth) element.replaceChildren(plot(drawing, { width, document, isInteractive: true }))
      drawnWidth = width
    }
    draw()
    const observer = new ResizeObserver(() => requestAnimationFrame(draw))
    observer.observe(element)
    return () => observer.disconnect()
  }, [drawing])
  if (!drawing) return null
  const pick = () => {
    // Plot keeps the point that the tooltip is about in `value`.
    const [x] = canvas.current?.querySelector<SVGSVGElement & { value?: Point | null }>('svg')?.value ?? []
    if (x !== undefined && live && drawing.xType === 'number' && !planOf(live.table, live.choice).x) onPickRow?.(x)
  }
  const notes = [...drawing.notes, ...(live ? [] : ['Drawn from saved points. Run the snippet to change the chart.'])]
  return (
    <>
      <div className="row wrap data-bar">
        {live ? <ChartControls {...live} /> : <span className="notice">{drawing.title}</span>}
        <Menu
          label="More for the chart"
          groups={[savePictureActions('chart', () => canvas.current?.querySelector('svg'))]}
        />
      </div>
      <figure className="chart" aria-label={drawing.title}>
        <div ref={canvas} onPointerUp={onPickRow && pick} />
        {notes.length > 0 && <figcaption className="notice">{notes.join(' ')}</figcaption>}
      </figure>
    </>
  )
}
