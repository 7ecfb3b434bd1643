// The lessons in resources/lessons. An exercise is a snippet whose title says so and whose asserts fail as given.
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { EXERCISE_PREFIX, type Lesson } from '@shared/reference'
import type { Cell, Entry } from '@shared/transcript'
import { openSessionFile } from '../files/disk'
import type { SessionDocument } from '../files/document'
import { RESOURCES } from '../locations'

export const LESSONS_FOLDER = join(RESOURCES, 'lessons')

export type LoadedLesson = Lesson & { document: SessionDocument }

let loading: Promise<LoadedLesson[]> | undefined

/** The example that a first launch shows. */
export async function firstSession(): Promise<SessionDocument> {
  return (await openSessionFile(join(RESOURCES, 'first-session.py'))).document
}

export function isExercise({ title }: Cell): boolean {
  return title.startsWith(EXERCISE_PREFIX)
}

export function loadLessons(): Promise<LoadedLesson[]> {
  loading ??= readdir(LESSONS_FOLDER).then((names) => Promise.all(names.sort().map(loadLesson)))
  return loading
}

async function loadLesson(name: string): Promise<LoadedLesson> {
  const { document } = await openSessionFile(join(LESSONS_FOLDER, name))
  const [heading = '', summary = ''] = document.cells[0]?.source.split('\n\n') ?? []
  const exercises = document.cells.filter(isExercise).map(({ title }) => title)
  return {
    id: name.replace(/\.py$/, ''),
    title: heading.replace(/^#+ /, ''),
    summary: summary.replaceAll('\n', ' '),
    exercises,
    document,
  }
}

export async function solutionTo(title: string): Promise<string | null> {
  const { document } = await openSessionFile(join(RESOURCES, 'solutions.py'))
  return document.cells.find((cell) => cell.title === title)?.source ?? null
}

/** It ran to its end under the lesson's rules, with the exercise's asserts still in it. */
export async function isSolved({ title, source, result, skipCheck }: Entry): Promise<boolean> {
  if (result?.status !== 'ok' || skipCheck) return false
  const given = (await loadLessons())
    .flatMap(({ document }) => document.cells)
    .find((cell) => isExercise(cell) && cell.title === title)
  const lines = source.split('\n').map((line) => line.trimEnd())
  return given?.source.split('\n').every((line) => !line.startsWith('assert ') || lines.includes(line)) ?? false
}
