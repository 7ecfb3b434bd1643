import './ui/theme.css'
import './ui/ui.css'
import { createRoot } from 'react-dom/client'
import { listenForKeys } from './commands/keys'
import { App } from './shell/app'
import { connect } from './shell/connect'
import { FaultBoundary, logUnhandledFaults } from './shell/fault'

logUnhandledFaults()
connect()
listenForKeys()
createRoot(document.getElementById('root') as HTMLElement).render(
  <FaultBoundary>
    <App />
  </FaultBoundary>,
)
