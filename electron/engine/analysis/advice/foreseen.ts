// How certain it is that a gap in Monty ends the run, from where it stands in the snippet.
import { type Finding, finding } from '@shared/findings'
import type { Range } from '@shared/positions'
import { isGuarded, type Outline, statementOf } from '../../python/outline'
import type { Node } from '../../python/syntax'

const EXPECTS_A_GAP = /(Import|ModuleNotFound|Attribute|Name|NotImplemented)Error/
const CATCHES_IT_BY_THE_WAY = /\b(BaseException|Exception|TypeError)\b/

/** A handler for any exception shows that the code expects a gap only if it is around an import. */
export function expectsAGap(node: Node): boolean {
  const isImport = statementOf(node).type.startsWith('import')
  return isGuarded(node, EXPECTS_A_GAP) || (isImport && isGuarded(node, CATCHES_IT_BY_THE_WAY))
}

export function foreseenFailure(code: string, message: string, node: Node, at: Range, outline: Outline): Finding {
  if (!isGuarded(node, CATCHES_IT_BY_THE_WAY))
    return finding('probe', outline.isUnconditional(node) ? 'error' : 'warning', code, message, at)
  return {
    ...finding(
      'probe',
      'warning',
      code,
      `${message.replace(/\.?$/, '.')} The \`except\` around it would hide that.`,
      at,
    ),
    differs: true,
  }
}
