import { ask, send } from '../state/bridge'
import { toast } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Note } from '../transcript/note'
import { Button } from '../ui/buttons'
import { Modal } from '../ui/modal'
import { Sheet } from '../ui/sheet'

export function VersusDialog() {
  const { answer, error } = useAnswer('', () => ask('versusPage', {}))
  const save = (format: 'html' | 'markdown') => async () =>
    (await send('saveVersusPage', { format })) && toast('Exported')
  return (
    <Modal title="Monty versus Python" shape="wide">
      <Sheet label="The page" error={error} waiting="Running the examples on this worker…">
        {answer && (
          <div className="versus">
            <Note markdown={answer.slice(answer.indexOf('\n'))} maxChars={Infinity} />
          </div>
        )}
      </Sheet>
      <div className="row">
        <Button disabled={!answer} onClick={save('html')}>
          Save as HTML…
        </Button>
        <Button disabled={!answer} onClick={save('markdown')}>
          Save as Markdown…
        </Button>
      </div>
    </Modal>
  )
}
