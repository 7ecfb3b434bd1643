// A snippet's value: laid out over lines or as a table, and opened part by part.
import { clip } from '@shared/text'
import type { ValueNode } from '@shared/values/graph'
import { parseRepr, UNKNOWN_TYPE } from '@shared/values/parse-repr'
import { tableOf } from '@shared/values/table'
import { layOut } from '@shared/values/text'
import { useMemo, useState } from 'react'
import { Code } from '../editor/code'
import { useAnswer } from '../state/use-answer'
import { useIsFound } from '../state/use-is-found'
import { CopyButton, Link, Toggle } from '../ui/buttons'
import { DataTable } from './data-table'
import { fetchTable, mayBeTable } from './fetch-table'
import { ChildRows } from './value-tree'

const LINE_CHARS = 80
const PAGE_ROWS = 10

interface ValueProps {
  text: string
  /** The cell in whose sandbox the value can still be opened. */
  liveCellId: string | null
}

export function Value({ text, liveCellId }: ValueProps) {
  const [isOpen, setOpen] = useState(false)
  const [wantsText, setWantsText] = useState(false)
  const isFound = useIsFound(text)
  const lifted = useMemo(() => parseRepr(text), [text])
  const table = useTable(lifted, liveCellId)
  const showsTable = table !== null && !wantsText
  const source = useMemo(
    () => (showsTable && !isFound ? clip(text, LINE_CHARS) : layOut(lifted, LINE_CHARS)),
    [text, lifted, showsTable, isFound],
  )
  return (
    <>
      <div className="value copyable">
        {liveCellId ? (
          <Toggle isOpen={isOpen} aria-label="Open the value" onClick={() => setOpen(!isOpen)} />
        ) : (
          <span className="arrow" aria-hidden />
        )}
        <Code source={source} foldAfter={20} />
        <CopyButton label="Copy the value" text={text} />
      </div>
      {isOpen && liveCellId && (
        <table className="table values" aria-label="Parts of the value">
          <tbody>
            <ChildRows path={{ root: { cellId: liveCellId }, steps: [] }} />
          </tbody>
        </table>
      )}
      {showsTable && !isOpen && (
        <DataTable table={table} pageRows={PAGE_ROWS}>
          <Link onClick={() => setWantsText(true)}>Show as text</Link>
        </DataTable>
      )}
      {table && wantsText && <Link onClick={() => setWantsText(false)}>Show as a table</Link>}
    </>
  )
}

/** From the text if that says all, and otherwise from the sandbox. A single record needs no table. */
function useTable(lifted: ValueNode, liveCellId: string | null) {
  const own = useMemo(() => tableOf(lifted), [lifted])
  // In a tuple, a repr such as `1, 2` reads as two items.
  const isTuples = lifted.parts?.[0]?.type === 'tuple'
  const isInDoubt = own
    ? isTuples || own.rows.flat().some((cell) => cell?.type === UNKNOWN_TYPE)
    : mayBeTable(lifted.text)
  const { answer } = useAnswer(isInDoubt && liveCellId ? lifted.text : null, () =>
    fetchTable({ cellId: liveCellId ?? '' }),
  )
  const table = (isInDoubt && answer) || own
  return table && table.rows.length > 1 ? table : null
}
