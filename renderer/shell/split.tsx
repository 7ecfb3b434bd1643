import { type ReactNode, useEffect, useId, useState } from 'react'
import { Group, Panel, Separator, useGroupRef } from 'react-resizable-panels'

interface SplitProps {
  orientation: 'horizontal' | 'vertical'
  label: string
  /** The first child's share. */
  percent: number
  /** It stays mounted, and keeps its state. */
  hidesSecond?: boolean
  onResize(percent: number): void
  children: [ReactNode, ReactNode]
}

export function Split({ orientation, label, percent, hidesSecond, onResize, children }: SplitProps) {
  const [first, second] = [useId(), useId()]
  const group = useGroupRef()
  const [defaultLayout] = useState({ [first]: percent, [second]: 100 - percent })
  useEffect(() => {
    const shown = group.current?.getLayout()[first]
    if (shown !== undefined && differs(shown, percent))
      group.current?.setLayout({ [first]: percent, [second]: 100 - percent })
  }, [group, first, second, percent])
  return (
    <Group
      orientation={orientation}
      className={hidesSecond ? 'only-first' : undefined}
      disabled={hidesSecond}
      groupRef={group}
      defaultLayout={defaultLayout}
      onLayoutChanged={({ [first]: size = percent }) => differs(size, percent) && onResize(size)}
    >
      <Panel id={first} minSize="15%">
        {children[0]}
      </Panel>
      <Separator className={`separator ${orientation}`} aria-label={label} />
      <Panel id={second} minSize="15%">
        {children[1]}
      </Panel>
    </Group>
  )
}

function differs(a: number, b: number): boolean {
  return Math.abs(a - b) > 0.1
}
