import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { MAX_REPLY_CHARS } from '@shared/bounds'
import { describe, expect, test } from 'vitest'
import { folderWith } from '../../cli/testing/cli'
import { Toolbox } from '../host/tools/toolbox'
import { openWorkspace } from '../host/tools/workspace-tools'
import { readCase, useSessions } from '../testing/sessions'

const sessions = useSessions()

describe('python_repl', () => {
  const reply = async (source, settings) =>
    (await sessions.open({ profile: 'python_repl', stubs: 'def f() -> int: ...', ...settings }).result(source)).reply

  test('gives printed output and the final value', async () => {
    expect(await reply("print('hi')\n{'a': 1}")).toEqual({ ok: true, text: "hi\n{'a': 1}", truncated: false })
  })

  test('keeps no state', async () => {
    const session = sessions.open({ profile: 'python_repl' })
    await session.run('x = 1')
    expect((await session.result('x')).reply).toMatchObject({ ok: false, text: expect.stringContaining('NameError') })
  })

  test.for([
    ['f()', 'NameError'],
    ["open('/etc/hosts')", 'PermissionError'],
    ['import socket', 'ModuleNotFoundError'],
    ['import numpy', 'ModuleNotFoundError'],
    ["import os\nos.getenv('HOME')", 'Error'],
    ['while True: pass', 'TimeoutError'],
    ["'x' * 40_000_000", 'MemoryError'],
    ["'x' * 20_000_000", 'MemoryError'],
  ])('%s fails with %s', async ([source, type]) => {
    expect(await reply(source)).toMatchObject({ ok: false, text: expect.stringContaining(type) })
  })

  test('checks types only when asked', async () => {
    expect((await reply("n: int = 'x'")).ok).toBe(true)
    expect(await reply("n: int = 'x'", { typeCheck: 'block' })).toMatchObject({
      ok: false,
      text: expect.stringContaining('invalid-assignment'),
    })
  })

  test('cuts a flood, and keeps the value', async () => {
    const { text, truncated } = await reply("print('x' * 100_000)\n42")
    expect([text.length <= MAX_REPLY_CHARS, text.endsWith('\n42'), truncated]).toEqual([true, true, true])
  })
})

