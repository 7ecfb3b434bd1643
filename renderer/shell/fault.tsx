// Faults in the page's own code. The sessions live in the main process, so drawing the page again loses nothing.
import { messageOf } from '@shared/text'
import type { ReactNode } from 'react'
import { ErrorBoundary, type FallbackProps } from 'react-error-boundary'
import { askQuietly } from '../state/bridge'
import { closeDialog } from '../state/store'
import { Button } from '../ui/buttons'
import { Empty } from '../ui/text'

function logFault(error: unknown): void {
  void askQuietly('logError', { text: (error instanceof Error && error.stack) || messageOf(error) })
}

export function logUnhandledFaults(): void {
  addEventListener('unhandledrejection', ({ reason }) => logFault(reason))
  addEventListener('error', ({ error }) => error && logFault(error))
}

export function FaultBoundary({ children }: { children: ReactNode }) {
  return (
    <ErrorBoundary FallbackComponent={Fault} onError={logFault} onReset={closeDialog}>
      {children}
    </ErrorBoundary>
  )
}

function Fault({ error, resetErrorBoundary }: FallbackProps) {
  return (
    <div className="column" role="alert">
      <Empty title="This part of the window could not be drawn">
        <p>Your work is safe. The fault is written to errors.log in the app's data folder: {messageOf(error)}</p>
        <p className="start-retry">
          <Button onClick={resetErrorBoundary}>Try again</Button>
        </p>
      </Empty>
    </div>
  )
}
