// Lists of runs, each of which opens at its snippet.

import type { FailurePlace } from '@shared/report'
import { formatCount } from '@shared/text'
import type { FolderView } from '@shared/workspace'
import { type ReactNode, useState } from 'react'
import { askQuietly, send } from '../state/bridge'
import { revealCell } from '../state/changes'
import { activeTab, folderInFront, until, useStore } from '../state/store'
import { Link } from '../ui/buttons'
import { unkeyed } from '../ui/text'

const PAGE = 50

export function relativeTo({ path }: FolderView, text: string): string {
  return text.startsWith(path) ? text.slice(path.length + 1) : text
}

export async function openRun({ id: tabId, lesson }: FolderView, { file, snippet, line }: FailurePlace): Promise<void> {
  const { cellId } = (await send('openRun', { tabId, file, snippet })) ?? {}
  if (!cellId) return
  // An answer can overtake the event that brings the tab to the front.
  await until(() => !folderInFront() && activeTab().view.cells.some(({ id }) => id === cellId))
  revealCell(cellId, line ?? 'cell')
  const replayed = line === null && !lesson && (await askQuietly('failingLine', { tabId, file, snippet }))
  if (replayed && useStore.getState().reveal?.cellId === cellId) revealCell(cellId, replayed)
}

export function RunList<T>({ label, runs, draw }: { label: string; runs: T[]; draw(run: T): ReactNode }) {
  const [count, setCount] = useState(PAGE)
  return (
    <ul className="plain-list run-list" aria-label={label}>
      {unkeyed(runs.slice(0, count), (run) => (
        <li>{draw(run)}</li>
      ))}
      {runs.length > count && (
        <li>
          <Link onClick={() => setCount(count * 4)}>{`Show more of the ${formatCount(runs.length)}`}</Link>
        </li>
      )}
    </ul>
  )
}
