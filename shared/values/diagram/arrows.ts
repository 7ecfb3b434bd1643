// Routes a diagram's arrows. They bend in the gaps between columns and cross a column between its boxes, never through one.
import { PADDING, type Slot, TITLE_HEIGHT } from './boxes'
import { BOX_GAP, COLUMN_GAP, type Layout, type PlacedBox } from './layout'

export type Point = [x: number, y: number]

export interface Arrow {
  from: PlacedBox
  slot: Slot
  to: PlacedBox
  /** It is level at each of these. It starts inside its row, and ends at the edge of its target's title. */
  points: Point[]
}

export function arrowsIn(layout: Layout): Arrow[] {
  const byId = new Map(layout.boxes.map((box) => [box.node.id, box]))
  return layout.boxes.flatMap((from) =>
    from.slots.flatMap((slot) => {
      const to = byId.get(slot.part?.id ?? '')
      return to ? { from, slot, to, points: route(layout, from, slot, to) } : []
    }),
  )
}

function route({ boxes, columns }: Layout, from: PlacedBox, slot: Slot, to: PlacedBox): Point[] {
  const [startY, endY] = [from.y + slot.y + slot.height / 2, to.y + TITLE_HEIGHT / 2]
  const edgesOf = (column: number) => columns[column] ?? [0, 0]
  const points: Point[] = [
    [from.x + from.width - PADDING - 3, startY],
    [edgesOf(from.column)[1], startY],
  ]
  const cross = (column: number, direction: 1 | -1) => {
    const y = clearY(boxes, column, to.column > from.column ? startY : endY, points.at(-1)?.[1] ?? startY)
    const [left, right] = edgesOf(column)
    points.push([direction > 0 ? left : right, y], [direction > 0 ? right : left, y])
  }
  if (to.column > from.column) {
    for (let column = from.column + 1; column < to.column; column++) cross(column, 1)
    return [...points, [to.x, endY]]
  }
  // It turns round in the gap, and comes to its target from the right.
  for (let column = from.column; column > to.column; column--) cross(column, -1)
  return [...points, [edgesOf(to.column)[1], endY], [to.x + to.width, endY]]
}

/** The height, nearest to the two that are given, at which a line passes all of a column's boxes. */
function clearY(boxes: PlacedBox[], column: number, wanted: number, last: number): number {
  const own = boxes.filter((box) => box.column === column)
  const room = BOX_GAP / 2
  const isClear = (y: number) =>
    y > 0 && own.every((box) => y <= box.y - room + 1 || y >= box.y + box.height + room - 1)
  const cost = (y: number) => Math.abs(y - wanted) + Math.abs(y - last)
  const heights = [last, wanted, ...own.flatMap(({ y, height }) => [y - room, y + height + room])]
  return heights.filter(isClear).reduce((best, y) => (cost(y) < cost(best) ? y : best), Infinity)
}

/** As an SVG path. */
export function pathOf(points: Point[]): string {
  const segments = points.map(([x, y], at) => {
    const [lastX, lastY] = points[at - 1] ?? []
    if (lastX === undefined || lastY === undefined) return `M${x},${y}`
    if (lastY === y) return `H${x}`
    // A longer turn swings wider, so that it does not lie on a shorter one.
    const turn = x + Math.min(14 + Math.abs(y - lastY) / 6, COLUMN_GAP + 6)
    const [first, second] = x === lastX ? [turn, turn] : [(x + lastX) / 2, (x + lastX) / 2]
    return `C${first},${lastY} ${second},${y} ${x},${y}`
  })
  return segments.join('')
}
