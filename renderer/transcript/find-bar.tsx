// Finds text in every cell, drawn or not, and highlights it in those that are.
import { streamText } from '@shared/results'
import type { CellView } from '@shared/transcript'
import { ChevronDown, ChevronUp, X } from 'lucide-react'
import { type KeyboardEvent, type RefObject, useEffect, useMemo, useRef, useState } from 'react'
import { focusPrompt } from '../editor/prompt-editor'
import { revealCell } from '../state/changes'
import { setFind, useStore, useTab } from '../state/store'
import { IconButton } from '../ui/buttons'
import { foundRanges, patternOf } from './found-ranges'

export function FindBar({ scroller }: { scroller: RefObject<HTMLElement | null> }) {
  const cells = useTab(({ view }) => view.cells)
  const query = useStore(({ find }) => find?.query ?? '')
  const [at, setAt] = useState(0)
  const input = useRef<HTMLInputElement>(null)
  const matches = useMemo(() => matching(cells, query), [cells, query])

  useEffect(() => input.current?.select(), [])
  useEffect(() => highlight(scroller.current, query), [scroller, query])

  const show = (found: CellView[], index: number) => {
    const wrapped = (index + found.length) % Math.max(found.length, 1)
    setAt(wrapped)
    if (found[wrapped]) revealCell(found[wrapped].id, 'match')
  }
  const close = () => {
    setFind(null)
    focusPrompt()
  }
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Enter') show(matches, at + (event.shiftKey ? -1 : 1))
    else if (event.key === 'Escape') close()
    else return
    event.preventDefault()
  }
  return (
    <search className="strip find-bar">
      <input
        className="grow"
        ref={input}
        aria-label="Find in the transcript"
        placeholder="Find in the transcript"
        value={query}
        onKeyDown={onKeyDown}
        onChange={({ target }) => {
          setFind({ query: target.value })
          show(matching(cells, target.value), 0)
        }}
      />
      <output className="muted">
        {query && (matches.length > 0 ? `CellView ${at + 1} of ${matches.length}` : 'No match')}
      </output>
      <IconButton icon={ChevronUp} label="Previous match" onClick={() => show(matches, at - 1)} />
      <IconButton icon={ChevronDown} label="Next match" onClick={() => show(matches, at + 1)} />
      <IconButton icon={X} label="Close find" onClick={close} />
    </search>
  )
}

function matching(cells: readonly CellView[], query: string): CellView[] {
  const pattern = patternOf(query, 'i')
  const textsOf = ({ title, source, recorded }: CellView) => [
    title,
    source,
    streamText(recorded?.output ?? []),
    recorded?.value,
    recorded?.error,
  ]
  return query ? cells.filter((cell) => textsOf(cell).some((text) => text && pattern.test(text))) : []
}

/** Keeps the highlights current as cells scroll in. @returns how to stop */
function highlight(root: HTMLElement | null, query: string): (() => void) | undefined {
  if (!root || !query) return undefined
  const paint = () => CSS.highlights.set('found', new Highlight(...foundRanges(root, query)))
  const observer = new MutationObserver(paint)
  observer.observe(root, { childList: true, subtree: true })
  paint()
  return () => {
    observer.disconnect()
    CSS.highlights.delete('found')
  }
}
