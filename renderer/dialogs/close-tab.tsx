import { keysOf } from '../commands/keys'
import { promptText } from '../editor/documents'
import { ask, send } from '../state/bridge'
import { closeDialog, useStore } from '../state/store'
import { Button } from '../ui/buttons'
import { Form, Modal } from '../ui/modal'

export function CloseTabDialog({ tabId }: { tabId: string }) {
  const info = useStore(({ tabs }) => tabs[tabId]?.info)
  const saveAndClose = async () => (await ask('save', { tabId, choosePath: false })) && ask('closeTab', { tabId })
  const discard = () => {
    closeDialog()
    void send('closeTab', { tabId })
  }
  return (
    <Modal title={`Save changes to ${info?.title}?`}>
      <Form submitLabel="Save and close" onSubmit={saveAndClose} extra={<Button onClick={discard}>Discard</Button>}>
        {info?.isFileMissing && <p>Its file is no longer on the disk, so this tab holds the only copy.</p>}
        {promptText(tabId).trim() && <p>The text in the prompt has not been run, so the file will not hold it.</p>}
        <p className="muted">If you change your mind, {keysOf('reopenTab')} reopens the tab as it is now.</p>
      </Form>
    </Modal>
  )
}
