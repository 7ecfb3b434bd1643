// What a rule is: an explanation, and perhaps a rewrite, for one thing that people write and Monty treats differently.
import type { Finding } from '@shared/findings'
import type { Catalog } from '../host/declarations/catalog'
import type { Edit } from '../python/edits'
import type { Outline } from '../python/outline'
import type { Node, Span } from '../python/syntax'
import type { Failure, Objection } from './messages'

export interface Subject {
  outline: Outline
  catalog: Catalog
  /** ty's and the parser's. */
  findings: Finding[]
  /** Where each snippet but the first starts, if the source is several that are being rewritten as one program. */
  snippetStarts?: number[]
}

export interface Rule {
  /** The finding's code, and its row in the reference. */
  id: string
  /** Its row, if it has none of its own. */
  topic?: string
  /** `fails`: it raises if it is reached. `differs`: it runs, with a surprise. `explains`: it only adds to ty's finding. */
  kind: 'fails' | 'differs' | 'explains'
  /** A program that raises on a worker to which the rule applies, so that the rule goes when Monty catches up. */
  probe?: string
  /** Monty's parser refuses the whole snippet, wherever this stands in it. */
  isSyntax?: boolean
  message: string
  help: string
  /** `check` is given these nodes, and is not called for a snippet that has none. */
  looksAt: {
    /** By their type in the tree. */
    nodes?: string[]
    /** Names and attributes that stand for one of these builtins or imports: `len`, `re.sub`. */
    names?: string[]
    /** `.name`, on anything. */
    attributes?: string[]
    /** Where a class body binds one of these names. */
    members?: string[]
    /** What ty or the parser has objected to in this way. */
    objections?: Objection['kind'][]
  }
  check(nodes: Node[], subject: Subject): Hit[]
  /** For what shows only in a run. */
  afterFailure?: {
    explains(failure: Failure): boolean
    /** @param node where one of the error's frames is */
    rewriteAt?(node: Node, subject: Subject, failure: Failure): Rewrite | null
    /** The error has many causes, so the rule has a part in it only if it finds something to rewrite. */
    needsItsPlace?: boolean
  }
}

export interface Hit {
  node: Span
  /** Hits may share one. */
  rewrite?: Rewrite | null
  /** Why there is no rewrite here. */
  obstacle?: string
  /** What to say and to probe in place of the rule's own, where one rule covers many names. */
  about?: Partial<Pick<Rule, 'id' | 'kind' | 'topic' | 'probe' | 'message' | 'help'>>
  /** Nothing in the snippet meets the difference, though a later one may. */
  isLatent?: boolean
}

export interface Rewrite {
  title: string
  /** They are made together or not at all. Their text gets its global names from `helper`, `imported` and `builtin`. */
  edits: Edit[]
  /** Helpers that take over the global of their own name, as `heappush` does from its import. */
  takesOver?: string[]
  /** Code that is not edited, and yet depends on the rewrite. */
  affects?: Span[]
  /** How the meaning may change. With one, the rewrite is only offered by itself, and Fix all leaves it out. */
  caveat?: string
}

class Obstacle extends Error {}

/** Gives up the rewrite that `attempt` is making. */
export function cannot(reason: string): never {
  throw new Obstacle(reason)
}

export function attempt(make: () => Rewrite | null): Pick<Hit, 'rewrite' | 'obstacle'> {
  try {
    return { rewrite: make() }
  } catch (error) {
    if (error instanceof Obstacle) return { obstacle: error.message }
    throw error
  }
}

/** A hit at each node, all with the one rewrite. */
export function sharing(nodes: Span[], make: () => Rewrite | null, about?: Hit['about']): Hit[] {
  const shared = nodes.length > 0 && attempt(make)
  return nodes.map((node) => ({ node, ...shared, about }))
}

/** The top-level statements of each snippet. */
export function snippetsOf({ outline, snippetStarts = [] }: Subject): Node[][] {
  return [0, ...snippetStarts].map((start, at) =>
    outline.root.children.filter((node) => start <= node.start && node.start < (snippetStarts[at] ?? Infinity)),
  )
}
