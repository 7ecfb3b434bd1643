import './modal.css'
import { messageOf } from '@shared/text'
import { X } from 'lucide-react'
import { Dialog } from 'radix-ui'
import { type FormEvent, type ReactNode, useId, useState } from 'react'
import { focusPrompt } from '../editor/prompt-editor'
import { closeDialog, useStore } from '../state/store'
import { Button, IconButton } from './buttons'
import { Message } from './text'

interface ModalProps {
  title: string
  /** `bare` has no heading or padding. */
  shape?: 'narrow' | 'wide' | 'bare'
  children: ReactNode
}

export function Modal({ title, shape = 'narrow', children }: ModalProps) {
  const [opener] = useState(() => document.activeElement)
  const giveFocusBack = (event: Event) => {
    event.preventDefault()
    // The action that closed it may have moved the focus on purpose.
    if (document.activeElement !== document.body || useStore.getState().dialog) return
    if (opener instanceof HTMLElement && opener.isConnected && opener !== document.body) opener.focus()
    else focusPrompt()
  }
  // With no field to fill in, Enter must do what is painted as the default, not what happens to come first.
  const focusDefault = (event: Event) => {
    const modal = event.currentTarget as HTMLElement
    const submit = modal.querySelector<HTMLElement>('[type="submit"]')
    if (!submit || modal.querySelector('input, select, textarea')) return
    event.preventDefault()
    submit.focus()
  }
  return (
    <Dialog.Root open onOpenChange={closeDialog}>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay" />
        <Dialog.Content
          className={`modal ${shape}`}
          aria-describedby={undefined}
          onOpenAutoFocus={focusDefault}
          onCloseAutoFocus={giveFocusBack}
        >
          <Dialog.Title className={shape === 'bare' ? 'visually-hidden' : 'modal-title'}>{title}</Dialog.Title>
          {children}
          {shape !== 'bare' && (
            <div className="modal-close">
              <IconButton icon={X} label="Close" onClick={closeDialog} />
            </div>
          )}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  )
}

interface FormProps {
  submitLabel: string
  /** What it throws is shown, and the dialog stays open. */
  onSubmit(field: (name: string) => string): unknown
  /** More buttons, at the left. */
  extra?: ReactNode
  children: ReactNode
}

export function Form({ submitLabel, onSubmit, extra, children }: FormProps) {
  const [problem, setProblem] = useState<string | null>(null)
  const [isWaiting, setWaiting] = useState(false)
  const submit = async (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault()
    const data = new FormData(event.currentTarget)
    const { dialog } = useStore.getState()
    setWaiting(true)
    try {
      await onSubmit((name) => String(data.get(name) ?? '').trim())
      if (useStore.getState().dialog === dialog) closeDialog()
    } catch (error) {
      setProblem(messageOf(error))
    }
    setWaiting(false)
  }
  return (
    <form className="form" onSubmit={submit}>
      {children}
      {problem && (
        <p role="alert" className="callout error toned">
          <Message text={problem} />
        </p>
      )}
      <div className="row">
        {extra}
        <span className="grow" />
        <Button onClick={closeDialog}>Cancel</Button>
        <Button type="submit" isPrimary disabled={isWaiting}>
          {submitLabel}
        </Button>
      </div>
    </form>
  )
}

/** @param children draws the control, given the id that the label points at */
export function Field({ label, hint, children }: { label: string; hint?: string; children(id: string): ReactNode }) {
  const id = useId()
  return (
    <div className="field">
      <div>
        <label htmlFor={id}>{label}</label>
        {hint && <small className="muted">{hint}</small>}
      </div>
      {children(id)}
    </div>
  )
}
