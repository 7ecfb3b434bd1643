// One frame or object as a box: its size, and where each of its parts stands in it. All text is monospaced.
import type { ValueRow } from '../../inspection'
import { clip, formatCount } from '../../text'
import type { SceneNode } from './scene'

export const CHAR_WIDTH = 7
export const TITLE_HEIGHT = 20
const ROW_HEIGHT = 20
const CELL_HEIGHT = 30
export const PADDING = 7

/** A place in a box, from its top left corner. */
export interface Slot {
  x: number
  y: number
  width: number
  height: number
  /** Absent where the slot stands for parts that are left out, or folds the box. */
  part?: ValueRow
  label: string
  text: string
  /** A click on it folds or unfolds the box. */
  toggles?: boolean
}

export interface Box {
  node: SceneNode
  title: string
  slots: Slot[]
  width: number
  height: number
  /** The height that it will have at its fullest. Nothing else is placed there. */
  reserved: number
}

export function widthFor(chars: number, minChars: number, maxChars: number): number {
  return Math.ceil(Math.min(Math.max(chars, minChars), maxChars) * CHAR_WIDTH) + 2 * PADDING
}

/** @param isDrawn whether an object has a box, so that a part which is that object is an arrow */
export function boxOf(node: SceneNode, width: number, isDrawn: (id: string | undefined) => boolean): Box {
  const chars = Math.floor((width - 2 * PADDING) / CHAR_WIDTH)
  const contents = contentsOf(node)
  const cellWidth = node.cellChars ? cellWidthOf(node) : width
  const perLine = Math.max(Math.floor(width / cellWidth), 1)
  const lineHeight = node.cellChars ? CELL_HEIGHT : ROW_HEIGHT
  const slots = contents.map(({ part, label, text, toggles }, at): Slot => {
    const place = {
      x: (at % perLine) * cellWidth,
      y: TITLE_HEIGHT + Math.floor(at / perLine) * lineHeight,
      width: cellWidth,
      height: lineHeight,
    }
    if (node.cellChars) return { ...place, part, toggles, label: part ? label : '', text: part ? text : label }
    // A long value takes room from its name only down to half of the row.
    const value = isDrawn(part?.id) ? '' : text
    const name = part ? clip(label, Math.max(chars - Math.max(value.length, 2) - 1, Math.floor(chars / 2))) : ''
    return { ...place, part, toggles, label: name, text: clip(value, chars - (name ? name.length + 1 : 0)) }
  })
  const heightFor = (count: number) => TITLE_HEIGHT + Math.ceil(count / perLine) * lineHeight
  const height = heightFor(slots.length)
  const used = node.cellChars ? Math.min(node.room, perLine) * cellWidth : width
  const title = clip(titleOf(node), chars)
  return {
    node,
    title,
    slots,
    width: Math.min(Math.max(used, title.length * CHAR_WIDTH + 2 * PADDING, 4 * CHAR_WIDTH), width),
    height,
    reserved: Math.max(heightFor(node.room), height),
  }
}

function cellWidthOf({ cellChars = 1, room, size = 0 }: SceneNode): number {
  const indexChars = String(Math.max(room, size) - 1).length
  return Math.max(cellChars * CHAR_WIDTH + 11, indexChars * 5.5 + 6, 22)
}

/** In a cell, what stands for no part shows its `label`, which is short. In a row it shows its `text`. */
function contentsOf({
  parts,
  omitted,
  isOpened,
  type,
}: SceneNode): Pick<Slot, 'part' | 'label' | 'text' | 'toggles'>[] {
  const gap = (count: number) => ({
    label: '…',
    text: `… ${formatCount(count)} ${isOpened ? 'not recorded' : 'more'}`,
    toggles: !isOpened,
  })
  return [
    ...parts.flatMap((part) => [
      // A set's items have no indexes.
      { part, label: type.endsWith('set') ? '' : part.label, text: shortText(part) },
      ...(part.omittedAfter ? [gap(part.omittedAfter)] : []),
    ]),
    ...(omitted > 0 ? [{ ...gap(omitted), text: `… ${formatCount(omitted)} more` }] : []),
    ...(isOpened ? [{ label: '‹', text: 'fold', toggles: true }] : []),
  ]
}

function shortText({ type, text, id, shape }: ValueRow): string {
  if (type === 'function') return functionName(text)
  // An object is never drawn twice, so one that has no box is only named.
  return id !== undefined && shape ? `${type} …` : text
}

function titleOf({ type, text, size = 0, parts }: SceneNode): string {
  if (type === 'frame') return text
  if (type === 'function') return functionName(text)
  return size > parts.length ? `${type} of ${formatCount(size)}` : type
}

function functionName(repr: string): string {
  return repr.replace(/^<(function .*) at 0x\w+>$/, '$1')
}
