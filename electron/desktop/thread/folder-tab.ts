// A tab with the report on a folder of runs, or with the marks of a folder of answers. While it is in front it follows the folder.
import { basename } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '@shared/text'
import type { AppEvent, FolderView } from '@shared/workspace'
import type { Engine, Marking, Runs } from '../../engine/api'

/** Gives what to try, uses it, and lets go of it. It is asked anew for each try, so that an edit to the tools counts. */
export type Change = { name: string; use<T>(work: (change: Parameters<Runs['try']>[0]) => Promise<T>): Promise<T> }

const MIN_REST_MS = 1_000
/** Looking at a large folder takes at most a fifth of the time. */
const REST_PER_WORK = 4
const PROGRESS_EVERY_MS = 100

export class FolderTab {
  view: FolderView
  lastChange: Change | null = null
  private opened: { engine: Engine; contents: Promise<Runs | Marking> } | undefined
  private following: AbortController | null = null
  private job = new AbortController()
  private progressAt = 0

  constructor(
    readonly id: string,
    readonly path: string,
    readonly lesson: string | undefined,
    private readonly engine: () => Engine,
    private readonly emit: (event: AppEvent) => void,
  ) {
    const unread = { report: null, marks: null, problem: null, job: null, tried: null }
    this.view = { id, path, title: `${basename(path)}/`, lesson: lesson ? basename(lesson) : null, ...unread }
  }

  get contents(): Promise<Runs | Marking> {
    const [engine, { lesson, path }] = [this.engine(), this]
    if (this.opened?.engine !== engine)
      this.opened = { engine, contents: lesson ? engine.openMarking(lesson, [path]) : engine.openRuns([path]) }
    return this.opened.contents
  }

  get runs(): Promise<Runs> {
    return this.contents.then((contents) =>
      'marks' in contents ? Promise.reject(new Error('This folder holds answers, and not runs.')) : contents,
    )
  }

  setInFront(isInFront: boolean): void {
    if (isInFront === Boolean(this.following)) return
    this.following?.abort()
    this.following = isInFront ? new AbortController() : null
    if (this.following) void this.follow(this.following.signal)
  }

  async try(change: Change): Promise<void> {
    this.stop()
    this.job = new AbortController()
    const { signal } = this.job
    const runs = await this.runs
    const label = `Trying ${change.name}`
    this.lastChange = change
    this.update({ job: { label, done: 0, total: runs.files.length, canStop: true } })
    try {
      const onProgress = (done: number, total: number) => this.showProgress({ label, done, total, canStop: true })
      const tried = await change.use((given) => runs.try(given, { signal, onProgress }))
      if (this.job.signal === signal) this.update({ tried: { ...tried, name: change.name, isStale: false } })
    } finally {
      if (this.job.signal === signal) this.update({ job: null })
    }
  }

  forgetChange(): void {
    this.update({ tried: null })
  }

  stop(): void {
    this.job.abort()
  }

  close(): void {
    this.stop()
    this.setInFront(false)
  }

  private async follow(signal: AbortSignal): Promise<void> {
    // What was under way when the tab last left the front has not been shown.
    let isBehind = true
    while (!signal.aborted) {
      const startedAt = performance.now()
      try {
        const contents = await this.contents
        const onProgress = (done: number, total: number) =>
          this.view.report ||
          this.showProgress({ label: this.lesson ? 'Marking' : 'Reading', done, total, canStop: false })
        const hasChanged = await contents.read({ signal, onProgress })
        if (hasChanged || isBehind) await this.show(contents, hasChanged, signal)
        isBehind = false
      } catch (error) {
        if (!signal.aborted && this.view.problem !== messageOf(error))
          this.update({ problem: messageOf(error), job: null })
        isBehind = true
      }
      const restMs = Math.max(
        MIN_REST_MS,
        isBehind ? 0 : Math.min(REST_PER_WORK * (performance.now() - startedAt), 5 * MIN_REST_MS),
      )
      await sleep(restMs, null, { signal, ref: false }).catch(() => {})
    }
  }

  private async show(runs: Runs | Marking, hasChanged: boolean, signal: AbortSignal): Promise<void> {
    if ('marks' in runs) return this.update({ marks: runs.marks, problem: null, job: null })
    const report = await runs.report()
    const { job, tried } = this.view
    this.update({
      report,
      problem: null,
      job: job?.canStop ? job : null,
      tried: tried && { ...tried, isStale: tried.isStale || hasChanged },
    })
    // The report need not wait for this.
    await runs.tryFixAll(signal)
    this.update({ report: await runs.report() })
  }

  private showProgress(job: NonNullable<FolderView['job']>): void {
    if (performance.now() - this.progressAt < PROGRESS_EVERY_MS) return
    this.progressAt = performance.now()
    this.update({ job })
  }

  private update(change: Partial<FolderView>): void {
    this.view = { ...this.view, ...change }
    this.emit({ type: 'folder', view: { ...change, id: this.id } })
  }
}
