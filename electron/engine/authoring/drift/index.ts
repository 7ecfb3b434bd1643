// A session's stubs beside those of the real tools.
import type { StubDifference } from '@shared/authoring'
import type { ProfileName } from '@shared/settings'
import { type Stubs, stubSource, withStubFile } from '@shared/stubs'
import { normalizeSource } from '@shared/text'
import { readText } from '../../files/disk'
import { EMPTY_DOCUMENT, FileError } from '../../files/document'
import { Catalog, syntaxErrorInStubs } from '../../host/declarations/catalog'
import { withSavedTools } from '../../host/tools/saved-tools'
import type { Toolbox } from '../../host/tools/toolbox'
import { weakMemo } from '../../memo'
import { loadParser } from '../../python/syntax'
import { differencesBetween } from './differences'
import { withDeclarations } from './update-stubs'

export interface Drift {
  differences: StubDifference[]
  /** The stubs, brought up to date. */
  updated: Stubs
}

const stubsOfView = weakMemo((view: Toolbox) => withSavedTools(EMPTY_DOCUMENT, view.tools.values()).stubs)

/** As a session that had called them all would be saved with. */
export function stubsOfTools(toolbox: Toolbox, profile: ProfileName): Stubs {
  return stubsOfView(toolbox.under(profile))
}

/** @param keepsGone whether to leave alone the stubs that no real one stands behind */
export function driftOf(saved: Stubs, real: Stubs, { keepsGone = false } = {}): Drift {
  const differences = differencesBetween(Catalog.of(saved), Catalog.of(real)).filter(
    ({ isGone }) => !(isGone && keepsGone),
  )
  const names = new Set(differences.map(({ name }) => name))
  if (names.size === 0) return { differences, updated: saved }
  return {
    differences,
    updated: withStubFile(saved, null, withDeclarations(stubSource(saved, null), stubSource(real, null), names)),
  }
}

/** Stubs to compare with. Throws `FileError` if they do not parse or declare nothing, since all would then seem gone. */
export async function readStubFile(path: string): Promise<string> {
  await loadParser()
  const source = normalizeSource(await readText(path))
  const stubs = withStubFile([], null, source)
  const broken = syntaxErrorInStubs(stubs)
  if (broken) throw new FileError('the stubs have a syntax error', broken.line)
  if (Catalog.of(stubs).summaries().length === 0) throw new FileError('it declares no function')
  return source
}
