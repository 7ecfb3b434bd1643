// Turns text copied from a terminal, a chat or the middle of a file into the code that it shows.
import { scan } from './line-scanner'
import { dedent, normalizeSource } from './text'

const FENCED = /^[ \t]*(`{3,}|~{3,})[^\n`]*\n([\s\S]*?)\n?^[ \t]*\1[ \t]*$/gm
const FIRST_PROMPT = /^(?:>>>|In \[\d*\]:)(?: |$)/
const NEXT_PROMPT = /^(?:\.\.\.| +\.\.\.:)(?: |$)/

export function cleanPaste(pasted: string): string {
  const text = normalizeSource(pasted)
  const cleaned = stripPrompts(dedent(stripFences(text)))
  return cleaned === text ? text : cleaned.replace(/^\n+|\s+$/g, '')
}

function stripFences(text: string): string {
  const blocks = [...text.matchAll(FENCED)]
  // A fence after an opening triple quote is the content of a string.
  const isInString = scan(text.slice(0, blocks[0]?.index).replace(/\n$/, '')).quote !== ''
  return blocks.length === 0 || isInString ? text : blocks.map((block) => dedent(block[2] ?? '')).join('\n\n')
}

function stripPrompts(text: string): string {
  if (!FIRST_PROMPT.test(text.trimStart())) return text
  const code: string[] = []
  let followsCode = false
  for (const line of text.split('\n')) {
    const prompt: RegExpExecArray | null = FIRST_PROMPT.exec(line) ?? (followsCode ? NEXT_PROMPT.exec(line) : null)
    followsCode = prompt !== null
    if (prompt) code.push(line.slice(prompt[0].length))
  }
  return code.join('\n')
}
