import './ui/theme.css'
import './ui/ui.css'
import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import { listenForKeys } from './commands/keys'
import { App } from './shell/app'
import { connect } from './shell/connect'
import { FaultBoundary, logUnhandledFaults } from './shell/fault'

logUnhandledFaults()
connect()
listenForKeys()
const root = createRoot(document.getElementById('root') as HTMLElement)
// Chromium's code cache holds only the functions that were called while this script ran, so the first drawing is in it.
flushSync(() =>
  root.render(
    <FaultBoundary>
      <App />
    </FaultBoundary>,
  ),
)
