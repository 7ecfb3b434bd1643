// A lesson is a session file that opens with a note. The built-in ones are in resources/lessons.
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { isExercise, type Lesson, lessonTitleOf, withStartingCode } from '@shared/exercises'
import { messageOf } from '@shared/text'
import { parse as parseToml } from 'smol-toml'
import { z } from 'zod'
import { openSessionFile, readText, reasonOf } from '../files/disk'
import { type SessionDocument, withFileNameInErrors } from '../files/document'
import { RESOURCES } from '../locations'

export const LESSONS_FOLDER = join(RESOURCES, 'lessons')

const TRACKS_FILE = 'tracks.toml'

export interface Lessons {
  lessons: (Lesson & { document: SessionDocument })[]
  /** Why a file or the folder could not be read. */
  problems: string[]
}

/** The example that a first launch shows. */
export async function firstSession(): Promise<SessionDocument> {
  return (await openSessionFile(join(RESOURCES, 'first-session.py'))).document
}

/** What New Lesson starts from. */
export async function lessonTemplate(): Promise<SessionDocument> {
  return (await openSessionFile(join(RESOURCES, 'new-lesson.py'))).document
}

/** A table from each track's name to its lessons' files. A folder need not have one. */
async function tracksIn(folder: string): Promise<Record<string, string[]>> {
  try {
    return z.record(z.string(), z.array(z.string())).parse(parseToml(await readText(join(folder, TRACKS_FILE))))
  } catch (error) {
    const reason =
      error instanceof z.ZodError ? 'each line must give a track its files, as in Basics = ["1.py"]' : messageOf(error)
    throw new Error(`${TRACKS_FILE}: ${reason}`)
  }
}

/** In the order of the tracks, and then of their files' names. Python files that are no lessons are passed over. */
export async function loadLessons(folder = LESSONS_FOLDER): Promise<Lessons> {
  const found: Lessons = { lessons: [], problems: [] }
  const names: string[] = await readdir(folder).catch((error: unknown) => {
    found.problems.push(`${folder}: ${reasonOf(error)}`)
    return []
  })
  const tracks = await (names.includes(TRACKS_FILE) ? tracksIn(folder) : Promise.resolve({})).catch(
    (error: unknown) => {
      found.problems.push(messageOf(error))
      return {}
    },
  )
  const trackOf = new Map(
    Object.entries<string[]>(tracks).flatMap(([track, files]) => files.map((file) => [file, track])),
  )
  const files = names
    .filter((each) => /^[^.].*\.py$/i.test(each))
    .sort(new Intl.Collator('en', { numeric: true }).compare)
  for (const name of new Set([...trackOf.keys(), ...files])) {
    try {
      const { document } = await withFileNameInErrors(name, () => openSessionFile(join(folder, name)))
      const { cells } = document
      const exercises = cells.filter(isExercise).map(({ title }) => title)
      const summary =
        cells[0]?.kind === 'note'
          ? (cells[0].source.replace(/.*\s*/, '').split('\n\n')[0]?.replaceAll('\n', ' ') ?? '')
          : ''
      if (lessonTitleOf(cells) || exercises.length > 0)
        found.lessons.push({
          id: name,
          title: lessonTitleOf(cells),
          summary,
          exercises,
          isOwn: folder !== LESSONS_FOLDER,
          track: trackOf.get(name) ?? null,
          document: { ...document, cells: withStartingCode(cells) },
        })
    } catch (error) {
      found.problems.push(messageOf(error))
    }
  }
  return found
}
