import { unkeyed } from './text'

const TONES: Record<string, string> = { '+': 'good toned', '-': 'error toned', '@': 'muted', '⋯': 'muted' }

/** A unified diff, in a box that scrolls. */
export function Diff({ text, className }: { text: string; className: string }) {
  // Runs of like lines, so that a large file is a few elements.
  const runs = text.match(/^([^\n])[^\n]*\n?(?:\1[^\n]*\n?)*|\n/gm) ?? []
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <pre className={`sheet ${className}`} tabIndex={0}>
      {unkeyed(runs, (run) => (
        <span className={TONES[run.charAt(0)]}>{run}</span>
      ))}
    </pre>
  )
}
