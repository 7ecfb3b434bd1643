// Loaded when the first dialog opens.

import { ExerciseDialog } from '../learn/exercise-dialog'
import { LearnDialog } from '../learn/learn-dialog'
import type { Dialog } from '../state/store'
import { BehaviourDialog } from './behaviour'
import { CloseTabDialog } from './close-tab'
import { ExportDialog, ImportDialog } from './convert'
import { EdgeCasesDialog } from './edge-cases'
import { FileDialog, NewFileDialog, RenameFileDialog } from './host-file'
import { LimitsDialog } from './limits'
import { ModelViewDialog } from './model-view'
import { AddModuleDialog, RemoveModuleDialog } from './modules'
import { ChooseSnippet, ChooseTab, History, Palette } from './palette'
import { PreferencesDialog } from './preferences'
import { ReferenceDialog } from './reference'
import { CompareDialog, RuntimeDialog } from './runtimes'
import { ShortcutsDialog } from './shortcuts'
import { FakesDialog, StubDifferencesDialog, UsesDialog } from './stubs'
import { TableDialog } from './table'
import { ToolsDialog } from './tools'
import { VersusDialog } from './versus'
import './dialogs.css'

export default function Dialogs({ dialog }: { dialog: Dialog }) {
  switch (dialog.kind) {
    case 'palette':
      return <Palette />
    case 'chooseSnippet':
      return <ChooseSnippet action={dialog.action} />
    case 'history':
      return <History />
    case 'chooseTab':
      return <ChooseTab />
    case 'table':
      return <TableDialog variable={dialog.variable} stubModule={dialog.stubModule} />
    case 'edgeCases':
      return <EdgeCasesDialog cellId={dialog.cellId} />
    case 'rename':
    case 'uses':
      return <UsesDialog {...dialog} />
    case 'fakes':
      return <FakesDialog {...dialog} />
    case 'stubDifferences':
      return <StubDifferencesDialog differences={dialog.differences} />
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
    case 'newFile':
      return <NewFileDialog path={dialog.path} />
    case 'file':
      return <FileDialog path={dialog.path} />
    case 'renameFile':
      return <RenameFileDialog path={dialog.path} />
    case 'closeTab':
      return <CloseTabDialog tabId={dialog.tabId} />
    case 'behaviour':
      return <BehaviourDialog name={dialog.name} />
    case 'modelView':
      return <ModelViewDialog cellId={dialog.cellId} />
    case 'tools':
      return <ToolsDialog />
    case 'import':
      return <ImportDialog />
    case 'export':
      return <ExportDialog first={dialog.target} />
    case 'exercise':
      return <ExerciseDialog cellId={dialog.cellId} />
    case 'versus':
      return <VersusDialog />
    case 'learn':
      return <LearnDialog />
    case 'reference':
      return <ReferenceDialog topic={dialog.topic} />
    case 'runtime':
      return <RuntimeDialog />
    case 'compare':
      return <CompareDialog />
    default:
      return dialog satisfies never
  }
}
