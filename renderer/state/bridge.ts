import type { Answer, Bridge, Method, Params } from '@shared/contract'
import { messageOf } from '@shared/text'
import { toast } from './store'

declare global {
  interface Window {
    playground: Bridge
  }
}

/** Asks the main process. A failure is thrown, for the caller to show in place. */
export async function ask<M extends Method>(method: M, params: Params<M>): Promise<Answer<M>> {
  const reply = await window.playground.request(method, params)
  if (!reply.ok) throw new Error(reply.message)
  return reply.value
}

/** Asks the main process. A failure is shown as a toast, and gives undefined. */
export function send<M extends Method>(method: M, params: Params<M>): Promise<Answer<M> | undefined> {
  return ask(method, params).catch((error: unknown) => void toast(messageOf(error), 'problem'))
}

/** For what follows typing, where a tab may close meanwhile and the next keystroke asks again. */
export function askQuietly<M extends Method>(method: M, params: Params<M>): Promise<Answer<M> | null> {
  return ask(method, params).catch(() => null)
}

export async function copyText(text: string): Promise<void> {
  await send('copyText', { text })
  toast('Copied')
}
