// Fills in resources/host-template.py, and leaves out all of it that the session does not need.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { RESOURCES } from '../locations'
import { wordsOf } from '../python/statements'

const CONDITION = / {2}# if: (\w+)$/
const PRIVATE_DEFINITION = /^(?:(?:async )?def |class )?(_\w+)[(:]/m
const PRIVATE_IMPORT = /^(?:import|from) .* as (_\w+)$/

/** @param parts the text for each `TEMPLATE_NAME` @param needs which of the lines that end in `# if: name` stay */
export function fillTemplate(parts: Record<string, string>, needs: Record<string, boolean>): string {
  const lines = readFileSync(join(RESOURCES, 'host-template.py'), 'utf8').split(/\r?\n/)
  const wanted = lines
    .filter((line) => needs[CONDITION.exec(line)?.[1] ?? ''] !== false)
    .map((line) => line.replace(CONDITION, ''))
  // Two blank lines part the definitions, and the one before the first is parted from the imports too.
  const [top = '', ...blocks] = wanted.join('\n').split(/\n{3,}|\n\n(?=_turns)/)
  const filled = (text: string) => text.replace(/(?:# )?TEMPLATE_([A-Z]+)/g, (_, name: string) => parts[name] ?? '')
  const definitions = blocks.map((block) => ({ name: PRIVATE_DEFINITION.exec(block)?.[1], text: filled(block) }))

  const used = new Set(definitions.filter(({ name }) => !name))
  const words = new Set<string>()
  for (const { text } of used) {
    for (const word of wordsOf(text)) words.add(word)
    for (const other of definitions) if (other.name && words.has(other.name)) used.add(other)
  }
  const imports = filled(top)
    .split('\n')
    .filter((line) => words.has(PRIVATE_IMPORT.exec(line)?.[1] ?? '_monty'))
  const kept = definitions.filter((each) => used.has(each)).map(({ text }) => text)
  return [imports.join('\n'), ...kept].filter(Boolean).join('\n\n\n')
}
