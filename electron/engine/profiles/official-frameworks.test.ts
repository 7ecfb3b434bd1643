// With real tools connected, every reply must be the one that the real framework gives for the same file. So must those
// of the saved session, with no Python, and those of the same functions as stubs.
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { PYTHON_ENV, python } from '../../cli/testing/cli'
import { exportSession } from '../exporting/export'
import { pythonOrigin } from '../host/tools/python/python-origin'
import { openPythonTools } from '../host/tools/python/python-tools'
import { Toolbox } from '../host/tools/toolbox'
import { useSessions } from '../testing/sessions'
import { generatedPrograms, TYPED_TOOLS } from './testing/generated-calls'

const sessions = useSessions()
const FILES = {
  'pydantic-ai': `${import.meta.dirname}/testing/billing_agent.py`,
  fastmcp: `${import.meta.dirname}/testing/billing_server.py`,
}
const PROFILES = Object.keys(FILES)
const caught = (call) => `try:\n    got = ${call}\nexcept Exception as error:\n    got = repr(error)\ngot`
const generated = (profile) => [
  '1',
  ...generatedPrograms(profile, Number(process.env.CALLS ?? 5), Number(process.env.SEED ?? 1)),
]

const PROGRAMS = {
  'pydantic-ai': [
    "(await invoice(number='7'))['totl']",
    'await wire()',
    "await refund(value={'order': 1})",
    'await invoice(number=7)',
    'await close_account()',
    'await pay(cents=-1)',
    'await pay(cents=5)',
    "print('first')\nawait pay(cents=6)\nawait invoice(number=101)",
    'await invoice(number=101)',
    caught('await invoice(number=101)'),
    'pay(cents=7)\npayments()',
    'image = await scan()\nsorted(image)',
    'image',
    "print('see')\n[image, 1]",
    "['only', image]",
    "{'inside': image}",
    "{**image, 'media_type': 'a/b'}",
    'await _2nd_notice()',
    'await text(value=len)',
    "await text(value=KeyError('a'))",
    "await anything(value=ValueError('a'))",
    'await invoice(number=0)',
    "import rates\nrates.of('EUR')",
    'from dataclasses import dataclass\n@dataclass\nclass Own:\n    x: int\nawait integer(value=Own(1))',
    'for n in range(61):\n    await integer(value=n)',
    "print('nearly')\nfinal_result(paid='all')",
    "print('done')\ntry:\n    final_result(paid=3)\nexcept RuntimeError:\n    await pay(cents=1)",
  ],
  fastmcp: [
    ...['denied', 'broken', 'audit', 'scan', 'link', 'unwrapped', 'vault', 'unlock', 'vault'].map(
      (name) => `await call_tool('${name}', {})`,
    ),
    caught("await call_tool('audit', {})"),
    "await call_tool('send-note', {'from': 'me'})",
    "await call_tool('send-note', {'from_': 'me'})",
    "await call_tool('search', {'query': 'a'})",
    "await call_tool('integer', {1: 2})",
    "await call_tool('anything', {'value': ValueError('a')})",
    "for n in range(61):\n    await call_tool('integer', {'value': n})",
  ],
}
const FAILURES = ['1 / 0', '1', ...Array(3).fill('1 / 0'), 'await invoice(number=101)', 'x = (', '1 / 0', '1']

const sources = {}
let judged = {}
beforeAll(async () => {
  vi.stubEnv('PYTHONPATH', PYTHON_ENV.PYTHONPATH)
  const jobs = PROFILES.flatMap((profile) =>
    [PROGRAMS[profile], generated(profile)].map((programs) => ({ profile, file: FILES[profile], programs })),
  )
  const input = JSON.stringify([...jobs, { profile: 'pydantic-ai', file: FILES['pydantic-ai'], programs: FAILURES }])
  const judging = python(['-B', `${import.meta.dirname}/testing/frameworks.py`], { input })
  for (const profile of PROFILES) sources[profile] = await openPythonTools(pythonOrigin(FILES[profile]))
  const { stdout, stderr } = await judging
  if (!stdout) throw new Error(stderr)
  const [agent, agentCalls, server, serverCalls, failures] = JSON.parse(stdout)
  judged = { 'pydantic-ai': { own: agent, calls: agentCalls, failures }, fastmcp: { own: server, calls: serverCalls } }
}, 120_000)
afterAll(() => Promise.all(Object.values(sources).map((source) => source.close())))

function connected(profile, { file = profile, approve = async () => null, ...settings } = {}) {
  const toolbox = new Toolbox([sources[file]], false, approve)
  const session = sessions.open({ profile, toolbox, ...settings })
  toolbox.watch((renewed) => session.host.setToolbox(renewed))
  return session
}

async function repliesOf(session, programs) {
  for (const program of programs) await session.run(program)
  return session.view.cells.map(({ result }) => result.reply)
}

/** An error about a lone model is titled with the address of a function. */
const steady = ({ ok, text }) => ({ ok, text: text.replace(/(errors? for) function-wrap.*/g, '$1 …') })
const eachCall = (replies) => replies.flatMap((reply) => steady(reply).text.split('\n\n'))

