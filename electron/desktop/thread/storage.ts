// What the app keeps between launches: a draft for each tab and for the last closed ones, and one file for the rest.
import { randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs'
import { mkdir, readdir, rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { progressKey } from '@shared/exercises'
import { layoutSchema, preferencesSchema, promptSchema } from '@shared/schemas'
import pLimit from 'p-limit'
import { z } from 'zod'
import type { SessionDocument } from '../../engine/api'
import { loadLessons, readSession, reasonOf, writeBytes } from '../../engine/api'

const FORMAT = 1
const MAX_CLOSED_TABS = 10

const toolOriginSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('folder'), path: z.string() }),
  z.object({ kind: z.literal('python'), path: z.string(), object: z.string(), python: z.string().optional() }),
  z.object({ kind: z.literal('server'), name: z.string(), path: z.string().optional(), json: z.string().nullable() }),
])

const draftSchema = z.object({
  title: z.string(),
  path: z.string().nullable(),
  /** Of the file's bytes when the tab last read or wrote them. */
  fileHash: z.string().nullable(),
  isDirty: z.boolean(),
  /** The session, in the session file's format. */
  text: z.string(),
  prompt: promptSchema,
  layout: layoutSchema,
  /** Where its real tools came from. They are granted again only when the user confirms that. */
  tools: z.array(toolOriginSchema).optional(),
  /** Its calls went to those tools, although `text`, like any file, answers from the recording. */
  isLive: z.boolean().optional(),
  stubLink: z
    .object({
      path: z.string(),
      module: z.string().nullable(),
      inStep: z.object({ file: z.string(), stubs: z.string() }).nullable(),
      isLoadUndone: z.boolean().optional(),
    })
    .optional(),
})

const stateSchema = z.object({
  order: z.array(z.string()),
  activeId: z.string(),
  folders: z.array(z.object({ id: z.string(), path: z.string(), lesson: z.string().optional() })).optional(),
  /** The tab in front, where that is a folder's. `activeId` is always a session's. */
  frontId: z.string().optional(),
  recent: z.array(z.string()),
  preferences: preferencesSchema,
  solved: z.array(z.string()).optional(),
  lessonFolder: z.string().optional(),
  /** The worker in use, if it is not the bundled one, and all that have been added. */
  runtime: z.string().optional(),
  runtimes: z.array(z.string()).optional(),
})

export type Draft = z.infer<typeof draftSchema>
export interface StoredTab {
  id: string
  draft: Draft
  document: SessionDocument
}
export type StoredState = z.infer<typeof stateSchema>

/** Format 1 of workspace.json lists a solved exercise by its title alone. One that is in no lesson is kept as it is. */
export async function withLessonTitles(solved: string[]): Promise<string[]> {
  if (solved.every((key) => key.includes('\n'))) return solved
  const { lessons } = await loadLessons()
  return solved.flatMap((key) => {
    const holders = lessons.filter(({ exercises }) => exercises.includes(key))
    return holders.length > 0 ? holders.map(({ title }) => progressKey(title, key)) : key
  })
}

export class Storage {
  /** Files that could not be used, and where they went. */
  readonly problems: string[] = []
  private readonly writes = pLimit(1)
  private readonly draftsFolder: string
  private readonly closedFolder: string
  /** For what can be made again. */
  readonly cacheFolder: string

  constructor(private readonly folder: string) {
    this.draftsFolder = join(folder, 'drafts')
    this.closedFolder = join(folder, 'closed-tabs')
    this.cacheFolder = join(folder, 'monty-cache')
  }

  readState(): StoredState | null {
    return this.read(join(this.folder, 'workspace.json'), (json) => stateSchema.parse(json))
  }

  readDrafts(): StoredTab[] {
    let names: string[] = []
    try {
      mkdirSync(this.draftsFolder, { recursive: true })
      names = readdirSync(this.draftsFolder).filter((name) => name.endsWith('.json'))
    } catch (error) {
      this.problems.push(`Drafts cannot be kept in ${this.draftsFolder}: ${reasonOf(error)}.`)
    }
    return names.flatMap((name) => this.readDraft(name) ?? [])
  }

  /** Makes the tab that was closed last an open one again. */
  reopenDraft(): Promise<StoredTab | null> {
    return this.writes(async () => {
      const name = (await this.closedNames()).at(-1)
      if (!name) return null
      await rename(join(this.closedFolder, name), join(this.draftsFolder, name))
      return this.readDraft(name)
    })
  }

  writeState(state: StoredState): Promise<void> {
    return this.write(join(this.folder, 'workspace.json'), state)
  }

  writeDraft(id: string, draft: Draft): Promise<void> {
    return this.write(join(this.draftsFolder, `${id}.json`), draft)
  }

  /** @param last the tab as it was when it closed; null if there is nothing in it to reopen */
  async closeDraft(id: string, last: Draft | null): Promise<void> {
    const path = join(this.draftsFolder, `${id}.json`)
    // On a full disk the draft from a moment ago is kept instead, which a rename can do without any room.
    if (last) await this.write(path, last).catch(() => {})
    await this.writes(async () => {
      await mkdir(this.closedFolder, { recursive: true }).catch(() => {})
      if (last) await rename(path, join(this.closedFolder, `${Date.now()}-${randomUUID()}.json`)).catch(() => {})
      const tooOld = (await this.closedNames()).slice(0, -MAX_CLOSED_TABS).map((name) => join(this.closedFolder, name))
      await Promise.allSettled([path, ...tooOld].map((each) => rm(each, { force: true })))
    })
  }

  /** Oldest first. */
  private async closedNames(): Promise<string[]> {
    return (await readdir(this.closedFolder).catch(() => [])).filter((name) => name.endsWith('.json')).sort()
  }

  private readDraft(name: string): StoredTab | null {
    return this.read(join(this.draftsFolder, name), (json) => {
      const draft = draftSchema.parse(json)
      return { id: name.slice(0, -'.json'.length), draft, document: readSession(draft.text) }
    })
  }

  private write(path: string, content: object): Promise<void> {
    const json = JSON.stringify({ format: FORMAT, ...content })
    return this.writes(async () => {
      // If this fails, so does the write, which reports it.
      await mkdir(dirname(path), { recursive: true }).catch(() => {})
      await writeBytes(path, json, 'private')
    })
  }

  private read<T>(path: string, restore: (json: unknown) => T): T | null {
    let fault = 'is damaged'
    try {
      const json: unknown = JSON.parse(readFileSync(path, 'utf8'))
      const { format } = z.object({ format: z.int() }).parse(json)
      if (format <= FORMAT) return restore(json)
      fault = 'is from a newer Monty Playground'
    } catch (error) {
      if (error instanceof Error && 'code' in error && error.code === 'ENOENT') return null
    }
    const aside = `${path}.set-aside-${Date.now()}`
    try {
      renameSync(path, aside)
      this.problems.push(`A stored file ${fault}. It was set aside, unchanged, as ${aside}`)
    } catch (error) {
      this.problems.push(`${path} ${fault}, and could not be set aside: ${reasonOf(error)}.`)
    }
    return null
  }
}
