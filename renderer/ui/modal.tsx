import './modal.css'
import { messageOf } from '@shared/text'
import { X } from 'lucide-react'
import { Dialog } from 'radix-ui'
import { type FormEvent, type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react'
import { focusPrompt } from '../editor/prompt-editor'
import { closeDialog, useStore } from '../state/store'
import { useKeptText } from '../state/use-kept-text'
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
  /** What it is about, where one dialog has a form for each of several things. */
  subject?: string
  children: ReactNode
}

/** What is typed into its named fields is kept until it is submitted or cancelled, so that Esc loses nothing. */
export function Form({ submitLabel, onSubmit, extra, subject = '', children }: FormProps) {
  const [dialogAtStart] = useState(() => JSON.stringify(useStore.getState().dialog))
  const [typed, keepTyped] = useKeptText(`form ${dialogAtStart} ${subject}`)
  const [typedBefore] = useState(typed)
  const form = useRef<HTMLFormElement>(null)
  useLayoutEffect(() => {
    for (const [name, value] of Object.entries<string>(JSON.parse(typedBefore ?? '{}'))) {
      const field = form.current?.elements.namedItem(name)
      if (isTextField(field)) field.value = value
    }
  }, [typedBefore])
  const keepField = ({ target }: FormEvent) => {
    if (isTextField(target)) keepTyped(JSON.stringify({ ...JSON.parse(typed ?? '{}'), [target.name]: target.value }))
  }
  const cancel = () => {
    keepTyped(null)
    closeDialog()
  }
  const [problem, setProblem] = useState<string | null>(null)
  const [isWaiting, setWaiting] = useState(false)
  const submit = async (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault()
    const data = new FormData(event.currentTarget)
    const { dialog } = useStore.getState()
    setWaiting(true)
    try {
      await onSubmit((name) => String(data.get(name) ?? '').trim())
      keepTyped(null)
      if (useStore.getState().dialog === dialog) closeDialog()
    } catch (error) {
      setProblem(messageOf(error))
    }
    setWaiting(false)
  }
  return (
    <form className="form" ref={form} onSubmit={submit} onInput={keepField}>
      {children}
      {typedBefore && <p className="muted">What you typed before is still here. It has not been applied.</p>}
      {problem && (
        <p role="alert" className="callout error toned">
          <Message text={problem} />
        </p>
      )}
      <div className="row">
        {extra}
        <span className="grow" />
        <Button onClick={cancel}>Cancel</Button>
        <Button type="submit" isPrimary disabled={isWaiting}>
          {submitLabel}
        </Button>
      </div>
    </form>
  )
}

function isTextField(element: unknown): element is HTMLInputElement | HTMLTextAreaElement {
  const isTyped =
    element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && element.type !== 'checkbox')
  return isTyped && element.name !== ''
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
