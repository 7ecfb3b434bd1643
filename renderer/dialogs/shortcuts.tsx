import { COMMAND_LIST } from '@shared/commands'
import { keysOf } from '../commands/keys'
import { Modal } from '../ui/modal'

const EDITOR_KEYS = [
  ['Run a complete single line, or a block after a blank line', 'Enter'],
  ['Run, from the prompt', 'Shift+Enter'],
  ['Earlier and later snippets that start with what is typed', 'Up, Down'],
  ['Stop, when nothing is selected', 'Ctrl+C'],
  ['What a name is', 'name?, then Enter'],
  ['Complete', 'Ctrl+Space'],
  ['Go to definition', 'F12'],
  ['Let Tab leave an editor, or not', 'Ctrl+M'],
]

export function ShortcutsDialog() {
  const commands = COMMAND_LIST.filter(([, { keys }]) => keys).map(([id, { label }]) => [label, keysOf(id)])
  return (
    <Modal title="Keyboard shortcuts">
      <table className="table">
        <tbody>
          {[...EDITOR_KEYS, ...commands].map(([label, keys]) => (
            <tr key={label}>
              <td>{label}</td>
              <td className="muted">{keys}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Modal>
  )
}
