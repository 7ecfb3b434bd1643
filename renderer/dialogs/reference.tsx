// "Can I use…?"

import { isGap, type ReferenceRow, type Section } from '@shared/reference'
import { plottingAdviceFor, searchReference } from '@shared/reference-search'
import { formatCount } from '@shared/text'
import { Command } from 'cmdk'
import { useMemo, useState } from 'react'
import { flushSync } from 'react-dom'
import { Code } from '../editor/code'
import { promptText } from '../editor/documents'
import { setPromptText } from '../editor/prompt-editor'
import { ask } from '../state/bridge'
import { closeDialog, openDialog, useStore } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Button, Link } from '../ui/buttons'
import { Modal } from '../ui/modal'
import { Sheet } from '../ui/sheet'
import { Message } from '../ui/text'

const MAX_SHOWN = 300
/** A row that the arrow keys only pass over is not rewritten. */
const BROWSING_PAUSE_MS = 100
const GROUPS: [label: string, sections: Section[]][] = [
  ['The language', ['language']],
  ['Builtins and modules', ['builtins', 'modules']],
  ["A type's methods", ['methods']],
  ["A module's members", ['members']],
]

export function ReferenceDialog({ topic = '' }: { topic?: string }) {
  const share = useStore((state) => state.referenceProgress)
  const { answer, error } = useAnswer('', () => ask('reference', {}))
  const [query, setQuery] = useState(topic)
  const [chosen, setChosen] = useState('')
  const [browsed, setBrowsed] = useState('')
  const [showsOnlyGaps, setShowsOnlyGaps] = useState(false)
  const rows = answer?.rows
  const matching = useMemo(() => searchReference(rows ?? [], query), [rows, query])
  const found = matching.filter(
    (each) => (!browsed || each.topic === browsed) && (!showsOnlyGaps || isGap(each) || each.gaps.length > 0),
  )
  const topicsIn = (sections: Section[]) =>
    [...new Set(rows?.flatMap((each) => (sections.includes(each.section) ? each.topic : [])))].sort()
  const show = ({ id }: ReferenceRow) => {
    setBrowsed('')
    setQuery(id)
  }
  const plottingAdvice = plottingAdviceFor(query)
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
          <Command.Input placeholder="inheritance, str.split, heapq…" value={query} onValueChange={setQuery} />
          <div className="reference-row muted" aria-hidden>
            <span />
            <span>Checker</span>
            <span>Runs</span>
            <span>As CPython</span>
          </div>
          {!answer && !error && <progress aria-label="Measuring the worker" value={share} />}
          {plottingAdvice && (
            <p className="panel-note">
              <Message text={plottingAdvice} />
            </p>
          )}
          <Command.List>
            {shown.map((each) => (
              <Command.Item
                className="reference-row"
                key={valueOfRow(each)}
                value={valueOfRow(each)}
                onSelect={setChosen}
              >
                <span>
                  {each.title} {each.gaps.length > 0 && <span className="badge warning">gaps</span>}
                  {each.needs && <span className="badge">needs the host</span>}
                </span>
                <Mark label="Checker accepts" is={each.isAccepted} />
                <Mark label="Runs" is={each.runs} />
                <Mark label="As in CPython" is={each.agrees} />
              </Command.Item>
            ))}
          </Command.List>
        </Command>
        <Sheet label="Details" error={error} waiting={answer ? 'Nothing matches.' : 'Measuring the worker…'}>
          {row && (
            <Details
              key={valueOfRow(row)}
              row={row}
              gaps={rows?.filter(({ id, section }) => section === 'language' && row.gaps.includes(id)) ?? []}
              onShow={show}
            />
          )}
        </Sheet>
      </div>
      <div className="row wrap">
        <select aria-label="Topic or module" value={browsed} onChange={({ target }) => setBrowsed(target.value)}>
          <option value="">All topics and modules</option>
          {GROUPS.map(([label, sections]) => (
            <optgroup key={label} label={label}>
              {topicsIn(sections).map((each) => (
                <option key={each}>{each}</option>
              ))}
            </optgroup>
          ))}
        </select>
        <label className="row grow">
          <input type="checkbox" checked={showsOnlyGaps} onChange={({ target }) => setShowsOnlyGaps(target.checked)} />
          Only what fails or differs
        </label>
        <Button onClick={() => openDialog({ kind: 'versus' })}>Monty versus Python</Button>
      </div>
      <p className="muted">
        {answer &&
          `${found.length > MAX_SHOWN ? `The first ${MAX_SHOWN} of ` : ''}${formatCount(found.length)} found. Measured on Monty ${answer.montyVersion} and CPython ${answer.cpythonVersion}, one example a row.`}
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

function Details({ row, gaps, onShow }: { row: ReferenceRow; gaps: ReferenceRow[]; onShow(row: ReferenceRow): void }) {
  const { id, section, title, example, monty, cpython, runs, substitute, needs } = row
  const { answer: rewrite } = useAnswer(
    isGap(row) ? id : null,
    () => ask('rewriteExample', { id, section }),
    BROWSING_PAUSE_MS,
  )
  const open = (source: string) => {
    flushSync(closeDialog)
    setPromptText([promptText().trimEnd(), source].filter(Boolean).join('\n\n'))
  }
  return (
    <div className="stack details">
      <h3>{title}</h3>
      <Code source={example} />
      {(cpython !== null || !runs) && !needs && (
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
      {(needs ?? substitute) && (
        <p className="callout info">
          <Message text={needs ?? substitute ?? ''} />
        </p>
      )}
      {gaps.map((gap) => (
        <div key={gap.id} className="stack callout warning">
          <p>
            <span className="toned">{gap.runs ? 'This use differs:' : 'This use fails:'}</span>{' '}
            <Link onClick={() => onShow(gap)}>{gap.title}</Link>
          </p>
          <Code source={gap.example} />
        </div>
      ))}
      {rewrite && (
        <>
          <h3>As Fix all rewrites it</h3>
          <Code source={rewrite.shown} />
          {rewrite.caveat && (
            <p className="muted">
              <Message text={rewrite.caveat} />
            </p>
          )}
        </>
      )}
      <div className="row wrap">
        <Button onClick={() => open(example)}>Open in the prompt</Button>
        {rewrite && <Button onClick={() => open(rewrite.source)}>Open the rewrite</Button>}
      </div>
    </div>
  )
}
