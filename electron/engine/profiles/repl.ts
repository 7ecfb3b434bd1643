// A host that keeps one sandbox, and supplies the stubs as functions and modules.
import { Catalog } from '../host/catalog'
import { declaredStubs } from '../host/declared-text'
import { StubHost } from '../host/stub-host'
import type { Profile } from '../session/profile'
import type { Toolbox } from '../tools/toolbox'

export function replProfile(toolbox: Toolbox): Profile {
  return {
    keepsState: true,
    stubsFor: (own) => toolbox.addedTo(own),
    declare: (stubs) => declaredStubs(Catalog.of(stubs)),
    start: (setting, useTool) => ({ host: new StubHost({ ...setting, callTool: toolbox.caller(useTool) }) }),
  }
}
