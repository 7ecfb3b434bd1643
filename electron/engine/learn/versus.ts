// "Monty versus Python": the reference as one page of Markdown, and the rewrite of one of its examples.
import { type ExampleRewrite, isGap, type Reference, type ReferenceRow } from '@shared/reference'
import { fenced } from '../files/markdown'
import { fixDraft, withHelpersFolded } from '../port/porting'
import type { Services } from '../session/services'
import { Session } from '../session/session'

/** null unless Fix all fixes all of it, perhaps after one rewrite that has a caveat. */
export async function rewriteOf(services: Services, row: ReferenceRow): Promise<ExampleRewrite | null> {
  if (!isGap(row) || row.cpython === null) return null
  const session = new Session(services)
  const fixAll = (source: string) => fixDraft(session, { source, editing: null })
  try {
    const safe = await fixAll(row.example)
    const offered = safe.left.find(({ fix }) => fix?.caveat)?.fix
    const { source, verdict, left } = offered ? await fixAll(offered.source) : safe
    const isFixed = (offered || safe.changes.length > 0) && verdict === 'runs' && left.length === 0
    return isFixed ? { source, shown: withHelpersFolded(source), caveat: offered?.caveat ?? '' } : null
  } finally {
    await session.dispose()
  }
}

export async function versusPage(
  services: Services,
  { rows, montyVersion, cpythonVersion }: Reference,
): Promise<string> {
  const language = rows.filter(({ section }) => section === 'language')
  const blocks = [
    '# Monty versus Python',
    `What Monty ${montyVersion} does with code that CPython ${cpythonVersion} runs. Every statement here was measured by running an example on both. "The checker" is Monty's type checker: a host that uses it refuses a whole snippet for any objection.`,
  ]
  const topics = [...new Set(language.map((row) => row.topic))].sort()
  const modules = rows.filter(({ section, runs }) => section === 'modules' && runs)
  const gapsIn = (topic: string) =>
    language.filter((row) => row.topic === topic && isGap(row)).map(({ title }) => literal(title))
  blocks.push(
    '## In short',
    `Only these modules exist: ${names(modules)}. There are no third-party packages.`,
    [
      '| Topic | What fails, differs or is refused |',
      '| --- | --- |',
      ...topics.map((topic) => `| ${topic} | ${gapsIn(topic).join('; ')} |`),
    ].join('\n'),
    'Each topic follows with its examples. The members that each module and type lacks come last.',
  )
  for (const topic of topics) {
    const own = language.filter((row) => row.topic === topic)
    const working = own
      .filter((row) => !isGap(row))
      .map(({ title, needs }) => `- ${literal(title)}${needs ? ' (if the host allows it)' : ''}`)
    blocks.push(`## ${topic}`, ...(working.length > 0 ? ['These work as in CPython:', working.join('\n')] : []))
    for (const row of own.filter(isGap)) blocks.push(...gapBlocks(row, await rewriteOf(services, row)))
  }
  return `${[...blocks, ...libraryBlocks(rows)].join('\n\n')}\n`
}

function gapBlocks(
  { title, example, runs, agrees, monty, cpython, substitute }: ReferenceRow,
  rewrite: ExampleRewrite | null,
): string[] {
  const state = !runs ? 'fails' : agrees === false ? 'differs' : 'runs, but the checker refuses it'
  const results = runs && agrees !== false ? '' : `\n# Monty:   ${monty.split('\n')[0]}\n# CPython: ${cpython}`
  return [
    `### ${literal(title)}: ${state}`,
    fenced(example + results, 'python'),
    ...(substitute ? [substitute] : []),
    ...(rewrite
      ? [
          rewrite.caveat ? `This rewrite is offered. ${rewrite.caveat}` : 'Fix all writes this.',
          fenced(rewrite.shown, 'python'),
        ]
      : []),
  ]
}

function names(rows: ReferenceRow[]): string {
  return rows.map(({ id }) => `\`${id.slice(id.lastIndexOf('.') + 1)}\``).join(', ')
}

function libraryBlocks(rows: ReferenceRow[]): string[] {
  const modules = rows.filter(({ section }) => section === 'modules')
  const exists = (owner: string) => !modules.some(({ id, runs }) => !runs && id === owner.split('.')[0])
  const members = rows.filter(({ section, topic }) => section !== 'language' && section !== 'modules' && exists(topic))
  const owners = [...new Set(members.filter(isGap).map(({ topic }) => topic))].flatMap((topic) => {
    const own = members.filter((row) => row.topic === topic)
    const [working, failing] = [own.filter(({ runs }) => runs), own.filter(({ runs }) => !runs)]
    const lists = {
      // Of `os` and `sys` it is shorter to say what is there.
      ...(failing.length > 2 * working.length ? { 'Only these run': working } : { 'These fail': failing }),
      'These give another result': own.filter(({ agrees }) => agrees === false),
      'These run, but the checker refuses them': working.filter(({ isAccepted }) => !isAccepted),
    }
    return [
      `### ${topic}`,
      ...Object.entries(lists).flatMap(([label, some]) => (some.length > 0 ? `${label}: ${names(some)}.` : [])),
    ]
  })
  return ['## Builtins, methods and members', ...owners]
}

function literal(text: string): string {
  return text.replace(/[\\*_<[`$]/g, '\\$&')
}
