// Rows for a value's children, which are read from the worker a page at a time as they are opened.
import type { ValueNode, ValuePage, ValuePath } from '@shared/inspection'
import { type ReactNode, useEffect, useState } from 'react'
import { askQuietly } from '../state/bridge'
import { here } from '../state/store'
import { Link, Toggle } from './buttons'
import { unkeyed } from './text'

interface RowProps {
  node: ValueNode
  path: ValuePath
  /** Children are read again when this changes. */
  revision?: number
  note?: ReactNode
  last?: ReactNode
}

export function ValueRow({ node, path, revision, note, last }: RowProps) {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <tr>
        <td className="value-name" style={indentOf(path)}>
          {node.expandable ? (
            <Toggle isOpen={isOpen} onClick={() => setOpen(!isOpen)}>
              {node.label}
            </Toggle>
          ) : (
            <span className="leaf">{node.label}</span>
          )}
        </td>
        <td className="syntax-type">{node.type}</td>
        <td className="value-preview">
          {node.preview} {note}
        </td>
        <td>{last}</td>
      </tr>
      {isOpen && node.expandable && <ChildRows key={revision} path={path} />}
    </>
  )
}

export function ChildRows({ path, start = 0 }: { path: ValuePath; start?: number }) {
  const [page, setPage] = useState<ValuePage | null>()
  const [wantsMore, setWantsMore] = useState(false)
  const [request] = useState({ ...here(), ...path, start })
  useEffect(() => void askQuietly('children', request).then(setPage), [request])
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
  if (page.total === 0) return remark('No attributes')
  const next = start + page.items.length
  return (
    <>
      {unkeyed(page.items, (node, index) => (
        <ValueRow node={node} path={pathTo(index)} />
      ))}
      {next < page.total &&
        (wantsMore ? (
          <ChildRows path={path} start={next} />
        ) : (
          remark(
            <Link onClick={() => setWantsMore(true)}>Show more ({(page.total - next).toLocaleString('en')} left)</Link>,
          )
        ))}
    </>
  )
}

function indentOf({ steps }: ValuePath) {
  return { paddingLeft: 6 + Math.min(steps.length, 12) * 14 }
}
