import { ask, send } from '../state/bridge'
import { closeDialog, useStore } from '../state/store'
import { Button } from '../ui/buttons'
import { Form, Modal } from '../ui/modal'

export function CloseTabDialog({ tabId }: { tabId: string }) {
  const title = useStore(({ tabs }) => tabs[tabId]?.info.title)
  const saveAndClose = async () => (await ask('save', { tabId, choosePath: false })) && ask('closeTab', { tabId })
  const discard = () => {
    closeDialog()
    void send('closeTab', { tabId })
  }
  return (
    <Modal title={`Close ${title}?`}>
      <Form submitLabel="Save and close" onSubmit={saveAndClose} extra={<Button onClick={discard}>Discard</Button>}>
        <p>It holds work that is in no file. Text in the prompt that has not been run is not saved.</p>
      </Form>
    </Modal>
  )
}
