import { useStore } from './store'

/** Whether the find bar's query is in this text, which must then not stay folded. */
export function useIsFound(text: string): boolean {
  return useStore(({ find }) => Boolean(find?.query) && text.toLowerCase().includes(find?.query.toLowerCase() ?? ''))
}
