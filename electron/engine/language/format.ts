import { messageOf } from '@shared/text'

/** Formats with Ruff, keeping the author's quotes. Throws if the code cannot be parsed. */
export async function format(source: string): Promise<string> {
  const { Workspace, PositionEncoding } = await import('@astral-sh/ruff-wasm-nodejs')
  const workspace = new Workspace(
    { 'target-version': 'py314', format: { 'quote-style': 'preserve' } },
    PositionEncoding.Utf16,
  )
  try {
    const formatted = workspace.format(source)
    return source.endsWith('\n') ? formatted : formatted.trimEnd()
  } catch (error) {
    throw new Error(`Not formatted: ${messageOf(error)}`)
  } finally {
    workspace.free()
  }
}
