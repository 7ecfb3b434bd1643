// Choosing a Monty, and comparing several.

import { describeAgreement } from '@shared/porting'
import type { Comparison, RuntimeInfo } from '@shared/reference'
import { counted, messageOf } from '@shared/text'
import { type SyntheticEvent, useEffect, useState } from 'react'
import { Code } from '../editor/code'
import { promptText } from '../editor/documents'
import { ask, send } from '../state/bridge'
import { activeTabId, setFetchStep, useStore } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { useKeptField } from '../state/use-kept-text'
import { RecordedOutcome } from '../transcript/outcome'
import { Button, Segmented } from '../ui/buttons'
import { Modal } from '../ui/modal'
import { Sheet } from '../ui/sheet'
import { Message, unkeyed } from '../ui/text'

const IN_PROCESS = '@pydantic/monty'
const CPYTHON = 'CPython'
const SUBJECTS = ['prompt', 'session'] as const

function useRuntimes() {
  const [revision, setRevision] = useState(0)
  const [problem, setProblem] = useState<string | null>(null)
  const { answer } = useAnswer(String(revision), () => ask('runtimes', {}))
  const attempt = async (action: Promise<unknown>) => {
    setProblem(await action.then(() => null, messageOf))
    setRevision((before) => before + 1)
  }
  const fetchStep = useStore((state) => state.fetchStep)
  const [version, setVersion] = useKeptField('runtime version')
  const fetchVersion = async (event: SyntheticEvent) => {
    event.preventDefault()
    setFetchStep('Fetching…')
    await attempt(ask('fetchRuntime', { version }).then(() => setVersion('')))
    setFetchStep(null)
  }
  const controls = (
    <>
      <form className="row wrap" onSubmit={fetchVersion}>
        <input
          aria-label="A Monty version to fetch"
          placeholder="1.6.0"
          size={8}
          value={version}
          onChange={({ target }) => setVersion(target.value)}
        />
        <Button type="submit" disabled={fetchStep !== null || !version.trim()}>
          Fetch this version
        </Button>
        <Button onClick={() => attempt(ask('addRuntime', { kind: 'file' }))}>Add a monty binary…</Button>
        <Button onClick={() => attempt(ask('addRuntime', { kind: 'folder' }))}>Find one in a project…</Button>
      </form>
      {fetchStep && (
        <p role="status" className="row muted">
          <progress aria-label="Fetching" /> {fetchStep}
        </p>
      )}
      {problem && (
        <p role="alert" className="callout error toned">
          {problem}
        </p>
      )}
    </>
  )
  return { runtimes: answer, attempt, controls }
}

function labelOf({ version, isBundled }: RuntimeInfo): string {
  return `Monty ${version}${isBundled ? ', bundled' : ''}`
}

export function RuntimeDialog() {
  const current = useStore(({ runtime }) => runtime?.path)
  const { runtimes, attempt, controls } = useRuntimes()
  return (
    <Modal title="Choose the runtime">
      <p className="muted">A change restarts every tab. Their results stay, as recorded.</p>
      {runtimes?.map((runtime) => (
        <label className="row" key={runtime.path}>
          <input
            type="radio"
            name="runtime"
            checked={runtime.path === current}
            onChange={() => attempt(ask('useRuntime', { path: runtime.path }))}
          />
          <span className="grow">
            {labelOf(runtime)}
            {!runtime.isBundled && <small className="muted help">{runtime.path}</small>}
            {runtime.noHostModules && <small className="warning toned help">{runtime.noHostModules}</small>}
          </span>
        </label>
      ))}
      {controls}
    </Modal>
  )
}

export function CompareDialog() {
  const { runtimes, controls } = useRuntimes()
  const [subject, setSubject] = useState<(typeof SUBJECTS)[number]>(promptText().trim() ? 'prompt' : 'session')
  const [leftOut, setLeftOut] = useState<string[]>([])
  const paths = (runtimes ?? []).map(({ path }) => path).filter((path) => !leftOut.includes(path))
  const request = {
    ...activeTabId(),
    paths,
    withInProcess: !leftOut.includes(IN_PROCESS),
    withCPython: !leftOut.includes(CPYTHON),
    source: subject === 'prompt' ? promptText() : null,
  }
  const key = JSON.stringify(request)
  const { answer, error } = useAnswer(runtimes && key, async () => ({ key, comparison: await ask('compare', request) }))
  useEffect(() => () => void send('stopComparing', {}), [])
  const choices = [
    ...(runtimes ?? []).map((runtime) => [runtime.path, labelOf(runtime)] as const),
    [IN_PROCESS, IN_PROCESS] as const,
    [CPYTHON, CPYTHON] as const,
  ]
  return (
    <Modal title="Compare" shape="wide">
      <div className="row wrap">
        <Segmented
          label="What to compare"
          value={subject}
          options={SUBJECTS}
          onChange={(chosen) => setSubject(chosen)}
        />
        {choices.map(([id, label]) => (
          <label className="row" key={id} title={id}>
            <input
              type="checkbox"
              checked={!leftOut.includes(id)}
              onChange={({ target }) =>
                setLeftOut(target.checked ? leftOut.filter((other) => other !== id) : [...leftOut, id])
              }
            />
            {label}
          </label>
        ))}
      </div>
      <Sheet label="Comparison" error={error} waiting="Running…">
        {answer?.key === key && answer.comparison && <ComparisonTable {...answer.comparison} />}
      </Sheet>
      {controls}
    </Modal>
  )
}

function ComparisonTable({ columns, rows }: Comparison) {
  if (rows.length === 0)
    return <p className="muted">There is no snippet to compare. Write one in the prompt, or run some.</p>
  return (
    <table className="table comparison">
      <caption>{`${rows.filter(({ differs }) => differs).length} of ${counted(rows.length, 'snippet')} gave different results.`}</caption>
      <thead>
        <tr>
          <th>Snippet</th>
          {unkeyed(columns, ({ label, note }) => (
            <th>
              {label}
              {note && <small className="help">{note}</small>}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {unkeyed(rows, ({ source, results, differs, cpython }) => (
          <tr className={differs ? 'differs' : undefined}>
            <td>
              {differs && <span className="badge warning">differs</span>}
              <Code source={source} foldAfter={8} />
              {cpython && cpython.status !== 'same' && (
                <small className="help muted">
                  <Message text={describeAgreement(cpython)} />
                </small>
              )}
            </td>
            {unkeyed(results, (recorded) => (
              <td>
                <RecordedOutcome recorded={recorded} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}
