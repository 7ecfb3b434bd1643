// A stub file of a tab that is kept in step with a .pyi in the user's project. The file gets the declarations, and the
// bodies stay in the session.
import { unwatchFile, watchFile } from 'node:fs'
import { stubSource, withStubFile } from '@shared/stubs'
import { messageOf } from '@shared/text'
import type { StubLink } from '@shared/workspace'
import pLimit from 'p-limit'
import {
  decodeText,
  driftOf,
  encodeText,
  loadStubMerging,
  readBytes,
  type Session,
  syntaxErrorInStubs,
  writeBytes,
} from '../../engine/api'

/** What the file and the stubs' declarations were when the two were last in step. */
export interface StoredLink extends Pick<StubLink, 'path' | 'module'> {
  inStep: { file: string; stubs: string } | null
  /** The stubs' old text is then no edit of the user's, and must not be written over the file without a question. */
  isLoadUndone?: boolean
}

const POLL_MS = 500

/** Whatever their layout, as when the file is an export of the stubs. */
async function declareTheSame(a: string, b: string): Promise<boolean> {
  const [first, second] = [withStubFile([], null, a), withStubFile([], null, b)]
  const drifts = await Promise.all([driftOf(first, second), driftOf(second, first)])
  return Boolean(a.trim() && b.trim()) && drifts.every(({ differences }) => differences.length === 0)
}

export class LinkedStubs {
  problem: StubLink['problem'] = null
  private readonly oneAtATime = pLimit(1)
  private readonly follow = () => void this.sync()
  private timer: NodeJS.Timeout | undefined
  private isClosed = false

  constructor(
    readonly stored: StoredLink,
    private readonly session: () => Session,
    private readonly onChange: () => void,
  ) {
    watchFile(stored.path, { interval: POLL_MS, persistent: false }, this.follow)
    this.touch()
  }

  get info(): StubLink {
    return { path: this.stored.path, module: this.stored.module, problem: this.problem }
  }

  /** The stubs may have changed. */
  touch(): void {
    clearTimeout(this.timer)
    this.timer = setTimeout(this.follow, POLL_MS).unref()
  }

  /** @param winner the side that stands, where both have changed */
  sync(winner?: 'file' | 'stubs'): Promise<void> {
    return this.oneAtATime(async () => {
      if (this.isClosed) return
      this.problem = await this.bringInStep(winner).catch((error: unknown) => ({ message: messageOf(error) }))
      this.onChange()
    })
  }

  close(): void {
    this.isClosed = true
    clearTimeout(this.timer)
    unwatchFile(this.stored.path, this.follow)
  }

  private async bringInStep(winner?: 'file' | 'stubs'): Promise<StubLink['problem']> {
    const { path, module, inStep } = this.stored
    const { declarationsOnly, lostBodies, withBodiesKept } = await loadStubMerging()
    const { text: file, style } = decodeText(await readBytes(path))
    const { host, revisions } = this.session()
    const source = stubSource(host.stubs, module)
    // Nothing that is half typed goes either way.
    if (
      syntaxErrorInStubs([
        { module, source },
        { module: 'file', source: file },
      ]) &&
      !winner
    )
      return this.problem
    // A file that has bodies of its own gets the whole text, so that it loses none.
    const hasBodies = declarationsOnly(file).trim() !== file.trim()
    const sent = (text: string) => (hasBodies ? text : declarationsOnly(text))
    const isSame = sent(source).trim() === file.trim() || (!inStep && (await declareTheSame(source, file)))
    const [fileChanged, stubsChanged] = inStep
      ? [file !== inStep.file, sent(source) !== inStep.stubs]
      : [file.trim() !== '', source.trim() !== '']
    const haveBothChanged = this.stored.isLoadUndone || (fileChanged && stubsChanged)
    if (haveBothChanged && !isSame && !winner) return { conflict: 'and the stubs have both changed' }
    this.stored.isLoadUndone = false
    if (isSame || (!fileChanged && !stubsChanged && !winner)) this.stored.inStep = { file, stubs: sent(source) }
    else if (winner ? winner === 'file' : fileChanged) {
      const merged = hasBodies ? file : withBodiesKept(file, source)
      const [lost, ...others] = hasBodies || winner ? [] : lostBodies(source, merged)
      if (lost)
        return {
          conflict: `no longer declares ${lost}${others.length > 0 ? ` and ${others.length} more` : ''}, so loading it would lose a body`,
        }
      const takeBack = host.rewriteStubs(withStubFile(host.stubs, module, merged))
      const undo = () => {
        this.stored.isLoadUndone = true
        takeBack()
      }
      revisions.withUndo('Load Linked Stubs', () => {}, undo)
      this.stored.inStep = { file, stubs: sent(merged) }
    } else {
      await writeBytes(path, encodeText(sent(source), style))
      this.stored.inStep = { file: sent(source), stubs: sent(source) }
    }
    return null
  }
}
