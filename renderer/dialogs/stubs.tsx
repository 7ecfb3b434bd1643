// Dialogs about the stubs: what Write the Fakes left, where a name is used, and how they differ from the real tools.
import type { NameUses } from '@shared/authoring'
import type { Answer, Params } from '@shared/contract'
import { counted } from '@shared/text'
import { snippetNumbers } from '@shared/transcript'
import { promptText } from '../editor/documents'
import { focusPrompt, setPromptText } from '../editor/prompt-editor'
import { focusStubs } from '../editor/stub-editor'
import { ask } from '../state/bridge'
import { revealCell } from '../state/changes'
import { activeTabId, closeDialog, useTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Link } from '../ui/buttons'
import { Field, Form, Modal } from '../ui/modal'
import { Sheet } from '../ui/sheet'
import { Message, unkeyed } from '../ui/text'

export function FakesDialog({ summary, left }: Answer<'writeFakes'>) {
  return (
    <Modal title="The fakes">
      <p>{summary}</p>
      <Sheet label="Stubs with no body">
        <ul className="plain-list">
          {left.map(({ name, reason }) => (
            <li key={name}>
              <code>{name}</code>: {reason}.
            </li>
          ))}
        </ul>
      </Sheet>
    </Modal>
  )
}

export function UsesDialog({
  kind,
  place,
  found,
}: {
  kind: 'rename' | 'uses'
  place: Params<'nameUses'>
  found: NameUses
}) {
  const unsure = found.uses.filter(({ isUnsure }) => isUnsure).length
  const rename = async (field: (name: string) => string) => {
    const prompt = await ask('rename', { ...place, name: field('name') })
    if (prompt !== promptText()) setPromptText(prompt)
  }
  if (kind === 'uses')
    return (
      <Modal title={`${counted(found.total, 'use')} of ${found.label}`}>
        <UseList found={found} />
      </Modal>
    )
  return (
    <Modal title={`Rename ${found.label}`}>
      <Form submitLabel="Rename" onSubmit={rename}>
        <Field label="New name" hint="Scripts and recorded calls follow, and the snippets are replayed.">
          {(id) => (
            <input
              id={id}
              name="name"
              className="mono"
              defaultValue={found.name}
              onFocus={({ target }) => target.select()}
              required
            />
          )}
        </Field>
        <UseList found={found} />
        {unsure > 0 && (
          <p className="warning toned">
            {counted(unsure, 'use')} marked "unsure" may be of another type, and will be left.
          </p>
        )}
      </Form>
    </Modal>
  )
}

function UseList({ found: { uses, total } }: { found: NameUses }) {
  const numbers = snippetNumbers(useTab(({ view }) => view.cells))
  return (
    <Sheet label="Uses">
      <ul className="plain-list uses">
        {unkeyed(uses, ({ owner, line, column, text, isUnsure }) => {
          const go = () => {
            closeDialog()
            const at = { line, column, endLine: line, endColumn: column }
            setTimeout(() =>
              owner === 'prompt'
                ? focusPrompt(at)
                : 'cellId' in owner
                  ? revealCell(owner.cellId, line)
                  : focusStubs({ ...owner, ...at }),
            )
          }
          const label =
            owner === 'prompt'
              ? owner
              : 'cellId' in owner
                ? `snippet ${numbers.get(owner.cellId)}`
                : (owner.module ?? 'stubs')
          return (
            <li>
              <Link onClick={go}>{`${label}, line ${line}`}</Link>
              <span className="mono">{text}</span>
              {isUnsure && <span className="badge warning">unsure</span>}
            </li>
          )
        })}
      </ul>
      {total > uses.length && <p className="muted">{total - uses.length} more are not listed.</p>}
    </Sheet>
  )
}

export function StubDifferencesDialog({ differences }: { differences: string[] }) {
  const { answer: broken, error } = useAnswer('once', () => ask('brokenByTools', activeTabId()))
  return (
    <Modal title="The stubs differ from the real tools">
      <Form submitLabel="Update the stubs" onSubmit={() => ask('updateStubs', activeTabId())}>
        <Sheet label="Differences">
          <ul className="plain-list">
            {unkeyed(differences, (difference) => (
              <li>
                <Message text={difference} />
              </li>
            ))}
          </ul>
        </Sheet>
        <Sheet label="What that breaks" error={error} waiting="Replaying the snippets…">
          {broken && (
            <ul className="plain-list">
              {broken.length === 0 && <li>No snippet that ran fails in a replay with the new stubs.</li>}
              {unkeyed(broken, (text) => (
                <li>
                  <Message text={text} />
                </li>
              ))}
            </ul>
          )}
        </Sheet>
      </Form>
    </Modal>
  )
}
