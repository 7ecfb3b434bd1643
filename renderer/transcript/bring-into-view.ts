import { type Reveal, useStore } from '../state/store'
import { foundRanges } from './found-ranges'

const MARGIN = 12

/** Scrolls to a part of a cell that is drawn, unless it is in view. */
export function bringIntoView(scroller: Element, cell: Element, part: Reveal['part']): void {
  const view = scroller.getBoundingClientRect()
  const { top, bottom, height } = boxOf(cell, part)
  if (top >= view.top && bottom <= view.bottom) return
  const isLine = part !== 'cell' && part !== 'result'
  if (isLine) scroller.scrollBy(0, top - view.top - view.height / 3)
  else if (top < view.top || height > view.height - MARGIN) scroller.scrollBy(0, top - view.top)
  else scroller.scrollBy(0, bottom - view.bottom + MARGIN)
}

function boxOf(cell: Element, part: Reveal['part']): DOMRect {
  const whole = cell.getBoundingClientRect()
  if (part === 'cell') return whole
  if (part === 'result') return cell.querySelector('.outcome:not(:empty)')?.getBoundingClientRect() ?? whole
  if (part !== 'match') return cell.querySelector('.marked-line')?.getBoundingClientRect() ?? whole
  const query = useStore.getState().find?.query
  const [found] = query ? foundRanges(cell, query) : []
  if (!found) return whole
  const range = new Range()
  range.setStart(found.startContainer, found.startOffset)
  range.setEnd(found.endContainer, found.endOffset)
  return range.getBoundingClientRect()
}
