// The frames and the objects at one step, with an arrow for each reference. Loaded when its tab is first opened.
import './diagram.css'
import type { StepView } from '@shared/steps'
import { type Arrow, arrowsIn, pathOf } from '@shared/values/diagram/arrows'
import { CHAR_WIDTH, PADDING, type Slot, TITLE_HEIGHT } from '@shared/values/diagram/boxes'
import { type Layout, layOutScene, type PlacedBox } from '@shared/values/diagram/layout'
import { type KeyboardEvent, useLayoutEffect, useRef, useState } from 'react'
import { ask } from '../state/bridge'
import { activeTabId } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Menu } from '../ui/menu'
import { savePictureActions } from '../ui/save-picture'
import { Empty, unkeyed } from '../ui/text'

const COLOURS: Record<string, string> = {
  str: 'string',
  bytes: 'string',
  bool: 'keyword',
  NoneType: 'keyword',
  function: 'function',
}

export function Diagram({ view }: { view: StepView }) {
  const [opened, setOpened] = useState<string[]>([])
  const [pointedAt, setPointedAt] = useState<string | null>(null)
  const shown = useRef<Layout | undefined>(undefined)
  const svg = useRef<SVGSVGElement>(null)
  const { answer, error } = useAnswer(`${view.step} ${opened}`, async () => {
    const scene = await ask('scene', { ...activeTabId(), step: view.step, opened })
    const layout = scene && layOutScene(scene, shown.current)
    return layout && { layout, arrows: arrowsIn(layout), step: view.step }
  })
  useLayoutEffect(() => {
    shown.current = answer?.layout
  }, [answer])
  const running = answer?.layout.boxes.findLast(({ column }) => column === 0)?.node.id
  useLayoutEffect(() => {
    if (running) svg.current?.querySelector('.running > rect')?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
  }, [running])
  if (error) return <Empty title="The diagram cannot be drawn">{error}</Empty>
  if (!answer) return null

  const { layout, arrows, step } = answer
  const toggle = (id: string) => setOpened(opened.includes(id) ? opened.filter((each) => each !== id) : [...opened, id])
  const pointers = new Set(arrows.map(({ slot }) => slot))
  return (
    <div className="diagram">
      <Menu label="More for the diagram" groups={[savePictureActions('diagram', () => svg.current)]} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <figure aria-label={`Frames and objects at step ${step + 1}`} tabIndex={0}>
        {/* biome-ignore lint/a11y/noSvgWithoutTitle: the figure names it, and a title would be a tooltip over all of it */}
        <svg ref={svg} width={layout.width} height={layout.height} onPointerLeave={() => setPointedAt(null)}>
          {layout.boxes.map((box) => (
            <BoxView
              key={box.node.id}
              box={box}
              isRunning={box.node.id === running}
              pointers={pointers}
              onToggle={toggle}
              onPoint={setPointedAt}
            />
          ))}
          {arrows.map((arrow) => (
            <ArrowView
              key={`${arrow.from.node.id} ${arrow.slot.y}`}
              arrow={arrow}
              isMarked={pointedAt === arrow.to.node.id || pointedAt === arrow.from.node.id}
            />
          ))}
        </svg>
      </figure>
    </div>
  )
}

interface BoxProps {
  box: PlacedBox
  isRunning: boolean
  /** The slots at which an arrow starts. */
  pointers: Set<Slot>
  onToggle(id: string): void
  onPoint(id: string | null): void
}

function BoxView({
  box: { node, title, slots, x, y, width, height },
  isRunning,
  pointers,
  onToggle,
  onPoint,
}: BoxProps) {
  const isFrame = node.type === 'frame'
  return (
    // biome-ignore lint/a11y: SVG has no element with this role
    <g
      role="group"
      aria-label={isFrame ? node.text : title}
      className={`box ${isFrame ? 'frame-box' : 'object-box'} ${isRunning ? 'running' : ''}`}
      transform={`translate(${x},${y})`}
      onPointerEnter={() => onPoint(node.id)}
      onPointerLeave={() => onPoint(null)}
    >
      <rect width={width} height={height} rx={5} />
      <text className="box-title" x={PADDING} y={TITLE_HEIGHT / 2}>
        {title}
        {title.includes('…') && <title>{node.text}</title>}
      </text>
      {unkeyed(slots, (slot) => {
        // An object that there was no room for is drawn when it is clicked.
        const unfolds = slot.toggles ? node.id : slot.part?.shape && !pointers.has(slot) ? slot.part.id : undefined
        return (
          <SlotView
            slot={slot}
            isCell={Boolean(node.cellChars)}
            onClick={unfolds ? () => onToggle(unfolds) : undefined}
          />
        )
      })}
    </g>
  )
}

function SlotView({ slot, isCell, onClick }: { slot: Slot; isCell: boolean; onClick?(): void }) {
  const { x, y, width, height, part, label, text } = slot
  const colour =
    !part || onClick ? 'muted' : `syntax-${part.number === undefined ? (COLOURS[part.type] ?? 'plain') : 'number'}`
  const onKeyDown = ({ key }: KeyboardEvent) => (key === 'Enter' || key === ' ') && onClick?.()
  const isCut = part && (text.includes('…') || label.includes('…'))
  return (
    <g
      className={part?.isChanged ? 'slot changed' : 'slot'}
      {...(onClick && { role: 'button', tabIndex: 0, onClick, onKeyDown })}
    >
      {isCut && <title>{`${part.label}: ${part.text}`}</title>}
      <rect x={x + 0.5} y={y} width={width - 1} height={height - 0.5} />
      <path d={`M${x},${y}h${width}${isCell && x > 0 ? `M${x},${y}v${height}` : ''}`} />
      <text className={isCell ? 'index' : undefined} x={x + (isCell ? 3 : PADDING)} y={y + (isCell ? 7 : height / 2)}>
        {label}
      </text>
      <text
        className={colour}
        x={isCell ? x + (width - text.length * CHAR_WIDTH) / 2 : part && label ? width - PADDING : PADDING}
        y={y + (isCell ? 19 : height / 2)}
        textAnchor={!isCell && part && label ? 'end' : undefined}
      >
        {text}
      </text>
    </g>
  )
}

function ArrowView({ arrow: { from, slot, to, points }, isMarked }: { arrow: Arrow; isMarked: boolean }) {
  const [[startX, startY] = [0, 0], [endX, endY] = [0, 0]] = [points[0], points.at(-1)]
  const back = to.column > from.column ? -7 : 7
  return (
    // biome-ignore lint/a11y: SVG has no element with this role
    <g
      role="img"
      aria-label={`${slot.part?.label} of ${from.title} refers to ${to.title}`}
      className={`reference ${isMarked ? 'marked' : ''} ${slot.part?.isChanged ? 'changed' : ''}`}
    >
      <path className="shaft" d={pathOf(points)} />
      <circle cx={startX} cy={startY} r={3} />
      <path d={`M${endX},${endY}l${back},-3.5v7z`} />
    </g>
  )
}
