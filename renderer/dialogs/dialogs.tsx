// Loaded when the first dialog opens.
import type { Dialog } from '../state/store'
import { BehaviourDialog } from './behaviour'
import { CloseTabDialog } from './close-tab'
import { LimitsDialog } from './limits'
import { AddModuleDialog, RemoveModuleDialog } from './modules'
import { ChooseSnippet, Palette } from './palette'
import { PreferencesDialog } from './preferences'
import { ShortcutsDialog } from './shortcuts'

export default function Dialogs({ dialog }: { dialog: Dialog }) {
  switch (dialog.kind) {
    case 'palette':
      return <Palette />
    case 'chooseSnippet':
      return <ChooseSnippet action={dialog.action} />
    case 'limits':
      return <LimitsDialog />
    case 'preferences':
      return <PreferencesDialog />
    case 'shortcuts':
      return <ShortcutsDialog />
    case 'addModule':
      return <AddModuleDialog />
    case 'removeModule':
      return <RemoveModuleDialog module={dialog.module} />
    case 'closeTab':
      return <CloseTabDialog tabId={dialog.tabId} />
    case 'behaviour':
      return <BehaviourDialog name={dialog.name} />
    default:
      return dialog satisfies never
  }
}
