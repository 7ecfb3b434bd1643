// Keeps session files up to date with what a command does on Monty.
import { messageOf } from '@shared/text'
import { readBytes, saveSessionFile } from '../../files/disk'
import { type SessionDocument, withFileNameInErrors } from '../../files/document'
import { moveAside } from '../../files/move-aside'
import { loadParser } from '../../python/syntax'
import { maskSession } from '../../secrets/mask-session'
import { SessionSecrets } from '../../secrets/session-secrets'
import { type Services, startServices } from '../../session/services'
import { confirmByReplay } from './confirm'
import { type ObservedRun, snippetsOf } from './observed'
import { documentOf, withGapsNoted } from './observed-document'
import { Capture } from './wire/capture'
import { runsOf } from './wire/seen-runs'

export interface RecordedFile {
  path: string
  document: SessionDocument
  /** What it lacks, and anything else that the user should know. */
  notes: string[]
}

/** Often, so that the sessions of several workers keep their order. */
const READ_EVERY_MS = 25
const WRITE_EVERY_MS = 1_000
/** The agent may need the processor, so writing takes no more than this share of the time. */
const WRITING_SHARE = 0.05

export class Recorder {
  private readonly capture: Capture
  private readonly startedAt = new Date()
  private readonly timer = setInterval(() => this.follow(), READ_EVERY_MS)
  /** Where each run goes, and the bytes that were last written there. */
  private readonly files: { path: string; bytes?: Buffer; movedAside: string | null }[] = []
  private pathCount = 0
  private hasNews = false
  private writing: Promise<unknown> | null = null
  private nextWriteAt = performance.now() + WRITE_EVERY_MS

  constructor(
    private readonly path: string,
    environment: NodeJS.ProcessEnv,
    private readonly keepsSecrets: boolean,
  ) {
    this.capture = new Capture(environment)
  }

  /** What `MONTY_BIN` must name for the command. */
  get shim(): string {
    return this.capture.shim
  }

  get workerCount(): number {
    return this.capture.workerCount
  }

  /** Once the command has ended. */
  async finish(): Promise<RecordedFile[]> {
    clearInterval(this.timer)
    await Promise.all([this.capture.close(), this.writing, loadParser()])
    const recorded: RecordedFile[] = []
    let services: Services | undefined
    try {
      for (const [at, run] of runsOf(this.capture.sessions, this.startedAt, true).entries()) {
        const { document, gaps } = documentOf(run)
        gaps.push(...this.capture.problems)
        // Written first, so that nothing is lost if the replay is interrupted.
        const secrets = await this.secretsOf(document)
        recorded[at] = await this.write(at, secrets?.mask(document) ?? document, gaps, secrets?.report)
        if (!needsReplay(run, document) && !secrets?.hasAny) continue
        services ??= await startServices()
        const confirmed = await confirmByReplay(services, run, document)
        const masked = secrets && (await maskSession(services, confirmed.document, { isRecorded: true }))
        recorded[at] = await this.write(
          at,
          (masked ?? confirmed).document,
          [...gaps, ...confirmed.gaps],
          masked?.report,
        )
      }
    } finally {
      services?.pool.close()
    }
    return recorded
  }

  private follow(): void {
    if (this.capture.readMore()) this.hasNews = true
    const startedAt = performance.now()
    if (!this.hasNews || this.writing || startedAt < this.nextWriteAt) return
    this.hasNews = false
    // What fails here fails again at the end, and is reported then.
    this.writing = this.writeSoFar()
      .catch(messageOf)
      .finally(() => {
        this.writing = null
        this.nextWriteAt = startedAt + Math.max(WRITE_EVERY_MS, (performance.now() - startedAt) / WRITING_SHARE)
      })
  }

  private async writeSoFar(): Promise<void> {
    await loadParser()
    for (const [at, run] of runsOf(this.capture.sessions, this.startedAt, false).entries()) {
      const { document, gaps } = documentOf(run)
      await this.write(at, (await this.secretsOf(document))?.mask(document) ?? document, gaps)
    }
  }

  private async secretsOf(document: SessionDocument): Promise<SessionSecrets | null> {
    return this.keepsSecrets ? null : SessionSecrets.of(document, { isRecorded: true })
  }

  /** A file that someone has edited meanwhile is theirs, and the recording goes on in the next one. */
  private async write(
    index: number,
    document: SessionDocument,
    gaps: string[],
    masked?: string | null,
  ): Promise<RecordedFile> {
    let file = this.files[index]
    const onDisk = file?.bytes && (await readBytes(file.path).catch(() => null))
    if (!file || (onDisk && file.bytes && !onDisk.equals(file.bytes))) {
      const path = this.nextPath()
      file = this.files[index] = { path, movedAside: await withFileNameInErrors(path, () => moveAside(path)) }
    }
    const { path, movedAside } = file
    const { bytes, written, warning } = await withFileNameInErrors(path, () =>
      saveSessionFile(path, withGapsNoted(document, gaps), null),
    )
    file.bytes = bytes
    const notes = [movedAside && `The ${path} that was there is now ${movedAside}.`, masked, ...gaps, warning]
    return { path, document: written, notes: notes.filter((note) => typeof note === 'string') }
  }

  private nextPath(): string {
    return ++this.pathCount === 1 ? this.path : this.path.replace(/(\.py)?$/, `-${this.pathCount}$1`)
  }
}

/** Most results can be written from the wire alone, and then the user is not kept waiting. */
function needsReplay(run: ObservedRun, { settings }: SessionDocument): boolean {
  const hasDroppedVariables = Object.keys(settings.env ?? {}).length < Object.keys(run.settings.env ?? {}).length
  return hasDroppedVariables || snippetsOf(run).some(({ isSameAs }) => isSameAs)
}
