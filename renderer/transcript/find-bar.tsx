// Finds text in every entry, drawn or not, and highlights it in those that are.
import { streamText } from '@shared/results'
import type { Entry } from '@shared/transcript'
import { ChevronDown, ChevronUp, X } from 'lucide-react'
import { type KeyboardEvent, type RefObject, useEffect, useMemo, useRef, useState } from 'react'
import { focusPrompt } from '../editor/prompt-editor'
import { revealEntry } from '../state/changes'
import { useStore, useTab } from '../state/store'
import { IconButton } from '../ui/buttons'

const MAX_HIGHLIGHTS = 1_000

export function FindBar({ scroller }: { scroller: RefObject<HTMLElement | null> }) {
  const entries = useTab(({ view }) => view.entries)
  const request = useStore((state) => state.find)
  const [query, setQuery] = useState('')
  const [at, setAt] = useState(0)
  const input = useRef<HTMLInputElement>(null)
  const matches = useMemo(() => matching(entries, query), [entries, query])

  useEffect(() => void (request && input.current?.select()), [request])
  useEffect(() => highlight(scroller.current, query), [scroller, query])

  const show = (found: Entry[], index: number) => {
    const wrapped = (index + found.length) % Math.max(found.length, 1)
    setAt(wrapped)
    if (found[wrapped]) revealEntry(found[wrapped].id)
  }
  const close = () => {
    useStore.setState({ find: null })
    focusPrompt()
  }
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Enter') show(matches, at + (event.shiftKey ? -1 : 1))
    else if (event.key === 'Escape') close()
    else return
    event.preventDefault()
  }
  return (
    <search className="strip find-bar">
      <input
        className="grow"
        ref={input}
        aria-label="Find in the transcript"
        placeholder="Find in the transcript"
        value={query}
        onKeyDown={onKeyDown}
        onChange={({ target }) => {
          setQuery(target.value)
          show(matching(entries, target.value), 0)
        }}
      />
      <output className="muted">
        {query && (matches.length > 0 ? `Entry ${at + 1} of ${matches.length}` : 'No match')}
      </output>
      <IconButton icon={ChevronUp} label="Previous match" onClick={() => show(matches, at - 1)} />
      <IconButton icon={ChevronDown} label="Next match" onClick={() => show(matches, at + 1)} />
      <IconButton icon={X} label="Close find" onClick={close} />
    </search>
  )
}

function patternOf(query: string, flags: string): RegExp {
  return new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), flags)
}

function matching(entries: readonly Entry[], query: string): Entry[] {
  const pattern = patternOf(query, 'i')
  const textsOf = ({ title, source, recorded }: Entry) => [
    title,
    source,
    streamText(recorded?.output ?? []),
    recorded?.value,
    recorded?.error,
  ]
  return query ? entries.filter((entry) => textsOf(entry).some((text) => text && pattern.test(text))) : []
}

/** Keeps the highlights current as entries scroll in. @returns how to stop */
function highlight(root: HTMLElement | null, query: string): (() => void) | undefined {
  if (!root || !query) return undefined
  const paint = () => {
    // A match may span several coloured pieces.
    const pieces: { node: Node; start: number }[] = []
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
    let text = ''
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      pieces.push({ node, start: text.length })
      text += node.nodeValue
    }
    const ranges = [...text.matchAll(patternOf(query, 'gi'))]
      .slice(0, MAX_HIGHLIGHTS)
      .flatMap(({ index, 0: { length } }) => {
        const [first, last] = [index, index + length - 1].map((offset) =>
          pieces.findLast(({ start }) => start <= offset),
        )
        if (!first || !last) return []
        return [
          new StaticRange({
            startContainer: first.node,
            startOffset: index - first.start,
            endContainer: last.node,
            endOffset: index + length - last.start,
          }),
        ]
      })
    CSS.highlights.set('found', new Highlight(...ranges))
  }
  const observer = new MutationObserver(paint)
  observer.observe(root, { childList: true, subtree: true })
  paint()
  return () => {
    observer.disconnect()
    CSS.highlights.delete('found')
  }
}
