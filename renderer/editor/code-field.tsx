import { useEffect, useRef } from 'react'
import { createEditor } from './create-editor'
import { monaco } from './monaco'
import { PYTHON } from './python'

interface CodeFieldProps {
  name: string
  label: string
  text: string
  placeholder: string
}

/** A Python editor in a form. A hidden text area holds its text, so the form reads and keeps it like any other field. */
export function CodeField({ name, label, text, placeholder }: CodeFieldProps) {
  const [place, field] = [useRef<HTMLDivElement>(null), useRef<HTMLTextAreaElement>(null)]
  useEffect(() => {
    const [element, textArea] = [place.current, field.current]
    if (!element || !textArea) return
    const model = monaco.editor.createModel(textArea.value, PYTHON)
    const options = { ariaLabel: label, placeholder, padding: { top: 6, bottom: 6 }, lineDecorationsWidth: 8 }
    const editor = createEditor(element, options, () => model)
    model.onDidChangeContent(() => {
      textArea.value = model.getValue()
      textArea.dispatchEvent(new Event('input', { bubbles: true }))
    })
    return () => {
      editor.dispose()
      model.dispose()
    }
  }, [label, placeholder])
  return (
    <>
      <div className="code-field" ref={place} />
      <textarea hidden name={name} ref={field} defaultValue={text} />
    </>
  )
}
