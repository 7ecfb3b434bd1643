// Launches the built app with a profile of its own, and drives it as a user would.

import { join } from 'node:path'
import { _electron, type ElectronApplication, expect, type Page } from '@playwright/test'

export const ROOT = join(import.meta.dirname, '..')

export class Playground {
  readonly pageErrors = []

  constructor(
    readonly electron: ElectronApplication,
    readonly page: Page,
  ) {
    page.on('pageerror', (error) => this.pageErrors.push(error.stack ?? error.message))
  }

  static async launch(userData, { args = [], env = {}, colorScheme = 'dark' } = {}) {
    const electron = await _electron.launch({
      executablePath: process.env.ELECTRON_EXEC_PATH,
      args: [ROOT, `--user-data-dir=${userData}`, ...args],
      env: { ...process.env, ...env },
      colorScheme,
    })
    return new Playground(electron, await electron.firstWindow())
  }

  get cells() {
    return this.page.getByRole('log').getByRole('article')
  }

  get last() {
    return this.cells.last()
  }

  get prompt() {
    return this.page.locator('.prompt-editor')
  }

  get stubs() {
    return this.page.locator('.stubs-editor')
  }

  get verdict() {
    return this.page.getByRole('status', { name: 'Verdict' })
  }

  get status() {
    return this.page.getByRole('contentinfo')
  }

  get dialog() {
    return this.page.getByRole('dialog')
  }

  button(name, within = this.page) {
    return within.getByRole('button', { name, exact: true })
  }

  /** The controls above a stub. */
  lens(name) {
    return this.stubs.locator(`[data-stub="${name}"]`)
  }

  async panel(name) {
    await this.page.getByRole('tab', { name }).click()
    return this.page.getByRole('region', { name })
  }

  /** Replaces an editor's text. Typed text would be indented by the editor, so it is pasted. */
  async fill(editor, text) {
    const field = this.dialog.locator('.code-field', { has: this.page.getByLabel(editor) })
    const element = { Snippet: this.prompt, 'Host stubs': this.stubs }[editor] ?? field
    const lines = element.locator('.view-lines')
    // Just after launch an editor has not been laid out, and drops keys.
    await expect(lines.locator('.view-line').first()).toBeVisible()
    await this.page.getByRole('textbox', { name: editor, exact: true }).focus()
    await expect(element.locator('.monaco-editor.focused')).toBeVisible()
    await this.page.keyboard.press('ControlOrMeta+a')
    await this.page.keyboard.press('Backspace')

    await expect(lines).toHaveText('')
    await this.paste(text)
    // Monaco pastes asynchronously.
    if (text) await expect(lines).not.toHaveText('')
  }

  paste(text) {
    return this.page.evaluate((text) => {
      const clipboardData = new DataTransfer()
      clipboardData.setData('text/plain', text)
      document.activeElement.dispatchEvent(
        new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }),
      )
    }, text)
  }

  write(source) {
    return this.fill('Snippet', source)
  }

  setStubs(source) {
    return this.fill('Host stubs', source)
  }

  /** Starts a snippet. @returns its cell */
  async start(source) {
    await this.write(source)
    const snippets = this.page.getByRole('article', { name: /^Snippet/ })
    const before = await snippets.evaluateAll((all) => Number(all.at(-1)?.ariaLabel.split(' ')[1] ?? 0))
    await this.page.keyboard.press('ControlOrMeta+Enter')
    const cell = this.cell(before + 1)
    await expect(cell).toBeVisible()
    return cell
  }

  /** Runs a snippet to its end. @returns what is shown below its source */
  async run(source) {
    const cell = await this.start(source)
    await expect(cell).toHaveClass(/\bdone\b/, { timeout: 30_000 })
    return cell.locator('.outcome')
  }

  cell(number) {
    return this.page.getByRole('article', { name: `Snippet ${number}`, exact: true })
  }

  /** Presses one of a cell's buttons, or chooses from its menu. */
  async act(number, action) {
    const cell = this.cell(number)
    await cell.hover()
    if (['Edit and replay', 'Debug'].includes(action)) await this.button(action, cell).click()
    else await this.choose('More actions', action, cell)
  }

  /** Chooses from the menu that a button opens. */
  async choose(menu, action, within = this.page) {
    await this.button(menu, within).click()
    await this.page.getByRole('menuitem', { name: action, exact: true }).click()
  }

  async command(label) {
    await this.page.keyboard.press('ControlOrMeta+Shift+p')
    await this.dialog.getByRole('combobox').fill(label)
    await expect(this.dialog.getByRole('option', { selected: true })).toContainText(label)
    await this.page.keyboard.press('Enter')
  }

  /** With SCREENSHOTS set to a folder, for someone to look at. */
  async screenshot(name) {
    if (process.env.SCREENSHOTS) await this.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) })
  }

  /** Drops files or folders on the transcript. */
  async drop(files, { x = 200, y = 300 } = {}) {
    const cdp = await this.page.context().newCDPSession(this.page)
    const data = { items: [], files, dragOperationsMask: 1 }
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await cdp.send('Input.dispatchDragEvent', { type, x, y, data })
  }

  /** Xvfb has nobody to work the system's dialogs, so they answer with this. */
  answerDialogs({ path, button = 0 }) {
    return this.electron.evaluate(
      ({ dialog }, answer) => {
        globalThis.asked = []
        const replies = { showOpenDialog: { filePaths: [answer.path] }, showSaveDialog: { filePath: answer.path } }
        for (const [name, reply] of Object.entries(replies))
          dialog[name] = async (_, options) => {
            globalThis.openedAt = options.defaultPath
            return { canceled: false, ...reply }
          }
        dialog.showMessageBox = async (_, options) => {
          globalThis.asked.push(`${options.message}\n${options.detail}`)
          return { response: answer.button }
        }
      },
      { path, button },
    )
  }

  /** What an action copies. The real clipboard is left alone. */
  async copiedBy(action) {
    await this.electron.evaluate(({ clipboard }) => {
      globalThis.copied = new Promise((resolve) => {
        clipboard.writeText = resolve
      })
    })
    await action()
    return this.electron.evaluate(() => globalThis.copied)
  }
}
