import { stat } from 'node:fs/promises'

/** A text that changes when the file does, also when it goes or cannot be read. */
export function stampOf(path: string): Promise<string> {
  return stat(path).then(({ mtimeMs, size }) => `${mtimeMs} ${size}`, String)
}
