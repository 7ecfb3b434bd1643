// How a masked secret is known again.

/** What a secret that is all digits starts with once it is masked. It must stay a number. */
export const NUMBER_STAND_IN = '99900099'

const STAND_IN = new RegExp(`MASKED-[0-9a-f]{8}|\\b${NUMBER_STAND_IN}\\d{10}\\b`)

export function holdsStandIn(text: string): boolean {
  return STAND_IN.test(text)
}
