// A host that keeps one sandbox, and supplies the stubs as functions and modules.
import { Catalog } from '../host/declarations/catalog'
import { declaredStubs } from '../host/declarations/declared-text'
import { StubHost } from '../host/router'
import type { Profile } from './profile'
import type { Toolbox } from '../host/tools/toolbox'

export function replProfile(toolbox: Toolbox): Profile {
  return {
    keepsState: true,
    stubsFor: (own) => toolbox.addedTo(own),
    declare: (stubs) => declaredStubs(Catalog.of(stubs)),
    start: (setting, useTool) => ({ host: new StubHost({ ...setting, callTool: toolbox.caller(useTool) }) }),
  }
}
