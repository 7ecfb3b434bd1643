import { closest, distance } from 'fastest-levenshtein'

/** The known word that `word` is probably a misspelling of. */
export function nearestWord(word: string, known: readonly string[], maxEdits = 3): string | undefined {
  const nearest = known.length > 0 ? closest(word.toLowerCase(), known) : undefined
  return nearest && distance(word.toLowerCase(), nearest) <= maxEdits ? nearest : undefined
}
