import { COMMAND_LIST, type CommandId, MENUS } from '@shared/commands'
import { type MenuItemConstructorOptions as Item, Menu } from 'electron'

const SEPARATOR: Item = { type: 'separator' }
const EDIT_ROLES: Item[] = [
  { role: 'undo' },
  { role: 'redo' },
  SEPARATOR,
  { role: 'cut' },
  { role: 'copy' },
  { role: 'paste' },
  { role: 'selectAll' },
]

export interface MenuActions {
  command(id: CommandId): void
  openRecent(path: string): void
}

export function installMenu(recent: string[], actions: MenuActions): void {
  const isMac = process.platform === 'darwin'
  // A single `&` would mark a mnemonic.
  const files = recent.map(
    (path): Item => ({ label: path.replaceAll('&', '&&'), click: () => actions.openRecent(path) }),
  )
  const menus = MENUS.map((label): Item => {
    const groups: Item[][] = []
    for (const [id, { label: text, keys, menu }] of COMMAND_LIST) {
      if (menu?.[0] !== label) continue
      // The page handles the keys, so that an editor's own widgets come first. The menu only shows them.
      const item: Item = {
        id,
        label: text,
        accelerator: keys,
        registerAccelerator: false,
        // macOS registers the keys all the same, and sends those that the page has declined, as it does in a dialog.
        click: (_item, _window, event) => event.triggeredByAccelerator || actions.command(id),
      }
      groups[menu[1]] = [...(groups[menu[1]] ?? []), item]
    }
    if (label === 'File') groups[0]?.push({ label: 'Open Recent', enabled: files.length > 0, submenu: files })
    if (label === 'File' && !isMac) groups.push([{ role: 'quit' }])
    if (label === 'Edit') groups.unshift(EDIT_ROLES)
    if (label === 'View') groups.push([{ role: 'togglefullscreen' }])
    return { label, submenu: groups.flatMap((group) => [SEPARATOR, ...group]).slice(1) }
  })
  Menu.setApplicationMenu(Menu.buildFromTemplate(isMac ? [{ role: 'appMenu' }, ...menus] : menus))
}
