// Monty has no `datetime.utcnow`, `utcfromtimestamp` or `today`.
//
//   datetime.utcnow()      →      datetime.now(timezone.utc).replace(tzinfo=None)
import { insert, replace, wrap } from '../../python/edits'
import { argumentsOf, attributeName, callOf } from '../../python/outline'
import { imported } from '../helpers/library'
import type { Rule } from '../rule'

const INSTEAD: Record<string, string> = { utcnow: 'now', utcfromtimestamp: 'fromtimestamp', today: 'now' }

export const utcNow: Rule = {
  id: 'utcnow',
  kind: 'fails',
  probe: 'import datetime\ndatetime.datetime.utcnow()',
  message: 'Monty has no `datetime.utcnow`.',
  help: 'Use `datetime.now(timezone.utc)`. It has a time zone; `.replace(tzinfo=None)` gives what `utcnow` did.',
  looksAt: { names: Object.keys(INSTEAD).map((name) => `datetime.datetime.${name}`) },
  check: (mentions) =>
    mentions.map((node) => {
      const [name, call] = [attributeName(node), callOf(node)]
      const renaming = replace(node.get('attribute') ?? node, INSTEAD[name] ?? '')
      const about = {
        message: `Monty has no \`datetime.${name}\`.`,
        probe: `import datetime\ndatetime.datetime.${name}(${name === 'utcfromtimestamp' ? 0 : ''})`,
      }
      if (name === 'today')
        return {
          node,
          about: { ...about, help: 'Use `datetime.now()`.' },
          rewrite: { title: 'Use now()', edits: [renaming] },
        }
      const [given] = call ? argumentsOf(call).positional : []
      const zone =
        call && insert(given?.end ?? call.end - 1, `${given ? ', ' : ''}${imported('datetime', 'timezone')}.utc`)
      return {
        node,
        about,
        rewrite: call &&
          zone && {
            title: 'Use now(timezone.utc)',
            edits: [renaming, zone, ...wrap(call, '', '.replace(tzinfo=None)')],
          },
      }
    }),
}
