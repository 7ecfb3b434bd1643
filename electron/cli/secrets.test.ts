// Nothing that may travel holds a secret, or more of the host's data than the snippets used.
import { readFileSync, statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { AGENT_ENV } from './testing/agents'
import { cli, folderWith } from './testing/cli'

const TOKEN = `ghp_${'aB3xK9mQ7zL2'.repeat(3)}`
const HOST = `
import json, sys
import pydantic_monty as monty

tools = {
    'login': lambda user, password: {'access_token': '${TOKEN}', 'user_id': 'u_8f3a9c2e71'},
    'orders': lambda header, token=None: {'owner': 'Ada', 'diagnosis': 'shingles', 'next_page_token': 'CiAKGjBpNDd2'},
}
system = monty.OSAccess([], environ={'REGION': 'EU', 'DB_PASSWORD': 'hunter2', 'HOME': '/home/private'})
with monty.Monty() as pool, pool.checkout() as session:
    for code in json.load(sys.stdin):
        session.feed_run(code, external_lookup=tools, os=system, inputs={'unused': 'private input'})
`
const PROGRAMS = [
  "import os\nprint(os.environ.get('REGION'))\ngrant = login('ada', password=os.environ['DB_PASSWORD'])\ngrant",
  "import base64\nheader = base64.b64encode(grant['access_token'].encode()).decode()\npage = orders(header)\nprint(grant['access_token'][:14])",
  `orders('Bearer ${TOKEN}', token=page['next_page_token'])['owner']`,
]

async function recorded(options = [], programs = PROGRAMS) {
  const cwd = folderWith()
  const command = ['record', '-o', 'run.py', ...options, '--', 'python3', '-c', HOST]
  const { stderr } = await cli(command, { cwd, env: AGENT_ENV, input: JSON.stringify(programs) })
  return { cwd, stderr, text: readFileSync(`${cwd}/run.py`, 'utf8') }
}

test('a recording has no secret, nothing made from one, and nothing unused, and still passes', async () => {
  const { cwd, stderr, text } = await recorded()
  expect(stderr).toContain('Masked 2 secrets, in snippet 1, snippet 3 and the variable DB_PASSWORD.')
  for (const absent of [TOKEN.slice(0, 14), btoa(TOKEN).slice(0, 20), 'hunter2', '/home/private', 'private input'])
    expect(text).not.toContain(absent)
  for (const present of ['REGION = "EU"', 'u_8f3a9c2e71', "token='CiAKGjBpNDd2'"]) expect(text).toContain(present)
  expect(statSync(`${cwd}/run.py`).mode & 0o777).toBe(0o600)
  expect((await cli(['test', 'run.py'], { cwd })).stdout).toBe('ok      run.py (3 snippets)\n')
})

test('what is made from a secret is masked beside a clock or a random number too', async () => {
  const { text } = await recorded(
    [],
    [
      "import random, time\ntoken = login('ada', 'b')['access_token']\norders(token.encode().hex(), time.time())['owner']",
      'print(random.random(), token[:20])',
    ],
  )
  for (const absent of [TOKEN.slice(0, 14), Buffer.from(TOKEN).toString('hex')]) expect(text).not.toContain(absent)
  expect(text).toContain("#=> 'Ada'")
})

test('--keep-secrets keeps them, and an export of that file masks them all the same', async () => {
  const { cwd, text } = await recorded(['--keep-secrets'], PROGRAMS.slice(0, 2))
  expect(text).toContain("password='hunter2'")
  for (const to of ['html', 'ipynb', 'python']) {
    const { stdout, stderr } = await cli(['export', 'run.py', '--to', to], { cwd })
    for (const absent of ['hunter2', TOKEN.slice(0, 14)]) expect(stdout).not.toContain(absent)
    // Only a host needs the parts of a reply that no snippet showed.
    expect([stdout.includes('shingles'), stderr.includes('private data')]).toEqual([to === 'python', to === 'python'])
  }
})

test('test --update masks what a tool answers, leaves what the user typed, and passes with the real tool', async () => {
  const source = "connect(password='typed-by-me')"
  const cwd = folderWith({
    'tools.py': "def connect(password: str) -> dict:\n    return {'api_key': 'k9-a81b77c0d2'}\n",
    's.py': `${source}\n`,
  })
  const live = ['test', 's.py', '--tools', 'tools.py', '--yes', '--answers', 'live']
  expect((await cli([...live, '--update'], { cwd })).stderr).toMatch(/Masked 1 secret.*written out in snippet 1/)
  expect(readFileSync(`${cwd}/s.py`, 'utf8')).toMatch(
    /typed-by-me'\)\n#-> connect\(password='typed-by-me'\) => \{'api_key': 'MASKED-/,
  )
  expect((await cli(live, { cwd })).code).toBe(0)
})
