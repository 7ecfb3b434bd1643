import { expect, test } from 'vitest'
import { cli, python } from './testing/cli'

const MARKUP = '<script>alert(1)</script> ![i](http://a.test/i.png) [j](javascript:alert(1)) </pre>'
const SESSION = `# %% [stubs]
def tag() -> str:
    return '${MARKUP}'

# %% [markdown]
# # A <b>title</b>
#
# | a | b |
# |---|---|
# | 1 | [the web](https://example.com/) |
#
# Inline: ${MARKUP}
#
# <iframe src="x"></iframe>
#
# \`\`\`
# a fence that is never closed

# %% <img src=x>
print('\`\`\`\\n', tag())
6 * 7

# %%
{}['<u>']
`

const exported = async (to, input = SESSION) => (await cli(['export', '-', '--to', to], { input })).stdout

test("one HTML file holds the results, and users' text stays text", async () => {
  const html = await exported('html')
  expect(html).toMatch(/<span class="hljs-keyword">def<\/span>/)
  const tags = new Set(html.match(/(?<=<)[a-z]\w*/g))
  expect([...tags].sort().join(' ')).toBe(
    'a body code h1 head html meta p pre span strong style table tbody td th thead title tr',
  )
  expect(html.match(/<a [^>]*>/g)).toEqual(['<a href="https://example.com/">'])
  expect(html).toMatch(/&#x3C;iframe src=.*\n42\n.*KeyError: '&#x3C;u>'/s)
})

test('in Markdown, HTML is escaped and no fence is left open', async () => {
  const markdown = await exported('markdown')
  expect(markdown).toMatch(/\\<script>alert\(1\)\\<\/script> \\\[image: i\\?\] j \(javascript:/)
  expect(markdown).toMatch(/never closed\n```\n.*\*\*\\<img src=x>\*\*\n\n````python\n.*\n42\n````\n/s)
})

test('a notebook passes nbformat, and opens again with the same results', async () => {
  const notebook = await exported('ipynb')
  const validating = 'import json, sys, nbformat; nbformat.validate(json.load(sys.stdin)); print("valid")'
  expect(await python(['-W', 'error', '-c', validating], { input: notebook })).toMatchObject({ stdout: 'valid\n' })
  const kinds = JSON.parse(notebook).cells.flatMap(({ outputs = [] }) => outputs.map((output) => output.output_type))
  expect(kinds).toEqual(['stream', 'execute_result', 'error'])
  expect(await exported('markdown', notebook)).toMatch(/\n42\n.*KeyError/s)
})

test('recorded results are exported as they are, and a lesson keeps its solutions back', async () => {
  const markdown = await exported(
    'markdown',
    '# %% [markdown] Exercise: a\n# The task.\n# Solution:\n#     secret = 1\n\n# %% Exercise: a\n1 + 1\n#=> 3\n',
  )
  expect(markdown).toMatch(/The task\..*```text\n3\n/s)
  expect(markdown).not.toContain('secret')
})
