// The snippet that reads a file on Monty, for someone who has just added it.
import { isUtf8 } from 'node:buffer'
import { nameOf, type SessionFile } from '@shared/files'
import { Names, snakeName } from '../host/schemas/python-text'
import { reprString } from '../monty/repr'

const DELIMITERS = [',', ';', '\t']
const FROM_PATHLIB = 'from pathlib import Path'

export function readingCode({ path, bytes }: SessionFile): string {
  const [, stem = '', extension = ''] = /^(.+?)(?:\.([^.]*))?$/s.exec(nameOf(path)) ?? []
  const name = Names.atTopLevel(['csv', 'json', 'tomllib', 'file']).claim(snakeName(stem, 'data'))
  const file = `Path(${reprString(path)})`
  const start = Buffer.from(bytes.subarray(0, 2_000))
  const { text, remark } = textOf(file, bytes)
  const lines = (imports: string[], expression: string, shown: string) =>
    [...imports, FROM_PATHLIB, '', ...(remark ? [remark] : []), `${name} = ${expression}`, shown].join('\n')
  switch (extension.toLowerCase()) {
    case 'csv':
    case 'tsv': {
      const heading = start.toString().split('\n')[0] ?? ''
      const [delimiter = ','] = DELIMITERS.toSorted((a, b) => heading.split(b).length - heading.split(a).length)
      const option = delimiter === ',' ? '' : `, delimiter=${reprString(delimiter)}`
      return lines(['import csv'], `list(csv.DictReader(${text}.splitlines(True)${option}))`, `${name}[:5]`)
    }
    case 'json':
      return lines(['import json'], `json.loads(${text})`, name)
    case 'jsonl':
    case 'ndjson':
      return lines(['import json'], `[json.loads(line) for line in ${text}.splitlines() if line]`, `${name}[:5]`)
    case 'toml':
      return lines(['import tomllib'], `tomllib.loads(${text})`, name)
    default:
      if (remark && start.includes(0))
        return [FROM_PATHLIB, '', `${name} = ${file}.read_bytes()`, `len(${name})`].join('\n')
      return lines([], text, `print(${name}[:500])`)
  }
}

/** Monty's `open` takes no encoding, and keeps the byte order mark that Excel and Notepad write. */
function textOf(file: string, bytes: Uint8Array): { text: string; remark?: string } {
  const mark = Buffer.from(bytes.subarray(0, 3)).toString('hex')
  if (/^(fffe|feff)/.test(mark)) return { text: `${file}.read_bytes().decode('utf-16')` }
  if (isUtf8(bytes)) return { text: `${file}.read_text()${mark === 'efbbbf' ? ".removeprefix('\\ufeff')" : ''}` }
  return {
    text: `${file}.read_bytes().decode(errors='replace')`,
    remark: '# The file is not UTF-8, and Monty cannot decode it whole. Save it as UTF-8 to keep every letter.',
  }
}
