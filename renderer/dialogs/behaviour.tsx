// The controls above a stub, as a form that the keyboard can reach.
import { counted } from '@shared/text'
import { useState } from 'react'
import { keepLastValue, shownModule, stubsCursor } from '../editor/stub-editor'
import { ask } from '../state/bridge'
import { setPausePoint } from '../state/changes'
import { activeTabId, closeDialog, useTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Button } from '../ui/buttons'
import { Field, Form, Modal } from '../ui/modal'
import { Empty } from '../ui/text'

export function BehaviourDialog(props: { name?: string }) {
  const summaries = useTab((tab) => tab.summaries)
  const { settings, pausePoints } = useTab(({ view }) => view)
  const atCursor = summaries.findLast(({ module, line }) => module === shownModule() && line <= stubsCursor().line)
  const real = useTab(({ info }) => info.tools.stubNames)
  const [chosen, setName] = useState(props.name ?? (atCursor ?? summaries[0])?.name)
  const name = chosen ?? real[0]
  const { answer: state } = useAnswer('state', () => ask('stubState', activeTabId()))
  if (!name) {
    return (
      <Modal title="Stub behaviour">
        <Empty title="No functions yet">Declare one in the host stubs first.</Empty>
      </Modal>
    )
  }
  const { [name]: own, ...others } = { ...settings.behaviours }
  const save = async (field: (name: string) => string) => {
    const changed = {
      ...(Number(field('delay')) > 0 && { delay_ms: Number(field('delay')) }),
      ...(field('raises') && { raises: field('raises') }),
      ...(field('failingCall') && { fail_on_call: Number(field('failingCall')) }),
      ...(field('replies') && { replies: field('replies').split(/\s*\n(?![\s)\]}])/) }),
    }
    const behaviours = Object.keys(changed).length > 0 ? { ...others, [name]: changed } : others
    await ask('setSettings', { ...activeTabId(), settings: { ...settings, behaviours } })
    const problem = (await ask('checkSettings', activeTabId())).find(({ key }) => key[0] === 'stubs' && key[1] === name)
    if (problem) {
      await ask('setSettings', { ...activeTabId(), settings })
      throw new Error(problem.message)
    }
    setPausePoint(name, field('pause') !== '')
  }
  const calls = new Map(Object.entries(state?.callCounts ?? {})).get(name) ?? 0
  const keep = summaries.some((each) => each.name === name && each.answeredBy === 'generated') && (
    <Button onClick={() => keepLastValue(name).then(closeDialog)}>Keep last value</Button>
  )
  return (
    <Modal title="Stub behaviour">
      <Field label="Stub">
        {(id) => (
          <select id={id} value={name} onChange={({ target }) => setName(target.value)}>
            {[...new Set([...summaries.map((each) => each.name), ...real, name])].map((each) => (
              <option key={each}>{each}</option>
            ))}
          </select>
        )}
      </Field>
      <Form key={name} subject={name} submitLabel="Apply" onSubmit={save} extra={keep}>
        <Field label="Raise" hint="A Python expression for the exception.">
          {(id) => (
            <input
              id={id}
              name="raises"
              className="mono"
              defaultValue={own?.raises}
              placeholder="TimeoutError('slow')"
            />
          )}
        </Field>
        <Field label="Fail only on call" hint="From 1. With none, an exception above is raised by every call.">
          {(id) => <input id={id} name="failingCall" type="number" min={1} defaultValue={own?.fail_on_call} />}
        </Field>
        <Field
          label="Replies, in turn"
          hint={`An expression or a raise on each line. The ${real.includes(name) ? 'real tool' : 'stub'} answers after the last.`}
        >
          {(id) => (
            <textarea
              id={id}
              name="replies"
              className="mono"
              rows={3}
              wrap="off"
              defaultValue={own?.replies?.join('\n')}
              placeholder={"'busy'\nraise TimeoutError()"}
            />
          )}
        </Field>
        {calls > 0 && (
          <p className="muted">
            Calls count from the session's start, and this stub has had {counted(calls, 'call')}. Run All, or Reset in
            Context, counts from 1 again.
          </p>
        )}
        <Field
          label="Delay in ms"
          hint={
            real.includes(name)
              ? 'For scripted answers. The real tool takes its own time.'
              : 'Gathered async calls wait together.'
          }
        >
          {(id) => <input id={id} name="delay" type="number" min={0} defaultValue={own?.delay_ms} placeholder="0" />}
        </Field>
        <Field label="Pause at each call">
          {(id) => <input id={id} name="pause" type="checkbox" defaultChecked={pausePoints.includes(name)} />}
        </Field>
      </Form>
    </Modal>
  )
}
