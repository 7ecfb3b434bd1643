// A session or a snippet as Markdown, ready for a bug report.
import { type Recorded, streamText } from '@shared/results'
import { limitsOf, typeCheckOf } from '@shared/settings'
import type { Entry } from '@shared/transcript'
import type { SessionDocument } from './document'

/** A fence longer than any run of backticks inside, so that the text cannot end it. */
export function fenced(text: string, language: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`
}

export function toMarkdown(
  { settings, stubs }: SessionDocument,
  entries: readonly Entry[],
  montyVersion: string,
): string {
  const limits = Object.entries(limitsOf(settings)).map(([key, value]) => `\`${key}=${value}\``)
  const blocks = [
    `Monty ${montyVersion}, profile \`${settings.profile}\`, type check \`${typeCheckOf(settings)}\`, ${limits.join(', ')}`,
    ...stubs
      .filter(({ source }) => source.trim())
      .flatMap(({ module, source }) => [
        module ? `Host module \`${module}\`:` : 'Host stubs:',
        fenced(source, 'python'),
      ]),
    ...entries.flatMap(({ kind, source, skipCheck, recorded, result }) => {
      if (kind === 'note') return [source]
      const shown = recorded && resultText({ ...recorded, error: result?.error?.traceback ?? recorded.error })
      return [
        ...(skipCheck ? ['With `skip_type_check`:'] : []),
        fenced(source, 'python'),
        ...(shown ? [fenced(shown, 'text')] : []),
      ]
    }),
  ]
  return `${blocks.join('\n\n')}\n`
}

function resultText({ output, value, error }: Recorded): string {
  return [streamText(output).replace(/\n$/, ''), value, error].filter(Boolean).join('\n')
}
