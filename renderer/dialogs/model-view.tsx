// What a host, and so a model, gets for a snippet: Monty's own words, or the value after it has crossed.
import { isRefusal } from '@shared/findings'
import { replyText } from '@shared/results'
import { DIAGNOSTIC_FORMATS, type DiagnosticFormat } from '@shared/settings'
import { useState } from 'react'
import { Code } from '../editor/code'
import { promptText } from '../editor/documents'
import { ask, copyText } from '../state/bridge'
import { activeTabId, useTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Button } from '../ui/buttons'
import { Modal } from '../ui/modal'
import { Sheet } from '../ui/sheet'
import { unkeyed } from '../ui/text'

// biome-ignore lint/suspicious/noControlCharactersInRegex: it reads ANSI colour codes
const COLOUR_CODE = /\x1b\[([\d;]*)m/
const COLOURS: Record<string, string> = { 1: 'error', 2: 'good', 3: 'warning', 4: 'info', 6: 'info' }

/** @param cellId null for the text in the prompt */
export function ModelViewDialog({ cellId }: { cellId: string | null }) {
  const cell = useTab(({ view }) => view.cells.find(({ id }) => id === cellId))
  const editing = useTab((tab) => cellId ?? tab.editing)
  const [format, setFormat] = useState<DiagnosticFormat>('full')
  const [color, setColor] = useState(false)
  const result = cell?.result
  const isAboutTypes =
    !result || (result.status === 'refused' && result.findings.some(isRefusal) && !result.diagnostics)
  const { answer, error } = useAnswer(`${format} ${color}`, async () => {
    if (isAboutTypes) {
      const { text, isEnforced } = await ask('renderCheck', {
        ...activeTabId(),
        source: cell?.source ?? promptText(),
        editing,
        format,
        color,
      })
      if (text && isEnforced) return { about: "The type checker's refusal, as Monty words it.", text }
      const why = isEnforced ? 'The type checker has no objection.' : 'A type error would not stop this snippet.'
      return { about: `${why} Run it to see what the host gets.`, text: '' }
    }
    if (result.reply)
      return {
        about: `The tool's reply${result.reply.ok ? '' : ', marked as an error'}.`,
        text: replyText(result.reply),
      }
    if (result.error)
      return {
        about: "The error, as Monty's clients print it. Formats apply only to type errors.",
        text: result.error.montyText,
      }
    const received =
      result.value === null
        ? { type: 'None', text: 'None' }
        : await ask('received', { ...activeTabId(), root: { cellId: cellId ?? '' } })
    return received
      ? { about: `The host receives this as ${received.type}.`, text: received.text }
      : { about: 'This value is too large to copy out.', text: '' }
  })
  return (
    <Modal title="What a model would see" shape="wide">
      <div className="row wrap">
        <span className="grow muted">{answer?.about}</span>
        {isAboutTypes && (
          <>
            <select
              aria-label="Format"
              value={format}
              onChange={({ target }) => setFormat(target.value as DiagnosticFormat)}
            >
              {DIAGNOSTIC_FORMATS.map((each) => (
                <option key={each}>{each}</option>
              ))}
            </select>
            <label className="row">
              <input type="checkbox" checked={color} onChange={({ target }) => setColor(target.checked)} /> Colour
            </label>
          </>
        )}
        <Button isPrimary disabled={!answer?.text} onClick={() => copyText(answer?.text ?? '')}>
          Copy
        </Button>
      </div>
      <Sheet label="Text" error={error}>
        {answer &&
          (isAboutTypes && color ? (
            <Coloured text={answer.text} />
          ) : (
            <Code source={answer.text} tone="plain" foldAfter={500} />
          ))}
      </Sheet>
    </Modal>
  )
}

function Coloured({ text }: { text: string }) {
  const parts = text.split(COLOUR_CODE)
  const toneAt = (at: number) => COLOURS[/(?:^|;)[39](\d)$/.exec(parts[at - 1] ?? '')?.[1] ?? '']
  return (
    <pre>
      {unkeyed(
        parts,
        (part, at) => at % 2 === 0 && <span className={toneAt(at) && `${toneAt(at)} toned`}>{part}</span>,
      )}
    </pre>
  )
}
