// The session's cells. Only those near the view are drawn.
import './transcript.css'
import { isAnswerKey } from '@shared/exercises'
import { type CellView, snippetNumbers } from '@shared/transcript'
import { useVirtualizer } from '@tanstack/react-virtual'
import { useCallback, useEffect, useLayoutEffect, useRef } from 'react'
import { activeTab, type Reveal, useStore, useTab } from '../state/store'
import { onFirstUse } from '../ui/on-first-use'
import { bringIntoView } from './bring-into-view'
import { TranscriptCell } from './cell'
import { FindBar } from './find-bar'
import { FirstSteps } from './first-steps'

const LessonEnd = onFirstUse(async () => (await import('../learn/lesson-end')).LessonEnd)

const ESTIMATED_HEIGHT = 76
const NEAR_END = 30

export function Transcript() {
  const cells = useTab(({ view }) => view.cells)
  const editing = useTab((tab) => tab.editing)
  const reveal = useStore((state) => state.reveal)
  const isFinding = useStore(({ find }) => find !== null)
  const scroller = useRef<HTMLDivElement>(null)
  const content = useRef<HTMLDivElement>(null)
  /** A file that has just been opened is read from its start. Otherwise the view follows the newest cell. */
  const followsEnd = useRef(cells[0]?.kind !== 'note' || cells.some(({ phase }) => phase !== 'recorded'))
  /** Kept in view while cells are measured and results arrive, until the user takes over. */
  const pinned = useRef<Reveal | null>(null)
  const lastTop = useRef(0)
  const list = useVirtualizer({
    count: cells.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ESTIMATED_HEIGHT,
    getItemKey: useCallback((index: number) => cells[index]?.id ?? index, [cells]),
    initialOffset: followsEnd.current ? Math.max(cells.length - 20, 0) * ESTIMATED_HEIGHT : 0,
    overscan: 5,
    useFlushSync: false,
  })

  const keepInView = useCallback(() => {
    const [element, place] = [scroller.current, pinned.current]
    if (followsEnd.current) element?.scrollTo(0, element.scrollHeight)
    const index = place ? activeTab().view.cells.findIndex(({ id }) => id === place.cellId) : -1
    if (!element || !place || index < 0) return
    const drawn = element.querySelector(`[data-index="${index}"]`)
    if (drawn) return bringIntoView(element, drawn, place.part)
    element.scrollTo(0, list.getOffsetForIndex(index, 'start')?.[0] ?? 0)
    requestAnimationFrame(keepInView)
  }, [list])

  useLayoutEffect(() => {
    const observer = new ResizeObserver(keepInView)
    for (const element of [content.current, scroller.current]) if (element) observer.observe(element)
    return () => observer.disconnect()
  }, [keepInView])

  useEffect(() => {
    const isStillAtEnd = reveal?.cellId === 'end' && followsEnd.current
    pinned.current = reveal?.cellId === 'end' ? null : reveal
    if (!reveal || isStillAtEnd) return
    followsEnd.current = !pinned.current
    keepInView()
  }, [reveal, keepInView])

  const unpin = () => {
    pinned.current = null
  }
  const noteClick = (target: EventTarget) => {
    // What a click opens is read from its start.
    if (target instanceof Element && target.closest('.disclosure, .link')) followsEnd.current = false
  }
  const noteScroll = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement) => {
    if (pinned.current) return
    // Content that grows also moves the end away, so only a move upwards stops the following.
    if (scrollHeight - scrollTop - clientHeight < NEAR_END) followsEnd.current = true
    else if (scrollTop < lastTop.current) followsEnd.current = false
    lastTop.current = scrollTop
  }

  const numbers = snippetNumbers(cells)
  const items = list.getVirtualItems()
  return (
    <>
      {isFinding && <FindBar scroller={scroller} />}
      <div
        className="transcript"
        role="log"
        aria-label="Transcript"
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        ref={scroller}
        onWheel={unpin}
        onPointerDown={unpin}
        onKeyDown={unpin}
        onClickCapture={({ target }) => noteClick(target)}
        onScroll={({ currentTarget }) => noteScroll(currentTarget)}
      >
        {cells.length === 0 && <FirstSteps />}
        <div ref={content} style={{ height: list.getTotalSize(), paddingTop: items[0]?.start }}>
          {items.map(({ index, key }) => {
            const cell = cells[index] as CellView
            const mark = reveal?.cellId === cell.id ? reveal : null
            return (
              <div key={key} data-index={index} ref={list.measureElement}>
                <TranscriptCell
                  cell={cell}
                  number={numbers.get(cell.id)}
                  isMarked={mark !== null || editing === cell.id}
                  markedLine={typeof mark?.part === 'number' ? mark.part : null}
                />
              </div>
            )
          })}
        </div>
        {cells.some(isAnswerKey) && <LessonEnd />}
      </div>
    </>
  )
}
