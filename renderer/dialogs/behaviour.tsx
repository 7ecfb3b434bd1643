// The controls above a stub, as a form that the keyboard can reach.
import { useState } from 'react'
import { keepLastValue, shownModule, stubsCursorLine } from '../editor/stub-editor'
import { ask } from '../state/bridge'
import { setPausePoint } from '../state/changes'
import { closeDialog, here, useTab } from '../state/store'
import { Button } from '../ui/buttons'
import { Field, Form, Modal } from '../ui/modal'
import { Empty } from '../ui/text'

export function BehaviourDialog(props: { name?: string }) {
  const summaries = useTab((tab) => tab.summaries)
  const { settings, pausePoints } = useTab(({ view }) => view)
  const atCursor = summaries.findLast(({ module, line }) => module === shownModule() && line <= stubsCursorLine())
  const [name, setName] = useState(props.name ?? (atCursor ?? summaries[0])?.name)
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
    }
    const behaviours = Object.keys(changed).length > 0 ? { ...others, [name]: changed } : others
    await ask('setSettings', { ...here(), settings: { ...settings, behaviours } })
    setPausePoint(name, field('pause') !== '')
  }
  const keep = summaries.some((each) => each.name === name && each.answeredBy === 'generated') && (
    <Button onClick={() => keepLastValue(name).then(closeDialog)}>Keep last value</Button>
  )
  return (
    <Modal title="Stub behaviour">
      <Form submitLabel="Apply" onSubmit={save} extra={keep}>
        <Field label="Stub">
          {(id) => (
            <select id={id} value={name} onChange={({ target }) => setName(target.value)}>
              {[...new Set(summaries.map((each) => each.name))].map((each) => (
                <option key={each}>{each}</option>
              ))}
            </select>
          )}
        </Field>
        <div className="form" key={name}>
          <Field label="Always raise" hint="A Python expression for the exception.">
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
          <Field label="Delay in ms" hint="Gathered async calls wait together.">
            {(id) => <input id={id} name="delay" type="number" min={0} defaultValue={own?.delay_ms} placeholder="0" />}
          </Field>
          <Field label="Pause at each call">
            {(id) => <input id={id} name="pause" type="checkbox" defaultChecked={pausePoints.includes(name)} />}
          </Field>
        </div>
      </Form>
    </Modal>
  )
}
