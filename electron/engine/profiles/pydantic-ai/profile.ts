// `run_code` in pydantic-ai's CodeMode: one session that is kept, in which the tools are functions.
import { PROFILE_DEFAULTS } from '@shared/settings'
import { indent } from '@shared/text'
import { Catalog } from '../../host/declarations/catalog'
import { type DeclaredStubs, declaredStubs } from '../../host/declarations/declared-text'
import { frameworkDocstring, JsonTypes } from '../frameworks/json-types'
import type { Profile } from '../profile'
import { type Tool, ToolTable, toolsOf } from '../tool-table'
import { PydanticAiBridge } from './bridge'
import { pydanticAiReply } from './reply'

/** How the stubs start that pydantic-ai gives the checker. */
export const PYDANTIC_AI_IMPORTS = 'import asyncio\nfrom typing import Any, TypedDict, NotRequired, Literal'

export const PYDANTIC_AI: Profile = {
  keepsState: PROFILE_DEFAULTS['pydantic-ai'].keepsState,
  offer(own, toolbox) {
    const catalog = Catalog.of(toolbox.addedTo(own))
    return { catalog, toolbox, declared: declare(new ToolTable(catalog, toolbox)) }
  },
  isChecked: (isFirst, host) => isFirst && toolsOf(host).tools.size + host.catalog.moduleNames.length > 0,
  after: { time: 'restart', memory: 'restart', death: 'restart', suspensions: 'carry on' },
  bridge: (router, host) => new PydanticAiBridge(toolsOf(host), router),
  reply: pydanticAiReply,
}

/** ty quotes this text to the model, so it is laid out as pydantic-ai lays it out. */
function declare({ catalog, tools }: ToolTable): DeclaredStubs {
  const types = new JsonTypes()
  const functions = [...tools.values()].flatMap((tool) => (tool.declared.scope.module ? [] : declareTool(tool, types)))
  return {
    globals: [PYDANTIC_AI_IMPORTS, ...types.definitions, ...functions].join('\n\n'),
    modules: declaredStubs(catalog).modules,
  }
}

function declareTool({ declared: { declaration }, target }: Tool, types: JsonTypes): string {
  const { name, isAsync, docstring, parameters } = declaration
  const signature = target.signatures.at(-1)
  const formatted = (signature?.parameters ?? []).flatMap((parameter) => {
    const fallback = parameters.find((each) => each.name === parameter.name)?.default
    const stars = parameter.kind === 'kwargs' ? '**' : ''
    return parameter.kind === 'args'
      ? []
      : `${stars}${parameter.name}: ${types.annotation(parameter.type, 'argument')}${fallback ? ` = ${fallback}` : ''}`
  })
  const list = formatted[0] && !formatted[0].startsWith('*') ? ['*', ...formatted] : formatted
  const returns = signature ? types.annotation(signature.returns, 'result') : 'Any'
  const body = [...(docstring ? [frameworkDocstring(docstring)] : []), 'raise NotImplementedError()'].join('\n')
  return `${isAsync ? 'async ' : ''}def ${name}(${list.join(', ')}) -> ${returns}:\n${indent(body)}`
}
