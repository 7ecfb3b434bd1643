import './shell.css'
import { useEffect, useState } from 'react'
import { HostPanel } from '../host/host-panel'
import { PromptCard } from '../prompt/prompt-card'
import { setLayout } from '../state/changes'
import { folderInFront, tabLabel, useStore, useTab } from '../state/store'
import { Transcript } from '../transcript/transcript'
import { Button } from '../ui/buttons'
import { onFirstUse } from '../ui/on-first-use'
import { Empty, Message } from '../ui/text'
import { Banners, Toasts } from './banners'
import { loadWorkspace } from './connect'
import { FaultBoundary } from './fault'
import { SidePanels } from './side-panels'
import { Split } from './split'
import { StatusBar } from './status-bar'
import { TabBar } from './tab-bar'
import { Toolbar } from './toolbar'

const Debugger = onFirstUse(async () => (await import('../debugger/debugger')).Debugger)
const Folder = onFirstUse(async () => (await import('../folder/folder')).Folder)
const Dialogs = onFirstUse(async () => (await import('../dialogs/dialogs')).Dialogs)

/** Of the window's height. It has the whole width, since a diagram and values beside their lines need that. */
const DEBUGGER_PERCENT = 70
/** A paused call's card needs room too. */
const MAX_PERCENT_AT_PAUSE = 54

export function App() {
  const isReady = useStore(({ activeId }) => activeId !== '')
  const startError = useStore((state) => state.startError)
  if (isReady) return <Window />
  return (
    startError && (
      <main className="app" role="alert">
        <Empty title="Monty Playground cannot start">
          <p>
            <Message text={startError} />
          </p>
          <p className="start-retry">
            <Button onClick={loadWorkspace}>Try again</Button>
          </p>
        </Empty>
      </main>
    )
  )
}

function Window() {
  // Not the whole of `info`: it changes with every key, and this would draw everything again.
  const id = useTab(({ info }) => info.id)
  const title = useStore((state) => tabLabel(state, state.frontId)?.title)
  const folderId = useStore((state) => folderInFront(state)?.id)
  const [debuggerPercent, setDebuggerPercent] = useState(DEBUGGER_PERCENT)
  const isDebugging = useTab(({ debugging }) => debugging?.isShown)
  const isAtPause = useTab(({ debugging }) => debugging?.isAtPause)
  const dialog = useStore((state) => state.dialog)
  const fontSize = useStore(({ preferences }) => preferences.fontSize)
  useEffect(() => document.documentElement.style.setProperty('--code-size', `${fontSize}px`), [fontSize])
  return (
    <div className="app">
      <title>{`${title} — Monty Playground`}</title>
      <header className="strip top-bar">
        <h1 className="visually-hidden">Monty Playground</h1>
        <TabBar />
        {!folderId && <Toolbar />}
      </header>
      {folderId && (
        <main className="workbench">
          <FaultBoundary key={folderId}>
            <Folder />
          </FaultBoundary>
        </main>
      )}
      {/* It stays, so that its editors keep their state. */}
      <main className={isDebugging ? 'workbench is-debugging' : 'workbench'} hidden={Boolean(folderId)}>
        <Split
          orientation="vertical"
          label="Height of the debugger"
          percent={100 - (isAtPause ? Math.min(debuggerPercent, MAX_PERCENT_AT_PAUSE) : debuggerPercent)}
          hidesSecond={!isDebugging}
          onResize={(percent) => setDebuggerPercent(100 - percent)}
        >
          <Panes />
          <FaultBoundary key={id}>{isDebugging && <Debugger />}</FaultBoundary>
        </Split>
      </main>
      {!folderId && <StatusBar />}
      <Toasts />
      {dialog && <Dialogs dialog={dialog} />}
    </div>
  )
}

function Panes() {
  const id = useTab(({ info }) => info.id)
  const { sidePercent, stubsPercent, isSideHidden, isPromptFull } = useTab(({ layout }) => layout)
  return (
    <Split
      orientation="horizontal"
      label="Width of the side panels"
      percent={100 - sidePercent}
      hidesSecond={isSideHidden}
      onResize={(percent) => setLayout({ sidePercent: 100 - percent })}
    >
      <div className="column">
        <Banners />
        <FaultBoundary key={id}>{!isPromptFull && <Transcript />}</FaultBoundary>
        <PromptCard />
      </div>
      <Split
        orientation="vertical"
        label="Height of the stubs"
        percent={stubsPercent}
        onResize={(percent) => setLayout({ stubsPercent: percent })}
      >
        <HostPanel />
        <FaultBoundary>
          <SidePanels />
        </FaultBoundary>
      </Split>
    </Split>
  )
}
