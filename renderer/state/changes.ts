// Changes that the window makes at once and tells the main process of.
import { isUnder } from '@shared/files'
import type { Settings } from '@shared/settings'
import type { Layout, Preferences } from '@shared/workspace'
import { send } from './bridge'
import { activeTab, here, updateTab, useStore } from './store'

export function setLayout(change: Partial<Layout>): void {
  const layout = { ...activeTab().layout, ...change }
  updateTab(here().tabId, { layout })
  void send('setLayout', { ...here(), layout })
}

export function setSettings(change: Partial<Settings>): void {
  void send('setSettings', { ...here(), settings: { ...activeTab().view.settings, ...change } })
}

/** The type check goes back to the profile's own default, since that is one of its rules. */
export function setProfile(profile: Settings['profile']): void {
  setSettings({ profile, typeCheck: undefined })
}

export function setPreferences(change: Partial<Preferences>): void {
  useStore.setState(({ preferences }) => ({ preferences: { ...preferences, ...change } }))
  void send('setPreferences', change)
}

export function setPausePoint(name: string, isOn: boolean): void {
  const others = activeTab().view.pausePoints.filter((other) => other !== name)
  void send('setPausePoints', { ...here(), names: isOn ? [...others, name] : others })
}

export function revealEntry(entryId: string, line: number | null = null): void {
  useStore.setState({ reveal: { entryId, line } })
}

/** Takes down the offers to read a file, or the files in a folder. */
export function withdrawOffers(path: string): void {
  updateTab(here().tabId, { offers: activeTab().offers.filter((offer) => !isUnder(offer.path, path)) })
}
