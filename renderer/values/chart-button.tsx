// The way to a chart. What draws one is loaded only then.

import { messageOf } from '@shared/text'
import type { ChartChoice } from '@shared/values/charts/chart'
import { ChartColumn } from 'lucide-react'
import { type ComponentProps, useRef } from 'react'
import { ErrorBoundary } from 'react-error-boundary'
import { onFirstUse } from '../ui/on-first-use'

const Chart = onFirstUse(async () => (await import('./chart')).Chart)

interface ChartButtonProps {
  /** null while there is no chart. */
  choice: ChartChoice | null
  firstChoice?: ChartChoice
  onChoice(choice: ChartChoice | null): void
}

/** Its word comes from the style sheet, so that it is no part of the value that it stands beside. */
export function ChartButton({ choice, firstChoice = {}, onChoice }: ChartButtonProps) {
  const last = useRef<ChartChoice | null>(null)
  const toggle = () => {
    onChoice(choice ? null : (last.current ?? firstChoice))
    last.current = choice
  }
  return (
    <button type="button" className="chart-button" aria-label="Chart" aria-pressed={choice !== null} onClick={toggle}>
      <ChartColumn />
    </button>
  )
}

export function LazyChart(props: ComponentProps<typeof Chart>) {
  return (
    <ErrorBoundary
      resetKeys={[props.source]}
      fallbackRender={({ error }) => <p className="notice">This chart cannot be drawn. {messageOf(error)}</p>}
    >
      <Chart fallback={<div className="chart-room" />} {...props} />
    </ErrorBoundary>
  )
}
