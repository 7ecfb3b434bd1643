// A lesson is a session file that opens with a note. The built-in ones are in resources/lessons.
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { isExercise, type Lesson, lessonTitleOf } from '@shared/exercises'
import { messageOf } from '@shared/text'
import { openSessionFile, reasonOf } from '../files/disk'
import { type SessionDocument, withFileNameInErrors } from '../files/document'
import { RESOURCES } from '../locations'

export const LESSONS_FOLDER = join(RESOURCES, 'lessons')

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

/** In the order of their files' names. Python files that are no lessons are passed over. */
export async function loadLessons(folder = LESSONS_FOLDER): Promise<Lessons> {
  const found: Lessons = { lessons: [], problems: [] }
  const names = await readdir(folder).catch((error: unknown) => {
    found.problems.push(`${folder}: ${reasonOf(error)}`)
    return []
  })
  for (const name of names
    .filter((each) => /^[^.].*\.py$/i.test(each))
    .sort(new Intl.Collator('en', { numeric: true }).compare)) {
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
          document,
        })
    } catch (error) {
      found.problems.push(messageOf(error))
    }
  }
  return found
}
