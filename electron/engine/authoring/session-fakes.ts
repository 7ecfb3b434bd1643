// Fakes for a whole session, whose recorded answers become the first rows.
import type { WrittenFakes } from '@shared/authoring'
import { type GrantedDocument, holdsRealAnswers } from '../files/document'
import { isRealAnswer } from '../files/real-answers'
import { loadParser } from '../python/syntax'
import { SessionSecrets } from '../secrets/session-secrets'

export async function fakesFor(document: GrantedDocument): Promise<WrittenFakes> {
  const [{ writeFakes }] = await Promise.all([import('./fakes'), loadParser()])
  // Stubs count as the user's own text, in which nothing is masked later.
  const cells = holdsRealAnswers(document) ? (await SessionSecrets.of(document)).mask(document).cells : []
  const lines = cells.flatMap(({ recorded }) => [...(recorded?.calls ?? []), ...(recorded?.spareCalls ?? [])])
  return writeFakes(document.stubs, lines.filter(isRealAnswer))
}
