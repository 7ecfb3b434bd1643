// Changes that the window makes at once and tells the main process of.
import { isUnder } from '@shared/files'
import type { Settings } from '@shared/settings'
import type { Layout, Preferences } from '@shared/workspace'
import { flushSync } from 'react-dom'
import { send } from './bridge'
import { activeTab, activeTabId, type Reveal, updateTab, useStore } from './store'

export function setLayout(change: Partial<Layout>): void {
  const layout = { ...activeTab().layout, ...change }
  if (layout.isSideHidden && (change.panel || change.hostTab)) {
    // At once, since a hidden panel cannot take the focus.
    flushSync(() => setLayout({ ...change, isSideHidden: false }))
    return
  }
  updateTab(activeTabId().tabId, { layout })
  void send('setLayout', { ...activeTabId(), layout })
}

export function setSettings(change: Partial<Settings>): void {
  void send('setSettings', { ...activeTabId(), settings: { ...activeTab().view.settings, ...change } })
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
  void send('setPausePoints', { ...activeTabId(), names: isOn ? [...others, name] : others })
}

export function revealCell(cellId: string, part: Reveal['part'] = 'cell'): void {
  if (activeTab().layout.isPromptFull) setLayout({ isPromptFull: false })
  useStore.setState({ reveal: { cellId, part } })
}

/** Takes down the offers to read a file, or the files in a folder. */
export function withdrawOffers(path: string): void {
  updateTab(activeTabId().tabId, { offers: activeTab().offers.filter((offer) => !isUnder(offer.path, path)) })
}
