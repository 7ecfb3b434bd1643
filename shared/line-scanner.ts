// Follows strings, brackets and backslashes through Python source a line at a time. That is enough to tell where a
// statement may start, and unlike a parser it stays exact on code that is broken elsewhere.

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' }

export class LineScanner {
  /** The quotes that will end the string that is open, or ''. */
  quote = ''
  /** The brackets that are owed, innermost last. */
  closers: string[] = []
  continued = false
  /** The last character outside comments, spaces and strings' insides. */
  lastToken = ''

  get atStatementStart(): boolean {
    return !this.quote && !this.continued && this.closers.length === 0
  }

  feed(line: string): void {
    this.continued = false
    for (let at = 0; at < line.length; at++) {
      const char = line.charAt(at)
      if (char === '\\') this.continued = ++at >= line.length
      else if (this.quote) {
        if (!line.startsWith(this.quote, at)) continue
        at += this.quote.length - 1
        this.quote = ''
      } else if (char === '#') break
      else if (char !== ' ' && char !== '\t') {
        this.lastToken = char
        const closer = CLOSERS[char]
        if (closer) this.closers.push(closer)
        else if (char === ')' || char === ']' || char === '}') this.closers.pop()
        else if (char === '"' || char === "'") {
          this.quote = line.startsWith(char.repeat(3), at) ? char.repeat(3) : char
          at += this.quote.length - 1
        }
      }
    }
    if (this.quote.length === 1 && !this.continued) this.quote = ''
  }
}

export function scan(source: string): LineScanner {
  const scanner = new LineScanner()
  for (const line of source.split('\n')) scanner.feed(line)
  return scanner
}

/** Whether the last line is a blank one that ends a block. A script that has blank lines already is still being written. */
export function endsBlock(source: string): boolean {
  const lines = source.split('\n')
  if (lines.findIndex((line) => !line.trim()) !== lines.length - 1 || !/^\s/.test(lines.at(-2) ?? '')) return false
  const scanner = scan(source)
  return scanner.atStatementStart && scanner.lastToken !== ':'
}

/** Whether Enter should run this text, as IPython does for one finished line. */
export function isCompleteLine(source: string): boolean {
  if (source.includes('\n') || !source.trim() || /^\s*[@#]/.test(source)) return false
  const scanner = scan(source)
  return scanner.atStatementStart && scanner.lastToken !== ':'
}
