// A session's host as Markdown, for the pages that are exported. A notebook's is read back, so that it runs again.
import { limitsOf, PROFILE_DEFAULTS, PROFILES, TYPE_CHECK_MODES, typeCheckOf } from '@shared/settings'
import { NO_STUBS, withStubFile } from '@shared/stubs'
import type { ResetKind } from '@shared/transcript'
import type { SessionDocument } from './document'
import { readHeader, writeHeader } from './header'
import { fenced } from './markdown'

type Host = Pick<SessionDocument, 'settings' | 'seed' | 'stubs'>

export const RESET_TEXTS: Record<ResetKind, string> = {
  restart: '*A new Monty session starts here.*',
  'reset-stubs': "*The stubs' state is reset here.*",
}
export const SKIP_CHECK_TEXT = 'With `skip_type_check`:'

const RULES = /^Monty \S+, profile `([\w-]+)`, type check `(\w+)`(.*)/
const BLOCK = /^(?:Host stubs|Host module (.+)|(Settings)):\n\n(`{3,})\w+\n([\s\S]*?)\n\3$/gm

/** The rules in one line, and then each file of stubs. */
export function describeHost({ settings, stubs }: Host, montyVersion: string): string[] {
  const limits = Object.entries(limitsOf(settings)).map(([key, value]) => `\`${key}=${value}\``)
  return [
    `Monty ${montyVersion}, profile \`${settings.profile}\`, type check \`${typeCheckOf(settings)}\`, ${limits.join(', ')}`,
    ...stubs
      .filter(({ source }) => source.trim())
      .flatMap(({ module, source }) => [
        module ? `Host module ${module.replaceAll('_', '\\_')}:` : 'Host stubs:',
        fenced(source, 'python'),
      ]),
  ]
}

/** What else a run needs. Variables and mounts are data, which a page for readers does not hold. */
export function describeSettings({ settings, seed }: Host): string[] {
  const { env: _env, mounts: _mounts, cwd: _cwd, answers: _answers, ...shown } = settings
  const saysMore = seed !== null || shown.inputs || shown.osPolicy || Object.keys(shown.behaviours).length > 0
  return saysMore ? ['Settings:', fenced(writeHeader({ settings: shown, seed }), 'python')] : []
}

/** null if the Markdown is not such a description. */
export function readHostDescription(markdown: string): Host | null {
  const [, profileName, mode, limits = ''] = RULES.exec(markdown) ?? []
  const profile = PROFILES.find((each) => each === profileName)
  if (!profile || !TYPE_CHECK_MODES.some((each) => each === mode)) return null
  const usual = PROFILE_DEFAULTS[profile]
  const ownLimits = [...limits.matchAll(/`((\w+)=([^`]+))`/g)].flatMap(([, line = '', key, value]) =>
    Object.entries(usual.limits).some((pair) => pair.join() === `${key},${value}`) ? [] : line,
  )
  let header = [
    `profile = "${profile}"`,
    mode === usual.typeCheck ? '' : `type-check = "${mode}"`,
    '[limits]',
    ...ownLimits,
  ]
  let stubs = NO_STUBS
  for (const [, module, isSettings, , text = ''] of markdown.matchAll(BLOCK)) {
    if (isSettings) header = text.split('\n').slice(1, -1)
    else stubs = withStubFile(stubs, module?.replaceAll('\\', '') ?? null, `${text}\n`)
  }
  const { settings, seed } = readHeader(header, 1)
  return { settings, seed, stubs }
}
