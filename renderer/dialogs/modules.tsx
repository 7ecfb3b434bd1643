import { documentsOf } from '../editor/documents'
import { focusStubs } from '../editor/stub-editor'
import { ask } from '../state/bridge'
import { setLayout } from '../state/changes'
import { activeTabId } from '../state/store'
import { Field, Form, Modal } from '../ui/modal'

export function AddModuleDialog() {
  const add = async (field: (name: string) => string) => {
    const module = field('module')
    await ask('addModule', { ...activeTabId(), module })
    documentsOf()?.addModule(module)
    setLayout({ stubModule: module })
    setTimeout(focusStubs)
  }
  return (
    <Modal title="Add a host module">
      <Form submitLabel="Add" onSubmit={add}>
        <Field label="Module name" hint="A snippet imports it by this name.">
          {(id) => <input id={id} name="module" className="mono" placeholder="tools.mail" required />}
        </Field>
      </Form>
    </Modal>
  )
}

export function RemoveModuleDialog({ module }: { module: string }) {
  const remove = async () => {
    await ask('removeModule', { ...activeTabId(), module })
    setLayout({ stubModule: null })
    documentsOf()?.removeModule(module)
  }
  return (
    <Modal title={`Remove ${module}?`}>
      <Form submitLabel="Remove" onSubmit={remove}>
        <p>Its stubs are deleted from this session.</p>
      </Form>
    </Modal>
  )
}
