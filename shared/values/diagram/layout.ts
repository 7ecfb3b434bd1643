// Places a scene's boxes: frames in the first column, objects in those to its right. An object keeps the place that it
// has, so a step moves nothing that it did not change. A library that lays out a whole graph afresh could not promise that.
import { type Box, boxOf, TITLE_HEIGHT, widthFor } from './boxes'
import type { Scene, SceneNode } from './scene'

export interface PlacedBox extends Box {
  column: number
  x: number
  y: number
}

export interface Layout {
  boxes: PlacedBox[]
  /** Where each object is, or last was. */
  places: Map<string, Place>
  /** The left and the right edge of each column. */
  columns: [left: number, right: number][]
  width: number
  height: number
}

interface Place {
  column: number
  y: number
}

const MARGIN = 12
export const COLUMN_GAP = 46
const FRAME_GAP = 10
/** Arrows pass between two boxes. */
export const BOX_GAP = 16
const MAX_REMEMBERED = 5_000

/** @param before that of the step which was shown last */
export function layOutScene(scene: Scene, before?: Layout): Layout {
  const [frameWidth, objectWidth] = [widthFor(scene.frameChars, 18, 26), widthFor(scene.objectChars, 9, 34)]
  const leftOf = (column: number) =>
    MARGIN + (column === 0 ? 0 : frameWidth - objectWidth + column * (objectWidth + COLUMN_GAP))
  const nodes = new Map(scene.objects.map((node) => [node.id, node]))
  const isDrawn = (id = '') => nodes.has(id)
  const placed = new Map<string, PlacedBox>()
  const put = (box: Box, { column, y }: Place) => {
    const done = { ...box, column, x: leftOf(column), y }
    placed.set(box.node.id, done)
    return done
  }
  const boxes = new Map(scene.objects.map((node) => [node.id, boxOf(node, objectWidth, isDrawn)]))

  let frameTop = MARGIN
  for (const frame of scene.frames) {
    const box = boxOf(frame, frameWidth, isDrawn)
    put(box, { column: 0, y: frameTop })
    frameTop += box.reserved + FRAME_GAP
  }

  // Those that are in sight have the first claim to their places, and then those that come back.
  const wasShown = new Set(before?.boxes.map(({ node }) => node.id))
  for (const [id, box] of [...boxes].sort(([a], [b]) => Number(wasShown.has(b)) - Number(wasShown.has(a)))) {
    const place = before?.places.get(id)
    const y = place && firstFreeY(placed, place, box.reserved)
    if (place && y !== undefined && (y === place.y || wasShown.has(id))) put(box, { ...place, y })
  }

  // Each new object goes beside its holder. They are taken from the top down, so that their arrows do not cross.
  const holders = [...placed.values()].sort((a, b) => a.y - b.y)
  for (const holder of holders) {
    const isAtHome = ({ home }: SceneNode) => (home === undefined ? holder.column === 0 : home === holder.node.id)
    const held = holder.slots.flatMap(({ part }) => nodes.get(part?.id ?? '') ?? [])
    for (const node of [...held, ...scene.objects.filter(({ home }) => home === holder.node.id)].filter(isAtHome)) {
      const box = boxes.get(node.id)
      if (!box || placed.has(node.id)) continue
      const wanted = { column: holder.column + 1, y: holder.column === 0 ? MARGIN + TITLE_HEIGHT : holder.y }
      holders.push(put(box, { ...wanted, y: firstFreeY(placed, wanted, box.reserved) }))
    }
  }

  const all = [...placed.values()]
  const remembered = before && before.places.size < MAX_REMEMBERED ? before.places : []
  const columnCount = Math.max(...all.map(({ column }) => column)) + 1
  return {
    boxes: [...scene.frames, ...scene.objects].flatMap(({ id }) => placed.get(id) ?? []),
    places: new Map([...remembered, ...all.map(({ node, column, y }) => [node.id, { column, y }] as const)]),
    columns: Array.from({ length: columnCount }, (_, at) => [
      leftOf(at),
      leftOf(at) + (at === 0 ? frameWidth : objectWidth),
    ]),
    width: leftOf(columnCount),
    height: Math.max(...all.map(({ y, reserved }) => y + reserved)) + BOX_GAP + MARGIN,
  }
}

/** At the wanted place, or else as little below it as there is room. */
function firstFreeY(placed: Map<string, PlacedBox>, { column, y: wanted }: Place, height: number): number {
  let y = wanted
  for (const other of [...placed.values()].filter((box) => box.column === column).sort((a, b) => a.y - b.y))
    if (y < other.y + other.reserved + BOX_GAP && other.y < y + height + BOX_GAP) y = other.y + other.reserved + BOX_GAP
  return y
}
