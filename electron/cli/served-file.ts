// The session file to which `serve --record` adds each call. It is read again for each write, under a lock, because
// another server or an editor may have added to it meanwhile.
import { existsSync } from 'node:fs'
import { isFramework, PROFILE_DEFAULTS, type ProfileName } from '@shared/settings'
import { messageOf } from '@shared/text'
import { type Cell, isSnippet, snippet } from '@shared/transcript'
import { lock } from 'proper-lockfile'
import {
  EMPTY_DOCUMENT,
  type Engine,
  FileError,
  NewestWins,
  openSessionFile,
  reasonOf,
  type SessionDocument,
  SessionSecrets,
  sameResult,
  saveSessionFile,
  type Toolbox,
  withFileNameInErrors,
  withLackedTools,
  withSavedTools,
} from '../engine/api'
import type { SavingOptions } from './saving'
import { warn } from './text'

/** The retries outlast the ten seconds after which the lock of a killed server counts as stale. */
const LOCKING = {
  realpath: false,
  retries: { retries: 300, minTimeout: 5, maxTimeout: 50, randomize: true },
  onCompromised: () => {},
}

export class ServedFile {
  /** The seed that the file gives its next cell. */
  nextSeed = 0
  /** In the order in which the calls came, which is the order in which they replay. One with no cells is still running. */
  private unwritten: { cells?: Cell[]; offered?: Toolbox; profile: ProfileName; ended: Promise<void> }[] = []
  private readonly served: Cell[] = []
  private lastReport: string | null | undefined
  private hasAdded = false
  private lastWritten = EMPTY_DOCUMENT
  private readonly writes = new NewestWins()

  private constructor(
    private readonly path: string,
    private readonly whenNew: SessionDocument,
    /** All that have been offered. A host may add one as it goes. */
    private tools: Toolbox['tools'],
    private readonly keepsSecrets: boolean,
  ) {}

  /** The file is written at once, so that a bad path fails before an agent is served. */
  static async open(
    path: string,
    served: SessionDocument,
    toolbox: Toolbox,
    { keepSecrets = false }: SavingOptions,
  ): Promise<ServedFile> {
    const { profile } = served.settings
    const settings = { ...served.settings, profile: isFramework(profile) ? profile : ('python_repl' as const) }
    const { tools } = toolbox.under(profile)
    const whenNew = withSavedTools({ ...served, cells: [], settings }, tools.values())
    if (toolbox.tools.size > 0) warn(`warning: ${path} will hold what real tools answer, which may be private data.`)
    const file = new ServedFile(path, whenNew, tools, keepSecrets)
    await file.writeTo(path)
    return file
  }

  /** If the file cannot be written now, as when an edit has broken it, the call waits for the next write. */
  async add(running: Promise<{ cells: Cell[]; offered: Toolbox }>, profile: ProfileName): Promise<void> {
    const call: ServedFile['unwritten'][number] = {
      profile,
      ended: running.then(
        (ran) => void Object.assign(call, ran),
        () => void this.unwritten.splice(this.unwritten.indexOf(call), 1),
      ),
    }
    this.unwritten.push(call)
    await call.ended
    await this.writes.run(() => this.writeTo(this.path)).catch((error: unknown) => warn(messageOf(error)))
  }

  /** Calls that the file would not take go to one beside it. */
  async close(engine: Engine): Promise<void> {
    await Promise.all(this.unwritten.map(({ ended }) => ended))
    await this.writes.run(async () => {
      // What the snippets made from a secret is found by a replay, which is too slow to do after each call.
      const served = { ...this.lastWritten, cells: this.served }
      const masked = this.lastReport ? await engine.maskSecrets(served, { isRecorded: true }) : null
      const asWritten = masked?.secrets.mask(served).cells ?? []
      const renewed = (cell: Cell) => {
        const isThis = ({ source, recorded }: Cell) =>
          source === cell.source && recorded && cell.recorded && sameResult(recorded, cell.recorded)
        return { ...cell, recorded: masked?.document.cells[asWritten.findIndex(isThis)]?.recorded ?? cell.recorded }
      }
      if (this.unwritten.length === 0 && !masked) return
      await this.writeTo(this.path, renewed).catch(async () => {
        if (this.unwritten.length === 0) return
        const spare = `${this.path.replace(/\.py$/, '')}-${process.pid}.py`
        await this.writeTo(spare)
        warn(`The calls that could not be added to ${this.path} are in ${spare}.`)
      })
    })
  }

  /** @param change is applied to the cells that are there already */
  private writeTo(path: string, change = (cell: Cell) => cell): Promise<void> {
    return withFileNameInErrors(path, async () => {
      // A folder that cannot be written must fail at once, and only a lock that is held be waited for.
      const unlock = await lock(path, { ...LOCKING, retries: 0 })
        .catch((error: NodeJS.ErrnoException) =>
          error.code === 'ELOCKED' ? lock(path, LOCKING) : Promise.reject(error),
        )
        .catch((error: unknown) => Promise.reject(new FileError(`cannot be written: ${reasonOf(error)}`)))
      try {
        const opened = existsSync(path) ? await openSessionFile(path) : null
        const { cells, settings, ...rest } = opened?.document ?? this.whenNew
        const seed = rest.seed ?? this.whenNew.seed ?? 0
        const firstRunning = this.unwritten.findIndex((call) => !call.cells)
        const added = this.unwritten.slice(0, firstRunning < 0 ? undefined : firstRunning)
        // A file has one profile. Code Mode can replay the calls of both tools, so it wins.
        const profile = added.some((call) => call.profile === 'code-mode') ? 'code-mode' : settings.profile
        const served = this.whenNew.settings.profile
        if (profile !== served && (isFramework(profile) || isFramework(served)))
          throw new FileError(`has the profile ${settings.profile}, so calls under ${served} need another file`)
        // Where variables persist, this server's sandbox is not the one that the earlier calls ran in.
        const startsAnew =
          added.length > 0 && cells.length > 0 && !this.hasAdded && PROFILE_DEFAULTS[profile].keepsState
        const restart = startsAnew ? [snippet('', { kind: 'restart' })] : []
        const tools = new Map([...this.tools, ...added.flatMap(({ offered }) => [...(offered?.tools ?? [])])])
        const lackedBy = (had?: Toolbox['tools']) => [...tools].flatMap(([name, tool]) => (had?.has(name) ? [] : tool))
        const late = lackedBy(this.tools)
        const fresh = added.flatMap(
          (call) => call.cells?.map((cell) => withLackedTools(cell, lackedBy(call.offered?.tools))) ?? [],
        )
        // A later call may pass on a secret that only an earlier one showed to be one.
        this.served.push(...fresh)
        const secrets = this.keepsSecrets
          ? null
          : await SessionSecrets.of({ ...this.whenNew, cells: this.served }, { isRecorded: true })
        const all = [...cells.map((cell) => withLackedTools(change(cell), late)), ...restart, ...fresh]
        const clear = withSavedTools({ ...rest, seed, settings: { ...settings, profile }, cells: all }, late)
        await saveSessionFile(path, secrets?.mask(clear) ?? clear, opened)
        if (secrets?.report && secrets.report !== this.lastReport) warn(`${path}: ${secrets.report}`)
        this.lastReport = secrets?.report
        this.lastWritten = clear
        this.tools = tools
        this.unwritten.splice(0, added.length)
        this.hasAdded ||= added.length > 0
        const counted = PROFILE_DEFAULTS[profile].keepsState ? [] : all.filter(isSnippet)
        this.nextSeed = seed + counted.length
      } finally {
        await unlock()
      }
    })
  }
}
