// Whether a program may reach an attribute without writing `.name`: through `getattr`, `vars` and their kin.
import { weakMemo } from '../memo'
import { stringOf } from './literals'
import { argumentsOf, callOf, type Outline } from './outline'

function reachedThrough(...functions: string[]): (name: string, outline: Outline) => boolean {
  // undefined stands for a name that is worked out while the program runs.
  const namesIn = weakMemo((outline: Outline) => {
    const names = outline
      .mentionsOf(...functions)
      .map((mention) => stringOf(argumentsOf(callOf(mention) ?? mention).positional[1]))
    const reachesAll = outline.mentionsOf('vars', 'exec').length + outline.attributes('__dict__').length > 0
    return new Set(reachesAll ? [undefined] : names)
  })
  return (name, outline) => namesIn(outline).has(name) || namesIn(outline).has(undefined)
}

export const mayBeReadByName = reachedThrough('getattr')
export const mayBeSetByName = reachedThrough('setattr', 'object.__setattr__')
