// A kind of host's rules. The pipeline follows one of these, and never asks which.
import type { Finding } from '@shared/findings'
import type { ModelReply, Result } from '@shared/results'
import type { Settings } from '@shared/settings'
import type { Stubs } from '@shared/stubs'
import type { Catalog } from '../host/declarations/catalog'
import type { DeclaredStubs } from '../host/declarations/declared-text'
import type { Router } from '../host/router'
import type { Toolbox } from '../host/tools/toolbox'
import type { BrokenLimit } from '../monty/limit-errors'
import type { Value } from '../monty/values'
import type { Outline } from '../python/outline'
import type { Bridge } from './bridge'

export interface Profile {
  /** Otherwise each snippet gets a fresh sandbox, and its value crosses to the host. */
  keepsState: boolean
  /** What snippets can call, given the session's own stubs and its real tools. */
  offer(stubs: Stubs, toolbox: Toolbox): HostInterface
  /** Whether ty may refuse a snippet, for a host that does not check them all. It passes ty's own text on. */
  isChecked?(isFirstInSession: boolean, host: HostInterface): boolean
  /** What the host does with its session after these. After any other, the playground takes the snippet back. */
  after?: Partial<Record<Interruption, 'restart' | 'carry on'>>
  /** The host's own checks. It returns all the findings, with `refuses` set on those that it rejects the snippet for. */
  validate?(snippet: CheckedSnippet): Promise<Finding[]>
  /** Stands between one snippet and the router, where the stubs are not called as plain functions. */
  bridge?(router: Router, host: HostInterface): Bridge
  /** What the model receives. */
  reply?(ending: Ending, memory: RunMemory, settings: Settings): ModelReply
  /** What the host remembers after the snippet, and what the user should know that the reply does not show. */
  conclude?(ending: Ending, memory: RunMemory, settings: Settings): { memory: RunMemory; notices: string[] }
}

/** What an agent's run remembers of its earlier snippets. */
export interface RunMemory {
  /** How many have failed since the last that did not. */
  retries: number
  /** Digests of the files that tools have given. Only those reach the model as files. */
  files: ReadonlySet<string>
}

export const NO_MEMORY: RunMemory = { retries: 0, files: new Set() }

/** A limit, or the worker's death. */
export type Interruption = BrokenLimit | 'death'

export interface HostInterface {
  /** The stubs that answer calls: the session's own, and one for each real tool. */
  catalog: Catalog
  toolbox: Toolbox
  /** What ty is told of them. */
  declared: DeclaredStubs
}

export interface CheckedSnippet {
  outline: Outline
  host: HostInterface
  findings: Finding[]
  askTy(source: string): Promise<Finding[]>
}

/** How a snippet ended. */
export interface Ending {
  result: Result
  /** As the host received it. */
  value?: Value
  bridge?: Bridge
  interruption?: Interruption | null
}
