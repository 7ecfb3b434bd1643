// What a framework really sends its model before any code runs. Only the framework itself can say, so this needs a
// connected Python file.

import { NOTHING_RECORDED } from '@shared/results'
import { isFramework, PROFILE_DEFAULTS, type ProfileName } from '@shared/settings'
import type { Stubs } from '@shared/stubs'
import { snippet } from '@shared/transcript'
import { EMPTY_DOCUMENT } from '../files/document'
import { fenced } from '../files/markdown'
import { Catalog } from '../host/declarations/catalog'
import type { FrameworkPrompt, ToolOffer } from '../host/tools/tool'
import type { Toolbox } from '../host/tools/toolbox'
import { ToolTable } from '../profiles/tool-table'
import { SessionSecrets } from '../secrets/session-secrets'

export interface FrameworkOffer extends Pick<ToolOffer, 'discover'> {
  prompt: FrameworkPrompt
  /** The file that it is of. */
  source: string
  /** Snippets can call these too, but the framework does not know of them. */
  others: string[]
}

/** @param toolbox as it was granted */
export function frameworkOffer(stubs: Stubs, toolbox: Toolbox, profile: ProfileName): FrameworkOffer | null {
  const offered = toolbox.under(profile)
  const source = offered.sources.find(({ prompt }) => prompt)
  if (!source?.prompt) return null
  const callable = [...new ToolTable(Catalog.of(offered.addedTo(stubs)), offered).tools.keys()]
  const others = callable.filter((name) => !source.tools.some((tool) => tool.name === name))
  return { prompt: source.prompt, discover: source.discover, source: source.name, others }
}

/** Each part is as the model gets it. The headings are ours, since each provider has its own way to join them. */
export function frameworkPromptText({ instructions, tools }: FrameworkPrompt): string {
  const parts = tools.flatMap(({ name, description, inputSchema }) => [
    `# Tool: ${name}`,
    description,
    fenced(JSON.stringify(inputSchema, null, 2), 'json'),
  ])
  return `${[...(instructions ? ['# Instructions', instructions] : []), ...parts].filter(Boolean).join('\n\n')}\n`
}

/** Instructions are often made from settings, which may hold a key. The code in them is searched as code. */
export async function withSecretsMasked(text: string): Promise<{ text: string; masked: string | null }> {
  const cells = text.split(/^```\w*$/m).map((part, at) => {
    const recorded = { ...NOTHING_RECORDED, output: [{ stream: 'stdout' as const, text: part }] }
    return at % 2 === 1 ? snippet(part) : snippet('', { recorded })
  })
  const settings = { ...EMPTY_DOCUMENT.settings, answers: 'recorded' as const }
  const secrets = await SessionSecrets.of({ ...EMPTY_DOCUMENT, settings, cells }, { isRecorded: true })
  return { text: secrets.maskText(text, { label: 'the prompt', isPython: false }), masked: secrets.report }
}

/** Whose words the exported prompt is in. */
export function promptNote(offer: FrameworkOffer | null, profile: ProfileName): string | null {
  const { label } = PROFILE_DEFAULTS[profile]
  if (!offer)
    return isFramework(profile)
      ? `This is the playground's own prompt. For the one that ${label} sends, connect a Python file of tools (--tools).`
      : null
  const others =
    offer.others.length > 0
      ? ` It does not offer code the session's other stubs and tools: ${offer.others.join(', ')}.`
      : ''
  return `This is what ${label} sends the model for ${offer.source}.${others}`
}
