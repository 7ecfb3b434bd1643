// Loaded when the first dialog opens, with those that must appear at once.

import type { Dialog } from '../state/store'
import { onFirstUse } from '../ui/on-first-use'
import { CloseTabDialog } from './close-tab'
import { ChooseSnippet, ChooseTab, History, Palette } from './palette'
import './dialogs.css'

const ExerciseDialog = onFirstUse(async () => (await import('../learn/exercise-dialog')).ExerciseDialog)
const LearnDialog = onFirstUse(async () => (await import('../learn/learn-dialog')).LearnDialog)
const BehaviourDialog = onFirstUse(async () => (await import('./behaviour')).BehaviourDialog)
const ExportDialog = onFirstUse(async () => (await import('./convert')).ExportDialog)
const ImportDialog = onFirstUse(async () => (await import('./convert')).ImportDialog)
const EdgeCasesDialog = onFirstUse(async () => (await import('./edge-cases')).EdgeCasesDialog)
const FileDialog = onFirstUse(async () => (await import('./host-file')).FileDialog)
const NewFileDialog = onFirstUse(async () => (await import('./host-file')).NewFileDialog)
const RenameFileDialog = onFirstUse(async () => (await import('./host-file')).RenameFileDialog)
const LimitsDialog = onFirstUse(async () => (await import('./limits')).LimitsDialog)
const ModelViewDialog = onFirstUse(async () => (await import('./model-view')).ModelViewDialog)
const AddModuleDialog = onFirstUse(async () => (await import('./modules')).AddModuleDialog)
const RemoveModuleDialog = onFirstUse(async () => (await import('./modules')).RemoveModuleDialog)
const PreferencesDialog = onFirstUse(async () => (await import('./preferences')).PreferencesDialog)
const ReferenceDialog = onFirstUse(async () => (await import('./reference')).ReferenceDialog)
const CompareDialog = onFirstUse(async () => (await import('./runtimes')).CompareDialog)
const RuntimeDialog = onFirstUse(async () => (await import('./runtimes')).RuntimeDialog)
const ShortcutsDialog = onFirstUse(async () => (await import('./shortcuts')).ShortcutsDialog)
const FakesDialog = onFirstUse(async () => (await import('./stubs')).FakesDialog)
const StubDifferencesDialog = onFirstUse(async () => (await import('./stubs')).StubDifferencesDialog)
const UsesDialog = onFirstUse(async () => (await import('./stubs')).UsesDialog)
const TableDialog = onFirstUse(async () => (await import('./table')).TableDialog)
const ToolsDialog = onFirstUse(async () => (await import('./tools')).ToolsDialog)
const VersusDialog = onFirstUse(async () => (await import('./versus')).VersusDialog)

export function Dialogs({ dialog }: { dialog: Dialog }) {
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
