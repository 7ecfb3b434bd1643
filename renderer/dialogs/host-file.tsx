// One of the host's files: its text to edit, its table or its picture, and what the snippets have changed in it.
import { MAX_SHOWN_FILE_BYTES } from '@shared/bounds'
import { type FileView, nameOf, pathIn } from '@shared/files'
import { formatBytes } from '@shared/text'
import { tableOfCsv } from '@shared/values/csv'
import { useDeferredValue, useMemo, useState } from 'react'
import { addToPrompt } from '../commands/cells'
import { ask, send } from '../state/bridge'
import { setLayout, withdrawOffers } from '../state/changes'
import { activeTabId, closeDialog, toast, useTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { useKeptText } from '../state/use-kept-text'
import { Button, Segmented } from '../ui/buttons'
import { Diff } from '../ui/diff'
import { Field, Form, Modal } from '../ui/modal'
import { Sheet } from '../ui/sheet'
import { UnsavedTableOrChart } from '../values/table-or-chart'
import { DIALOG_PAGE_ROWS } from './table'

export function FileDialog({ path }: { path: string }) {
  const { answer: file, error } = useAnswer(path, () => ask('viewFile', { ...activeTabId(), path }))
  return (
    <Modal title={path} shape="wide">
      {file ? (
        <FileForm file={file} />
      ) : (
        <Sheet label="Text" error={error}>
          {null}
        </Sheet>
      )}
    </Modal>
  )
}

function FileForm({ file }: { file: FileView }) {
  const { path, diff, change, size, isCut, picture } = file
  const [startLabel, textAtStart] = change ? ['at the start', file.textAtStart] : ['text', file.text]
  const views = {
    changes: change !== 'added' && diff,
    now: change && file.text,
    [startLabel]: textAtStart,
  }
  const [edited, setEdited] = useKeptText(`file ${path}`)
  const latest = useDeferredValue(change ? file.text : (edited ?? file.text))
  const table = useMemo(
    () => (latest && /\.[ct]sv$/i.test(path) ? tableOfCsv(latest, isCut) : null),
    [latest, path, isCut],
  )
  const texts = Object.entries(views).flatMap(([name, text]) => (typeof text === 'string' ? name : []))
  const withTable = table ? texts.toSpliced(texts[0] === 'changes' || edited !== null ? 1 : 0, 0, 'table') : texts
  const offered = picture ? withTable.toSpliced(edited === null ? 0 : 1, 0, 'picture') : withTable
  const [shown, setShown] = useState(offered[0] ?? '')
  // What a snippet wrote comes from running it, and is not the session's to keep.
  const isEditable = shown === startLabel && !isCut
  const save = async () => {
    if (edited !== null) await ask('writeFile', { ...activeTabId(), path, text: edited, isNew: false })
    setEdited(null)
  }
  const insertCode = async () => {
    const code = await ask('readingCode', { ...activeTabId(), path })
    closeDialog()
    setTimeout(addToPrompt, 0, code)
  }
  const saveToDisk = async () => (await send('saveFileToDisk', { ...activeTabId(), path })) && toast('Saved')
  const facts = [
    formatBytes(size),
    change && `${change} by a snippet`,
    offered.length === 0 && 'not text, or too large to show',
    shown !== 'picture' && offered.length > 0 && isCut && `only the first ${MAX_SHOWN_FILE_BYTES / 1e6} MB is shown`,
    edited !== null && 'your edit is kept here until you apply or discard it',
  ]
  const extra = (
    <>
      <Button disabled={change === 'deleted'} onClick={saveToDisk}>
        Save to disk…
      </Button>
      <Button disabled={change === 'deleted'} onClick={insertCode}>
        Insert the code that reads it
      </Button>
      {edited !== null && <Button onClick={() => setEdited(null)}>Discard the edit</Button>}
    </>
  )
  return (
    <Form submitLabel={edited === null ? 'Done' : 'Apply'} onSubmit={save} extra={extra}>
      <div className="row">
        <span className="muted grow">{facts.filter(Boolean).join(' · ')}</span>
        {offered.length > 1 && <Segmented label="Show" value={shown} options={offered} onChange={setShown} />}
      </div>
      {table && shown === 'table' ? (
        <UnsavedTableOrChart table={table} pageRows={DIALOG_PAGE_ROWS} />
      ) : picture && shown === 'picture' ? (
        <Picture source={picture} name={nameOf(path)} />
      ) : shown === 'changes' ? (
        <Diff text={diff ?? ''} className="file-text" />
      ) : (
        shown && (
          <textarea
            aria-label="Text"
            className="mono file-text"
            wrap="off"
            readOnly={!isEditable}
            value={(shown === 'now' ? file.text : (edited ?? textAtStart)) ?? ''}
            onChange={({ target }) => setEdited(target.value)}
          />
        )
      )}
    </Form>
  )
}

/** Only ever in an `img`, where an SVG runs no script and loads nothing. */
function Picture({ source, name }: { source: string; name: string }) {
  const [isBroken, setBroken] = useState(false)
  if (isBroken)
    return (
      <p className="callout warning">
        This picture cannot be drawn: the file is damaged, or its SVG is not well-formed XML.
      </p>
    )
  return <img className="file-picture" src={source} alt={name} onError={() => setBroken(true)} />
}

export function NewFileDialog({ path }: { path?: string }) {
  const folder = useTab(({ view }) => view.settings.cwd ?? view.mounts[0]?.path ?? '/data')
  const [text, setText] = useKeptText('new file')
  const add = async (field: (name: string) => string) => {
    await ask('writeFile', { ...activeTabId(), path: pathFrom(folder, field('path')), text: text ?? '', isNew: true })
    setText(null)
    setLayout({ hostTab: 'files' })
  }
  return (
    <Modal title="New file" shape="wide">
      <Form submitLabel="Add" onSubmit={add}>
        <Field label="Path in the sandbox" hint="One that ends in a slash is an empty folder.">
          {(id) => (
            <input
              id={id}
              name="path"
              className="mono"
              defaultValue={path}
              placeholder={pathIn(folder, 'notes.txt')}
              required
            />
          )}
        </Field>
        <textarea
          aria-label="Text"
          className="mono file-text"
          wrap="off"
          value={text ?? ''}
          onChange={({ target }) => setText(target.value)}
        />
      </Form>
    </Modal>
  )
}

export function RenameFileDialog({ path }: { path: string }) {
  const rename = (field: (name: string) => string) => {
    const target = pathFrom(path.slice(0, path.lastIndexOf('/')), field('target')).replace(/\/$/, '')
    withdrawOffers(path)
    return ask('renameFile', { ...activeTabId(), path, target })
  }
  return (
    <Modal title={`Rename ${path}`}>
      <Form submitLabel="Rename" onSubmit={rename}>
        <Field label="New path">
          {(id) => <input id={id} name="target" className="mono" defaultValue={path} required />}
        </Field>
      </Form>
    </Modal>
  )
}

function pathFrom(folder: string, typed: string): string {
  return typed.startsWith('/') ? typed : pathIn(folder, typed)
}
