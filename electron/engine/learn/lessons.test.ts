import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { cli } from '../../cli/testing/cli'
import { Session } from '../session/session'
import { useSessions } from '../testing/sessions'
import { isExercise, isSolved, LESSONS_FOLDER, loadLessons, solutionTo } from './lessons'

const sessions = useSessions()
const lessons = await loadLessons()

test('every lesson gives its recorded results', async () => {
  expect(await cli(['test', ...readdirSync(LESSONS_FOLDER)], { cwd: LESSONS_FOLDER })).toMatchObject({
    code: 0,
    stdout: expect.not.stringContaining('FAILED'),
  })
})

test('no two exercises share a title', () => {
  const titles = lessons.flatMap(({ exercises }) => exercises)
  expect(new Set(titles).size).toBe(titles.length)
})

test.for(lessons)(
  '$title: each exercise fails as given or emptied, and passes with its solution',
  async ({ document }) => {
    const session = new Session(sessions.services, document)
    await session.revisions.runAll()
    const exercises = session.view.entries.filter(isExercise)
    expect(exercises).not.toEqual([])
    for (const given of exercises) {
      const solvedBy = async (source) => {
        await session.revisions.edit(given.id, { source })
        return isSolved(session.transcript.entry(given.id))
      }
      expect([await isSolved(given), await solvedBy('pass'), await solvedBy(await solutionTo(given.title))]).toEqual([
        false,
        false,
        true,
      ])
    }
  },
)
