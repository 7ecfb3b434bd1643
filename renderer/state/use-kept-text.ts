import { useReducer } from 'react'
import { useTab } from './store'

const kept = new Map<string, string>()

/** Text that has been typed and not applied. It outlives its field, so that closing a dialog or a tab loses nothing. */
export function useKeptText(field: string): [text: string | null, set: (text: string | null) => void] {
  const key = `${useTab(({ info }) => info.id)} ${field}`
  const [, redraw] = useReducer((count: number) => count + 1, 0)
  const set = (text: string | null) => {
    if (text === null) kept.delete(key)
    else kept.set(key, text)
    redraw()
  }
  return [kept.get(key) ?? null, set]
}

/** The same, for a field that starts empty. */
export function useKeptField(field: string): [text: string, set: (text: string) => void] {
  const [text, set] = useKeptText(field)
  return [text ?? '', (typed) => set(typed || null)]
}
