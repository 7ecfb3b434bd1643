import { beforeAll, expect, test } from 'vitest'
import { readSession } from '../files/read-session'
import { writeSession } from '../files/write-session'
import { loadParser } from '../python/syntax'
import { SessionSecrets } from './session-secrets'

beforeAll(loadParser)

const call = (line) => `# %%\nx = 1\n#-> ${line}\n`
const file = (name, ...lines) => `# %% [file /data/${name}]\n${lines.map((line) => `# ${line}\n`).join('')}`

async function masked(cells) {
  const document = readSession(
    `# /// monty-playground\n# answers = "recorded"\n# ///\n# %% [stubs]\ndef login(user: str, password: str) -> bool: ...\n${cells}`,
  )
  const once = (await SessionSecrets.of(document)).mask(document)
  expect((await SessionSecrets.of(readSession(writeSession(once)))).hasAny, 'a stand-in is no secret').toBe(false)
  return writeSession(once)
}

test.for([
  [call("login('ada', 'swordfish') => True"), 'swordfish'],
  [call("get_token() => 'a1b2c3d4'"), 'a1b2c3d4'],
  [call("f() => User(name='a', apiKey='zz-91827364')"), '91827364'],
  [call(String.raw`f() => '{"client_secret": "it\'s \\"odd\\" 42"}'`), 'odd'],
  [call("f(headers={'Authorization': 'Basic YWRhOmh1bnRlcjI='}) => None"), 'YWRh'],
  [call("f('https://api.test/v1?access_token=q8w7e6r5&page=2') => None"), 'q8w7e6r5'],
  [call("f() !> ValueError('cannot reach postgres://app:pa55word@db/shop')"), 'pa55word'],
  [call("f() => [{'name': 'API_KEY', 'value': 'abc123xyz'}]"), 'abc123xyz'],
  [call("f() => {'api_keys': ['first-key-1', 'second-key-2']}"), 'second-key-2'],
  [call(`f() => 'see xoxb-1234567890-1234567890-${'aB3x'.repeat(6)}'`), 'aB3x'],
  [
    call(String.raw`f() => '-----BEGIN RSA PRIVATE KEY-----\nMII${'aB3x'.repeat(40)}\n-----END RSA PRIVATE KEY-----'`),
    'aB3x',
  ],
  [call(`f() => 'sk_live_${'aB3x'.repeat(6)}'`), 'aB3x'],
  ...['PGPASSWORD', 'password_confirmation', 'api_key_prod', 'pass', 'GITHUB_PAT'].map((key) => [
    call(`f() => {'${key}': 'q8w7e6r5'}`),
    'q8w7e6r5',
  ]),
  ...[
    'mysql --password=q8w7e6r5',
    'tool --token q8w7e6r5 -v',
    String.raw`DB_PASSWORD=a#b&q8w7e6r5\n`,
    String.raw`DB_PASSWORD=$q8w7e6r5\n`,
    String.raw`password: my dog q8w7e6r5\n`,
    'postgres://u:p@q8w7e6r5@h/db',
    'machine x login me password q8w7e6r5',
    'https://a.test/c?sv=2022&sig=q8w7e6r5',
    `using hf_${'q8w7e6r5'.repeat(4)}`,
  ].map((text) => [call(`f() => '${text}'`), 'q8w7e6r5']),
  [call("f() => {'password': {'value': 'q8w7e6r5'}}"), 'q8w7e6r5'],
  [call("f() => {'columns': ['user', 'password'], 'rows': [['ada', 'q8w7e6r5']]}"), 'q8w7e6r5'],
  [file('token', 'q8w7e6r5'), 'q8w7e6r5'],
  [file('.env', 'export STRIPE_KEY=abcdef123456', 'DEBUG=1'), 'abcdef123456'],
  [file('config.yaml', 'db:', '  password: swordfish'), 'swordfish'],
  [file('users.csv', 'name,password', 'ada,swordfish'), 'swordfish'],
  [file('a.xml', '<password>swordfish</password>'), 'swordfish'],
])('%s is masked', async ([cells, secret]) => {
  const text = await masked(cells)
  expect(text).toContain('MASKED-')
  expect(text).not.toContain(secret)
})

test('a password that is a number stays one', async () => {
  expect(await masked(call("f() => {'password': 84736251, 'id': 84736251}"))).toMatch(
    /'password': 99900099\d{10}, 'id': 84736251/,
  )
})

test('a password that is also an ordinary word is masked only where it is the password', async () => {
  const text = await masked(
    call("f() => {'password': 'postgres', 'user': 'postgres', 'url': 'postgres://a:postgres@h'}"),
  )
  expect(text).toMatch(/'password': 'MASKED-\w+', 'user': 'postgres', 'url': 'postgres:..a:MASKED-\w+@h'/)
})

test.for([
  call("f() => {'nextPageToken': 'CiAKGjBpNDd2', 'id': '7c9e6679-7425-40de-944b-e07fc1f90ae7'}"),
  `${call("f() => {'next_token': 'AAEA-9f8e7d'}")}#-> f(token='AAEA-9f8e7d') => None\n`,
  call("f(idempotency_key='a1b2c3d4', key='PROJ-1234') => {'tokens': ['international'], 'max_tokens': 100000}"),
  call("f() => {'token': 'ETH', 'password': None, 'token_type': 'bearer', 'author': 'user_123456'}"),
  call("f() !> ValueError('Wrong password: try again')"),
  file('rules.py', 'password = read_password', "token = os.getenv('TOKEN')"),
])('%s is left alone', async (cells) => {
  expect(await masked(cells)).not.toContain('MASKED-')
})

test('looking for secrets leaves no timings in memory', async () => {
  await masked(call("login(user='ann', password='hunter2-hunter2') => True"))
  expect(performance.getEntriesByType('mark')).toEqual([])
})