describe('Code Mode', () => {
  const stubs =
    "def double(n: int, /) -> int:\n    return n * 2\nasync def boom() -> int:\n    raise ValueError('bang')"
  async function codeMode({ isReadOnly = false, denial = null, ...settings } = {}) {
    const outer = folderWith({
      'secret.txt': 'secret',
      'ws/docs/a.txt': 'one\ntwo\nthree\n',
      'ws/docs/deep/b.txt': 'b',
    })
    const asked = []
    const approve = async (request) => asked.push(request) && denial
    const toolbox = new Toolbox([await openWorkspace(`${outer}/ws`)], isReadOnly, approve)
    const session = sessions.open({
      profile: 'code-mode',
      stubs,
      modules: { 'tools.mail': 'class Sent:\n    id: int\nasync def send(*, to: str) -> Sent: ...' },
      toolbox,
      ...settings,
    })
    return { outer, asked, session, reply: async (source) => (await session.result(source)).reply }
  }

  test('runs a tool program', async () => {
    const { reply } = await codeMode()
    expect(await reply(readCase('support-desk/call_tool.py'))).toEqual({
      ok: true,
      output: '',
      value: { 'docs/a.txt': 22, 'docs/deep/b.txt': 4 },
      error: null,
    })
    expect(
      (await reply("await call_tool('read_file', {'path': 'docs/a.txt', 'offset': 2, 'limit': 1})")).value,
    ).toEqual({ ok: true, output: { content: '2: two', has_more: true }, error: null, truncated: false })
    expect((await reply("(await call_tool('double', {'n': 4}))['output']")).value).toBe(8)
    expect((await reply("(await call_tool('tools.mail.send', {'to': 'a'}))['output'].id")).value).toEqual(
      expect.any(Number),
    )
    expect((await reply('sizes')).error.phase).toBe('validation')
  })

  const FIRST = "await call_tool('write_file', {'path': 'made.txt', 'content': ''})\n"
  describe.for(['block', 'off'])('with type check %s', (typeCheck) => {
    test.for([
      ["r = call_tool('read_file', {'path': 'a'})\nprint(r)", /read_file.*await/],
      ['print(nope)', /nope/],
      ["await call_tool('read_fil', {})", /'read_fil'.*'read_file'/],
      ["await call_tool('read_file', {})", /read_file.*'path' is missing/],
      ["await call_tool('read_file', {'path': 1})", /read_file.*'path'.*str.*int/],
      ["await call_tool('read_file', {'path': 'a', 'lines': 1})", /read_file.*'lines'/],
      ["await call_tool('read_file', {'path': 'a', 'limit': 0})", /read_file.*'limit'/],
      ["await call_tool('read_file', {'path': true})", /true/],
      ["await read_file(path='a')", /not Python functions/],
      ['import tools.mail', /cannot be imported/],
      ['import requests', /requests/],
      ['def f(:', /./],
      ['x = 1\ndel x', /del/],
    ])('rejects %j before any tool runs', async ([source, message]) => {
      const { reply, asked } = await codeMode({ typeCheck })
      expect((await reply(FIRST + source)).error).toEqual({
        phase: 'validation',
        message: expect.stringMatching(message),
        tool_log: [],
        retry_hint: expect.any(String),
      })
      expect(asked).toEqual([])
    })
  })

  test.for([
    ["n = len('ab')\nawait call_tool('read_file', {'path': n})", /read_file.*'path'/],
    ["n = len('ab')\nawait call_tool('tools.mail.send', {'to': n})", /send.*'to'/],
    ["(await call_tool('read_file', {'path': 'a'}))['output']['text']", /text/],
  ])('ty knows the types of arguments and output: %j', async ([source, message]) => {
    expect((await (await codeMode()).reply(source)).error).toMatchObject({
      phase: 'validation',
      message: expect.stringMatching(message),
    })
  })

  test('validates arguments built at run time', async () => {
    const { error } = await (await codeMode()).reply(
      'import json\nawait call_tool(\'double\', json.loads(\'{"n": "x"}\'))',
    )
    expect(error).toMatchObject({ phase: 'tool', message: expect.stringMatching(/double.*'n'/) })
  })

  test.for([
    `try:\n    await call_tool('boom', {})\nexcept ValueError:\n    pass\ntry:\n    ${FIRST}except Exception:\n    pass`,
    `import asyncio\nawait asyncio.gather(call_tool('read_file', {'path': 'missing'}), ${FIRST.slice(6)})`,
  ])('runs no call after a failed one: %j', async (source) => {
    const { reply, asked } = await codeMode()
    expect(await reply(`print('so far')\n${source}`)).toMatchObject({
      ok: false,
      output: 'so far\n',
      error: { phase: 'tool', tool_log: [{ ok: false }] },
    })
    expect(asked).toEqual([])
  })

  test('a runtime failure has the log of what ran', async () => {
    expect((await (await codeMode()).reply("await call_tool('double', {'n': 1})\n[][0]")).error).toMatchObject({
      phase: 'runtime',
      tool_log: [{ name: 'double', ok: true }],
    })
  })

  test('reaches nothing outside the folder', async () => {
    const { reply, outer, asked } = await codeMode()
    symlinkSync(outer, `${outer}/ws/up`)
    symlinkSync(`${outer}/secret.txt`, `${outer}/ws/link`)
    symlinkSync(`${outer}/new.txt`, `${outer}/ws/dangling`)
    for (const path of [
      '../secret.txt',
      `${outer}/secret.txt`,
      'link',
      'up/secret.txt',
      'up/new.txt',
      'dangling',
      '..',
    ]) {
      for (const call of ["'read_file', {", "'list_files', {", "'write_file', {'content': '', "]) {
        expect((await reply(`await call_tool(${call}'path': '${path}'})`)).error.message).toMatch(
          'outside the workspace',
        )
      }
    }
    expect((await reply("await call_tool('list_files', {'path': '.'})")).value.output.files).toEqual([
      'docs/a.txt',
      'docs/deep/b.txt',
    ])
    expect(asked).toEqual([])
  })

  test('an edit shows its diff, and happens only if approved', async () => {
    const edit = "await call_tool('edit_file', {'path': 'docs/a.txt', 'old': 'two', 'new': '$&'})"
    for (const [denial, content] of [
      ['no', 'one\ntwo\nthree\n'],
      [null, 'one\n$&\nthree\n'],
    ]) {
      const { reply, asked, outer } = await codeMode({ denial })
      expect((await reply(edit)).ok).toBe(!denial)
      expect([asked[0].detail, readFileSync(`${outer}/ws/docs/a.txt`, 'utf8')]).toEqual([
        expect.stringContaining('-two\n+$&'),
        content,
      ])
    }
  })

  test.for([
    ['e', /occurs 3 times/],
    ['2: two', /line numbers/],
  ])('an edit of %j says why it cannot be made', async ([old, message]) => {
    expect(
      (
        await (
          await codeMode()
        ).reply(`await call_tool('edit_file', {'path': 'docs/a.txt', 'old': '${old}', 'new': ''})`)
      ).error.message,
    ).toMatch(message)
  })

  test('an edit matches the lines that read_file showed of a CRLF file', async () => {
    const { reply, outer } = await codeMode()
    writeFileSync(`${outer}/ws/crlf.txt`, 'b\r\nc\r\n')
    await reply("await call_tool('edit_file', {'path': 'crlf.txt', 'old': 'b\\nc', 'new': 'x\\ny'})")
    expect(readFileSync(`${outer}/ws/crlf.txt`, 'utf8')).toBe('x\r\ny\r\n')
  })

  test.for([
    ["await call_tool('boom', {})", 'fails'],
    ["await call_tool('nope', {})", 'fails'],
    ["assert (await call_tool('list_files', {}))['output']['files'] == ['x']", 'unknown'],
  ])('the verdict on %s is %s', async ([source, verdict]) => {
    const { session } = await codeMode()
    expect((await session.assess(source, 5_000)).verdict).toBe(verdict)
  })

  test('read-only disables the mutating tools', async () => {
    expect((await (await codeMode({ isReadOnly: true })).reply(FIRST)).error.message).toMatch('read-only')
  })

  test('a preview calls no real tool', async () => {
    const { session, outer, asked } = await codeMode()
    expect((await session.assess(FIRST, 5_000)).verdict).toBe('runs')
    expect([asked, existsSync(`${outer}/ws/made.txt`)]).toEqual([[], false])
  })
})
