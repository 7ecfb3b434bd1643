import type { Severity } from '@shared/findings'
import { CircleCheck, CircleX, Info, TriangleAlert } from 'lucide-react'
import { Children, type ReactNode } from 'react'

export type Tone = Severity | 'good'

const ICONS = { error: CircleX, warning: TriangleAlert, info: Info, good: CircleCheck }

/** A message in which `backticks` mark code. Nothing else in it means anything. */
export function Message({ text }: { text: string }) {
  return unkeyed(text.split(/`([^`\n]+)`/), (part, at) => (at % 2 === 1 ? <code>{part}</code> : part))
}

export function ToneIcon({ tone }: { tone: Tone }) {
  const Icon = ICONS[tone]
  return <Icon className={`toned ${tone}`} role="img" aria-label={tone} />
}

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children}
    </div>
  )
}

/** For a list whose items have no identity but their place. */
export function unkeyed<T>(items: readonly T[], draw: (item: T, index: number) => ReactNode): ReactNode {
  return Children.toArray(items.map(draw))
}
