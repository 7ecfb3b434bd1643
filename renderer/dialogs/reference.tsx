// "Can I use…?"
import type { ReferenceRow } from '@shared/reference'
import { Command } from 'cmdk'
import { useMemo, useState } from 'react'
import { flushSync } from 'react-dom'
import { Code } from '../editor/code'
import { promptText } from '../editor/documents'
import { setPromptText } from '../editor/prompt-editor'
import { ask } from '../state/bridge'
import { closeDialog, useStore } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Button } from '../ui/buttons'
import { Modal } from '../ui/modal'
import { Sheet } from '../ui/sheet'
import { Message } from '../ui/text'

const MAX_SHOWN = 80

function search(rows: ReferenceRow[], query: string): ReferenceRow[] {
  const wanted = query.toLowerCase().trim()
  const words = wanted.split(/\s+/)
  const rank = ({ id, title, section, example }: ReferenceRow) => {
    const name = title.toLowerCase()
    if (id === query || name === wanted) return 0
    if (name.startsWith(wanted) || name.endsWith(`.${wanted}`)) return 1
    if (words.every((word) => name.includes(word))) return 2
    return section === 'language' && example.toLowerCase().includes(wanted) ? 3 : -1
  }
  const ranked = rows.map((row) => ({ row, rank: rank(row) })).filter((each) => each.rank >= 0)
  // A finding may be about a member that CPython lacks too.
  if (ranked.length === 0 && wanted.includes('.')) return search(rows, query.slice(0, query.lastIndexOf('.')))
  return ranked.sort((a, b) => a.rank - b.rank).map(({ row }) => row)
}

export function ReferenceDialog({ topic = '' }: { topic?: string }) {
  const share = useStore((state) => state.referenceProgress)
  const { answer, error } = useAnswer('', () => ask('reference', {}))
  const [query, setQuery] = useState(topic)
  const [chosen, setChosen] = useState('')
  const found = useMemo(() => search(answer?.rows ?? [], query), [answer, query])
  const shown = found.slice(0, MAX_SHOWN)
  const valueOfRow = ({ section, id }: ReferenceRow) => `${section} ${id}`
  const row = shown.find((each) => valueOfRow(each) === chosen) ?? shown[0]
  return (
    <Modal title="Can I use…?" shape="wide">
      <div className="halves">
        <Command
          className="reference"
          label="Search the reference"
          shouldFilter={false}
          disablePointerSelection
          value={row && valueOfRow(row)}
          onValueChange={setChosen}
        >
          <Command.Input placeholder="yield, str.split, heapq…" value={query} onValueChange={setQuery} />
          <div className="reference-row muted" aria-hidden>
            <span />
            <span>Checker</span>
            <span>Runs</span>
            <span>As CPython</span>
          </div>
          {!answer && !error && <progress aria-label="Measuring the worker" value={share} />}
          <Command.List>
            {shown.map((each) => (
              <Command.Item
                className="reference-row"
                key={valueOfRow(each)}
                value={valueOfRow(each)}
                onSelect={setChosen}
              >
                <span>{each.title}</span>
                <Mark label="Checker accepts" is={each.isAccepted} />
                <Mark label="Runs" is={each.runs} />
                <Mark label="As in CPython" is={each.agrees} />
              </Command.Item>
            ))}
          </Command.List>
        </Command>
        <Sheet label="Details" error={error} waiting={answer ? 'Nothing matches.' : 'Measuring the worker…'}>
          {row && <Details row={row} />}
        </Sheet>
      </div>
      <p className="muted">
        {answer &&
          `${found.length > MAX_SHOWN ? `The first ${MAX_SHOWN} of ` : ''}${found.length.toLocaleString('en')} found. Measured on Monty ${answer.montyVersion} and CPython ${answer.cpythonVersion}, one example a row.`}
      </p>
    </Modal>
  )
}

function Mark({ label, is }: { label: string; is: boolean | null }) {
  const [tone, text] = is === null ? ['muted', '–'] : is ? ['good toned', 'yes'] : ['error toned', 'no']
  return (
    <span className={tone}>
      <span className="visually-hidden">{label}: </span>
      {text}
    </span>
  )
}

function Details({ row: { title, example, monty, cpython, runs, substitute } }: { row: ReferenceRow }) {
  const open = () => {
    flushSync(closeDialog)
    setPromptText([promptText().trimEnd(), example].filter(Boolean).join('\n\n'))
  }
  return (
    <div className="stack details">
      <h3>{title}</h3>
      <Code source={example} />
      {(cpython !== null || !runs) && (
        <dl>
          <dt className="muted">Monty</dt>
          <dd>
            <Code source={monty} tone={runs ? undefined : 'error'} />
          </dd>
          {cpython !== null && <dt className="muted">CPython</dt>}
          {cpython !== null && (
            <dd>
              <Code source={cpython} />
            </dd>
          )}
        </dl>
      )}
      {substitute && (
        <p className="callout info">
          <Message text={substitute} />
        </p>
      )}
      <div>
        <Button onClick={open}>Open in the prompt</Button>
      </div>
    </div>
  )
}
