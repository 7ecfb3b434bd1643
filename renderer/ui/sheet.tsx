import type { ReactNode } from 'react'
import { Message } from './text'

/** A box that scrolls. Until its content has come it shows `waiting`, or why it will not come. */
export function Sheet({
  label,
  error,
  waiting = 'Working…',
  children,
}: {
  label: string
  error?: string | null
  waiting?: string
  children: ReactNode
}) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section className="sheet" aria-label={label} tabIndex={0}>
      {error ? (
        <p role="alert" className="error toned">
          <Message text={error} />
        </p>
      ) : (
        children || <p className="muted">{waiting}</p>
      )}
    </section>
  )
}
