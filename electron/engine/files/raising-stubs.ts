// A stub whose whole body is `raise NotImplementedError('text')` is a placeholder, and gets generated values. In files of
// earlier releases it raised. Where a file has recorded that error, the stub keeps it as its script.
import { chunksOf } from '../python/chunks'
import type { SessionDocument } from './document'

const RAISING_STUB =
  /^(?:async )?def (?<name>\w+)\(.*?:\s*(?:""".*?"""\s*)?raise (?<error>NotImplementedError\((['"])(?<text>[^\n]+)\3\))\s*(?:#[^\n]*\s*)*$/s

export function withRecordedRaises<D extends SessionDocument>(document: D): D {
  const behaviours = { ...document.settings.behaviours }
  for (const { module, source } of document.stubs)
    for (const chunk of source.includes('NotImplementedError') ? chunksOf(source) : []) {
      const { name, error = '', text = '' } = RAISING_STUB.exec(chunk.text)?.groups ?? {}
      const key = module ? `${module}.${name}` : name
      if (key && name && !behaviours[key] && wasRaised(document, key, text)) behaviours[key] = { raises: error }
    }
  const isSame = Object.keys(behaviours).length === Object.keys(document.settings.behaviours).length
  return isSame ? document : { ...document, settings: { ...document.settings, behaviours } }
}

function wasRaised({ cells, settings }: SessionDocument, stub: string, text: string): boolean {
  // In a recording it is the real tool that raised.
  if (settings.answers) return false
  const isRaise = (line: string) => line.startsWith(`${stub}(`) && line.includes('!> NotImplementedError(')
  return cells.some(({ recorded }) => recorded?.calls?.some(isRaise) || recorded?.error?.includes(text))
}
