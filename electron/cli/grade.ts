// `grade`: a class's files, marked against the teacher's lesson.
import { describeMarks, type Learner, type Marks, solvedBy } from '@shared/marks'
import { counted, indent } from '@shared/text'
import { FileError } from '../engine/api'
import { EXIT, UsageError } from './exit'
import { withEngine } from './options'
import { say, showProgress } from './text'

export function grade(
  lesson: string,
  paths: string[],
  options: { monty?: string; json?: boolean; csv?: boolean },
): Promise<number> {
  if ([lesson, ...paths].includes('-')) throw new UsageError('grade reads files and folders, and not standard input')
  return withEngine(options.monty, async (engine) => {
    const marking = await engine.openMarking(lesson, paths)
    await marking.read({ onProgress: (done, total) => showProgress(`Marking ${done} of ${total}`) })
    showProgress('')
    const { marks } = marking
    if (marks.learners.length === 0)
      throw new FileError(`${paths.join(', ')}: there is no .py file or notebook to mark`)
    say(options.json ? JSON.stringify(marks) : options.csv ? marking.csv : marksText(marks))
    return EXIT.ok
  })
}

function marksText(marks: Marks): string {
  const { learners, exercises } = marks
  const width = Math.max(...learners.map(({ file }) => file.length))
  const row = (name: string, cells: string[], total = '') =>
    `${name.padEnd(width)}${cells.map((cell) => cell.padStart(5)).join('')}  ${total}`.trimEnd()
  const grid = learners.map((learner) =>
    row(
      learner.file,
      learner.exercises.map(({ solved, snippet }) => (solved ? 'ok' : snippet ? 'no' : '-')),
      `${solvedBy(learner)} of ${exercises.length}`,
    ),
  )
  const summaries = exercises.map(({ name, solved, wrongAnswers }, at) =>
    [
      `${at + 1}. ${name}: ${solved} of ${learners.length} solved it`,
      ...wrongAnswers.map(
        ({ reason, source, files }) =>
          `   ${counted(files.length, 'learner')}: ${reason}\n${indent(source, '     | ')}`,
      ),
    ].join('\n'),
  )
  const heading = row(
    '',
    exercises.map((_, at) => String(at + 1)),
  )
  return [describeMarks(marks), [heading, ...grid].join('\n'), ...summaries, ...learners.flatMap(missesOf)].join('\n\n')
}

function missesOf({ file, error, exercises }: Learner): string[] {
  if (error) return [error]
  const misses = exercises.flatMap(({ name, reason }) => (reason ? `  ${name}: ${reason}` : []))
  return misses.length > 0 ? [[file, ...misses].join('\n')] : []
}
