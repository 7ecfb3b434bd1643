// What a kind of host does differently. The session follows one of these, and never asks which.
import type { Finding } from '@shared/findings'
import type { ModelReply, Result } from '@shared/results'
import type { ProfileName } from '@shared/settings'
import type { Stubs } from '@shared/stubs'
import type { DeclaredStubs } from '../host/declarations/declared-text'
import type { ToolAnswer } from '../host/stub-calls'
import type { HostSetting } from '../host/router'
import type { FeedHost } from '../monty/feed'
import type { Value } from '../monty/values'
import type { Outline } from '../python/outline'

export interface Profile {
  /** Otherwise each snippet gets a fresh sandbox, and its value crosses to the host. */
  keepsState: boolean
  /** The stubs that answer calls, given the session's own. The same object for the same input. */
  stubsFor(own: Stubs): Stubs
  /** What ty is told of them. */
  declare(stubs: Stubs): DeclaredStubs
  /** The host's own checks. It returns all the findings, with `refuses` set on those that it rejects the snippet for. */
  validate?(draft: Draft): Promise<Finding[]>
  /** @param useTool null where fakes stand in for real tools */
  start(setting: HostSetting, useTool: UseTool | null): Hosted
  reply?(ran: Ran): ModelReply
}

export type Profiles = Record<ProfileName, Profile>

export interface Draft {
  outline: Outline
  stubs: Stubs
  findings: Finding[]
  askTy(source: string): Promise<Finding[]>
}

/** Calls a real tool, or gives what it answered to the same `key` before. */
export type UseTool = (key: string, call: (signal?: AbortSignal) => Promise<ToolAnswer>) => Promise<ToolAnswer>

/** The host of one snippet. */
export interface Hosted {
  host: FeedHost
  /** A call that has failed the snippet, even if the snippet caught its exception. */
  failure?: { type: string; message: string }
}

export interface Ran {
  result: Result
  /** As the host received it. */
  value?: Value
  failure?: Hosted['failure']
}
