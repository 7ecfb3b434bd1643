// Rows for a value's children, which are read from the worker a page at a time as they are opened.
import type { ValueRow as Row, ValuePath } from '@shared/inspection'
import { counted, formatCount } from '@shared/text'
import { canOpen } from '@shared/values/graph'
import { type ReactNode, useState } from 'react'
import { askQuietly } from '../state/bridge'
import { activeTabId } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Link, Toggle } from '../ui/buttons'
import { unkeyed } from '../ui/text'

import './values.css'

interface RowProps {
  node: Row
  path: ValuePath
  /** Children are read again when this changes. */
  revision?: number
  note?: ReactNode
  last?: ReactNode
  /** Stands at the end of this row and of every row inside it. */
  action?(label: string, path: ValuePath): ReactNode
}

export function ValueRow({ node, path, revision, note, last, action }: RowProps) {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <tr className={node.isChanged ? 'changed' : undefined}>
        <td className="value-name" style={indentOf(path)}>
          {canOpen(node) ? (
            <Toggle isOpen={isOpen} onClick={() => setOpen(!isOpen)}>
              {node.label}
            </Toggle>
          ) : (
            <span className="leaf">{node.label}</span>
          )}
        </td>
        <td className="syntax-type value-type" title={node.type}>
          {node.type}
          {node.size !== undefined && node.text.includes('…') && ` of ${formatCount(node.size)}`}
        </td>
        <td className="value-preview">
          <span className="clamped" title={node.text}>
            {node.text}
          </span>{' '}
          {note}
          {node.isChanged && <span className="visually-hidden">changed</span>}
          {node.sameAs && <span className="badge">same object as {node.sameAs}</span>}
        </td>
        <td>{last ?? action?.(node.label, path)}</td>
      </tr>
      {isOpen && canOpen(node) && <ChildRows path={path} revision={revision} action={action} />}
    </>
  )
}

export function ChildRows({
  path,
  revision,
  action,
  start = 0,
}: Pick<RowProps, 'path' | 'revision' | 'action'> & { start?: number }) {
  const [wantsMore, setWantsMore] = useState(false)
  const { answer } = useAnswer(JSON.stringify([path, revision]), async () => ({
    page: await askQuietly('children', { ...activeTabId(), ...path, start }),
  }))
  const page = answer?.page
  const pathTo = (index: number) => ({ ...path, steps: [...path.steps, start + index] })
  const remark = (content: ReactNode) => (
    <tr>
      <td colSpan={4} className="muted" style={indentOf(pathTo(0))}>
        <span className="leaf">{content}</span>
      </td>
    </tr>
  )
  if (page === undefined) return null
  if (page === null) return remark('This value can no longer be opened.')
  if (page.total === 0) return remark('Nothing inside')
  const next = start + page.items.length
  return (
    <>
      {unkeyed(page.items, (node, index) => (
        <>
          <ValueRow node={node} path={pathTo(index)} revision={revision} action={action} />
          {node.omittedAfter && remark(`… ${counted(node.omittedAfter, 'item')} that the debugger did not record`)}
        </>
      ))}
      {next < page.total &&
        (wantsMore ? (
          <ChildRows path={path} revision={revision} action={action} start={next} />
        ) : (
          remark(<Link onClick={() => setWantsMore(true)}>Show more ({formatCount(page.total - next)} left)</Link>)
        ))}
    </>
  )
}

function indentOf({ steps }: ValuePath) {
  return { paddingLeft: 6 + Math.min(steps.length, 12) * 14 }
}
