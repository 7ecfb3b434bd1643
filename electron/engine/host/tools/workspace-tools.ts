// The four tools over a folder.
import { mkdir, readdir, readFile, realpath, stat } from 'node:fs/promises'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { MAX_FILE_BYTES, MAX_LISTED_FILES, MAX_READ_CHARS, MAX_READ_LINES } from '@shared/bounds'
import { counted, head } from '@shared/text'
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import { reasonOf, writeBytes } from '../../files/disk'
import { FileError } from '../../files/document'
import { fromJson, type Json, type JsonObject } from '../schemas/json-values'
import { confine } from './confinement'
import { jsonArguments } from './schema-check'
import type { RealTool, ToolContext, ToolReply, ToolSource } from './tool'

export const WORKSPACE_TOOLS = ['list_files', 'read_file', 'write_file', 'edit_file']

const text = (description: string) => ({ type: 'string', description })
const count = (description: string, minimum: number) => ({ type: 'integer', minimum, description })
const PATH = text('Relative to the workspace.')
const WRITTEN = record({ path: { type: 'string' }, bytes: { type: 'integer' } })

function record(required: JsonObject, optional: JsonObject = {}): JsonObject {
  return {
    type: 'object',
    properties: { ...required, ...optional },
    required: Object.keys(required),
    additionalProperties: false,
  }
}

type JsonReply = Pick<ToolReply, 'cut'> & { output: Json }
type JsonTool = Omit<RealTool, 'call'> & { call(args: JsonObject, context: ToolContext): Promise<JsonReply> }

function withValues(tool: JsonTool): RealTool {
  return {
    ...tool,
    async call(given, context) {
      const { output, cut } = await tool.call((await jsonArguments(tool.inputSchema, given)).json, context)
      return { output: fromJson(output), cut }
    },
  }
}

export async function openWorkspace(folder: string): Promise<ToolSource> {
  const root = await realpath(folder).catch((error: unknown) => Promise.reject(new FileError(reasonOf(error))))
  if (!(await stat(root)).isDirectory()) throw new FileError('a workspace must be a folder')
  const tools: JsonTool[] = [
    {
      name: 'list_files',
      description: `The files in a folder and below it, at most ${MAX_LISTED_FILES}, as paths that read_file takes.`,
      inputSchema: record({}, { path: { ...PATH, default: '.' } }),
      outputSchema: record({ files: { type: 'array', items: { type: 'string' } } }),
      isReadOnly: true,
      call: ({ path = '.' }, { signal }) => listFiles(root, String(path), signal),
    },
    {
      name: 'read_file',
      description: 'Lines of a text file. Each starts with its number, as in "1: ", which is not part of the file.',
      inputSchema: record(
        { path: PATH },
        { offset: count('The first line to read, from 1.', 0), limit: count('How many lines.', 1) },
      ),
      outputSchema: record({ content: { type: 'string' }, has_more: { type: 'boolean' } }),
      isReadOnly: true,
      call: async ({ path, offset = 1, limit }) =>
        page(await existingText(root, String(path)), Math.max(Number(offset), 1), Number(limit ?? Infinity)),
    },
    {
      name: 'write_file',
      description: 'Creates or replaces a file.',
      inputSchema: record({ path: PATH, content: text('The whole file.') }),
      outputSchema: WRITTEN,
      isReadOnly: false,
      call: async ({ path, content }, context) =>
        change(root, String(path), await textAt(root, String(path)), String(content), context),
    },
    {
      name: 'edit_file',
      description: 'Replaces text that occurs exactly once in a file.',
      inputSchema: record({
        path: PATH,
        old: { ...text('Without line numbers.'), minLength: 1 },
        new: text('What takes its place.'),
      }),
      outputSchema: WRITTEN,
      isReadOnly: false,
      async call({ path, old, new: replacement }, context) {
        const before = await existingText(root, String(path))
        // read_file shows no carriage returns, so a caller cannot know to send them.
        const asInFile = (given: Json | undefined) =>
          /(?<!\r)\n/.test(before) || !before.includes('\r\n') ? String(given) : String(given).replace(/\r?\n/g, '\r\n')
        const pieces = before.split(asInFile(old))
        if (pieces.length === 2) return change(root, String(path), before, pieces.join(asInFile(replacement)), context)
        const hint = /^\d+: /.test(String(old)) ? "; leave out read_file's line numbers" : ''
        throw new Error(
          pieces.length > 2
            ? `'old' occurs ${pieces.length - 1} times in '${path}'; give more of the text around it`
            : `'old' does not occur in '${path}'${hint}`,
        )
      },
    },
  ]
  const origin = { kind: 'folder', path: root } as const
  return { origin, name: 'workspace', detail: root, tools: tools.map(withValues), warnings: [], listeners: new Set() }
}

