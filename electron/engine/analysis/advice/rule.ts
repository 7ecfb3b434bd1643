// An explanation, and perhaps a rewrite, for one thing that people write and Monty treats differently.
import type { Finding } from '@shared/findings'
import type { Catalog } from '../../host/declarations/catalog'
import type { Edit } from '../../python/edits'
import type { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'

/** Stands between the snippets of a file while they are rewritten as one. */
export const SNIPPET_BREAK = '__next_snippet__ = None'

export interface Subject {
  outline: Outline
  catalog: Catalog
  /** ty's and the parser's. */
  findings: Finding[]
  /** Whether an earlier snippet holds this text, so that a helper need not be defined twice. */
  wasRunEarlier?(text: string): boolean
}

export interface Rewrite {
  title: string
  /** They are made together or not at all. `helper(name)` in a text brings that helper along. */
  edits: Edit[]
  /** Helpers that take the place of an import, and so keep its name. */
  imported?: string[]
  /** How the meaning may change. A rewrite with none keeps it. */
  caveat?: string
}

export interface Hit {
  node: Pick<Node, 'start' | 'end'>
  rewrite?: Rewrite | null
  /** What to say and to probe in place of the rule's own, where one rule covers many names. */
  about?: Partial<Pick<Rule, 'id' | 'topic' | 'probe' | 'message' | 'help'>>
  /** Nothing in the snippet meets the difference, though a later one may. */
  isLatent?: boolean
}

export interface Rule {
  /** The finding's code, and its row in the reference. */
  id: string
  /** Its row, if it has none of its own. */
  topic?: string
  /** `fails`: it raises if it is reached. `differs`: it runs, with a surprise. `explains`: it only adds to ty's finding. */
  kind: 'fails' | 'differs' | 'explains'
  /** A program that raises on a worker to which the rule applies, so that advice goes when Monty catches up. */
  probe?: string
  /** Monty's parser refuses the whole snippet, wherever this stands in it. */
  isSyntax?: boolean
  message: string
  help: string
  find(subject: Subject): Hit[]
  /** For what shows only in a run: the error that it gives, and a rewrite for the place of one of its frames. */
  afterFailure?: [error: RegExp, rewriteAt?: (node: Node, subject: Subject) => Rewrite | null]
}