test.for(PROFILES)("%s gives the real framework's replies and prompt, and so does the saved file", async (profile) => {
  const session = connected(profile)
  const ours = await repliesOf(session, PROGRAMS[profile])
  const { replies, told } = judged[profile].own
  for (const [at, program] of PROGRAMS[profile].entries()) expect.soft(ours[at], program).toEqual(replies[at])
  expect(session.view.settings.limits.max_tool_calls).toBe(60)

  const reopened = await sessions.reopen(session)
  const results = reopened.view.cells.map(({ result }) => result)
  expect(results.map(({ reply }) => reply)).toEqual(ours)
  expect(results.flatMap(({ findings }) => findings.filter(({ source }) => source === 'contract'))).toEqual([])

  const { text } = await exportSession(sessions.services, session.document, 'prompt', false, session.host.toolbox)
  const withoutKey = (each) => each.replace(/(?<=api_key: )\S+/, '')
  for (const part of told.filter(Boolean)) expect(withoutKey(text)).toContain(withoutKey(part))
  expect(text).not.toContain('a1b2c3d4e5f6')

  // With the tools back, their saved stubs are no second copy.
  reopened.host.setToolbox(session.host.toolbox)
  await reopened.reset('restart')
  expect((await reopened.result(PROGRAMS[profile][0])).reply).toEqual(replies[0])
})

test("with mask_error_details, FastMCP's model learns only that its program failed", async () => {
  const session = sessions.open({ profile: 'fastmcp', mask_error_details: true })
  await session.run('1 / 0')
  expect((await sessions.reopen(session)).view.cells[0].result.reply.text).toBe("Error calling tool 'execute'")
})

test.for(PROFILES)(
  '%s takes and refuses generated arguments as the real one does, for tools and for stubs',
  async (profile) => {
    const theirs = eachCall(judged[profile].calls.replies)
    expect(theirs.length).toBeGreaterThan(150)
    const limits = { max_suspensions: 100_000 }
    for (const session of [
      connected(profile),
      sessions.open({ profile, stubs: TYPED_TOOLS, limits, typeCheck: 'off' }),
    ]) {
      const ours = eachCall(await repliesOf(session, generated(profile)))
      expect.soft(theirs.flatMap((line, at) => (line === ours[at] ? [] : [[line, ours[at]]]))).toEqual([])
    }
  },
)

test('it says where max_retries would have ended the run', async () => {
  const session = connected('pydantic-ai')
  await repliesOf(session, FAILURES)
  const endsTheRun = ({ result }) => result.notices.some((notice) => notice.includes('max_retries is 4'))
  expect(session.view.cells.findIndex(endsTheRun)).toBe(judged['pydantic-ai'].failures.replies.length)
})

test('stubs are declared as pydantic-ai declares the same functions', async () => {
  const session = sessions.open({ profile: 'pydantic-ai', stubs: TYPED_TOOLS })
  const [, ...blocks] = (await session.drafts.checkerView())[1].text.split(/\n\n(?=\S)/)
  const [instructions] = judged['pydantic-ai'].own.told
  expect(blocks.length).toBeGreaterThan(30)
  expect(blocks.filter((block) => !instructions.includes(block.replace('raise NotImplementedError()', '...')))).toEqual(
    [],
  )
  expect(await session.result("await point(value={'x': 1}), await point(x=2, y=3)")).toMatchObject({
    value: '([1, 0], [2, 3])',
    findings: [{ code: 'whole-model' }],
  })
})

test('a call that may change something is asked about first, and no trial, replay or script reaches the tool', async () => {
  const approve = vi.fn(async ({ detail }) => (detail === 'cents=1' ? 'no' : null))
  const session = connected('pydantic-ai', {
    approve,
    behaviours: { pay: { fail_on_call: 3, raises: "ToolFailed('closed')" } },
  })
  const first = await session.run('1')
  await session.run('before = len(payments())')
  expect((await session.result('await pay(cents=1)')).error.message).toMatch('denied')
  await session.run('await pay(cents=2)')
  expect((await session.result('await pay(cents=3)')).reply).toEqual({ ok: false, text: 'closed' })
  expect(await session.assess("float((await invoice(number=1))['total']), await pay(cents=4)")).toMatchObject({
    verdict: 'runs',
  })
  await session.revisions.edit(first.id, { source: '2' })
  expect(await session.value('payments()[before:]')).toBe('[2]')
  expect(approve.mock.calls.map(([{ detail }]) => detail)).toEqual(['cents=1', 'cents=2'])
  const replies = ({ view }) => view.cells.map(({ result }) => result.reply)
  expect(replies(await sessions.reopen(session))).toEqual(replies(session))
})

test("pydantic-ai takes a server's tools, and a host of one's own takes either's", async () => {
  const server = connected('pydantic-ai', { file: 'fastmcp' })
  expect((await server.result('await denied()')).error).toMatchObject({ type: 'Exception', message: 'not allowed' })
  expect(await server.value("await send_note(from_='me'), await search(query='a')")).toBe("(['me'], 'a')")
  expect(await connected('repl', { file: 'fastmcp' }).value("await search(query='a')")).toBe("'a'")
  const agent = connected('repl', { file: 'pydantic-ai' })
  expect((await agent.result('await pay(cents=-1)')).error.message).toBe('cents must not be negative')
  expect(await agent.value("(await invoice(number=1))['total'], await wire()")).toBe("('12.50', 'wired')")
})