function failing(path: string) {
  return (error: unknown): never => {
    throw new Error(`'${path}': ${reasonOf(error)}`)
  }
}

/** Shallow files first, so that a cut list still shows the shape of the folder. Links to folders are not followed. */
async function listFiles(root: string, path: string, signal?: AbortSignal): Promise<JsonReply> {
  await confine(root, path)
  const folders = [resolve(root, path)]
  const files: string[] = []
  for (const folder of folders) {
    signal?.throwIfAborted()
    if (files.length > MAX_LISTED_FILES) break
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(
      folder === folders[0] ? failing(path) : () => [],
    )) {
      const full = join(folder, entry.name)
      const target = entry.isSymbolicLink()
        ? await confine(root, full)
            .then(stat)
            .catch(() => null)
        : entry
      if (target?.isFile()) files.push(relative(root, full).replaceAll(sep, '/'))
      else if (entry.isDirectory() && entry.name !== '.git') folders.push(full)
    }
  }
  return {
    output: { files: files.slice(0, MAX_LISTED_FILES).sort() },
    cut: files.length > MAX_LISTED_FILES ? `only the first ${counted(MAX_LISTED_FILES, 'file')} are listed` : undefined,
  }
}

/** Null if there is no such file. */
async function textAt(root: string, path: string): Promise<string | null> {
  const real = await confine(root, path)
  const found = await stat(real).catch(() => null)
  if (!found) return null
  if (!found.isFile()) throw new Error(`'${path}' is not a regular file`)
  if (found.size > MAX_FILE_BYTES) throw new Error(`'${path}' is larger than the limit of ${MAX_FILE_BYTES / 1e6} MB`)
  const bytes = await readFile(real).catch(failing(path))
  const content = bytes.toString()
  if (bytes.includes(0) || !bytes.equals(Buffer.from(content))) throw new Error(`'${path}' is not UTF-8 text`)
  return content
}

async function existingText(root: string, path: string): Promise<string> {
  const content = await textAt(root, path)
  if (content === null) throw new Error(`'${path}': no such file`)
  return content
}

function page(content: string, first: number, limit: number): JsonReply {
  const lines = content === '' ? [] : content.replace(/\r?\n$/, '').split(/\r?\n/)
  const wanted = lines.slice(first - 1, first - 1 + limit)
  const shown: string[] = []
  let room = MAX_READ_CHARS
  for (const line of wanted.slice(0, MAX_READ_LINES)) {
    if (line.length > room && shown.length > 0) break
    shown.push(`${first + shown.length}: ${head(line, MAX_READ_CHARS)}`)
    room -= line.length
  }
  return {
    output: { content: shown.join('\n'), has_more: first - 1 + shown.length < lines.length },
    cut:
      shown.length < wanted.length || room < 0
        ? `one call reads at most ${counted(MAX_READ_LINES, 'line')} or ${counted(MAX_READ_CHARS, 'character')}`
        : undefined,
  }
}

async function change(
  root: string,
  path: string,
  before: string | null,
  after: string,
  { confirm }: ToolContext,
): Promise<JsonReply> {
  const options = { timeout: 40, context: 3, headerOptions: FILE_HEADERS_ONLY }
  const diff = createTwoFilesPatch(
    before === null ? '/dev/null' : path,
    path,
    before ?? '',
    after,
    undefined,
    undefined,
    options,
  )
  await confirm({
    detail: diff ?? `--- ${path}\n+++ ${path}\n@@ the whole file is replaced @@\n${after.replace(/^/gm, '+')}`,
  })
  if ((await textAt(root, path)) !== before) throw new Error(`'${path}' changed while the call waited for approval`)
  const real = await confine(root, path)
  await mkdir(dirname(real), { recursive: true })
    .then(() => writeBytes(real, after))
    .catch(failing(path))
  return { output: { path, bytes: Buffer.byteLength(after) } }
}
