"""A user's tools as a host of their own would call them, with no framework's code mode in between."""

from __future__ import annotations

import functools
import importlib
import inspect
from collections.abc import Callable

from .declarations import Declaration, hints_of
from .fastmcp_host import described_tool, without_code_mode
from .loading import Holder
from .offers import Foreign, Tool, says_read_only
from .pydantic_ai_stubs import declarations_of, is_read_only


async def plain_tools(holder: Holder) -> list[Tool]:
    if holder.server:
        return await _server_tools(holder.server)
    if holder.agent or holder.toolset:
        return await _toolset_tools(holder.agent.toolsets if holder.agent else [holder.toolset], holder.deps)
    return [_function_tool(name, each) for name, each in holder.functions.items()]


def _as_data(value: object) -> object:
    return value if isinstance(value, bytes) else importlib.import_module('pydantic_core').to_jsonable_python(value)


def _function_tool(name: str, function: Callable[..., object]) -> Tool:
    def declared(*, as_data: bool) -> dict[str, object]:
        declaration = Declaration(name, function, as_data=as_data)
        return {'code': declaration.code, 'needs': declaration.needs}

    @functools.cache
    def adapters() -> dict[str, Foreign]:
        pydantic: Foreign = importlib.import_module('pydantic')
        return {key: pydantic.TypeAdapter(hint) for key, hint in hints_of(function).items() if key != 'return'}

    async def awaited(result: Foreign) -> object:
        return _as_data(await result)

    def call_with_data(**given: object) -> object:
        valid = {
            key: adapters()[key].validate_python(each) if key in adapters() else each for key, each in given.items()
        }
        parameters = inspect.signature(function).parameters.values()
        by_position = [
            valid.pop(each.name) for each in parameters if each.kind is each.POSITIONAL_ONLY and each.name in valid
        ]
        result = function(*by_position, **valid)
        return awaited(result) if inspect.isawaitable(result) else _as_data(result)

    about = {'name': name, 'description': inspect.getdoc(function) or '', 'isReadOnly': says_read_only(function)}
    return Tool(
        about | {'declaration': declared(as_data=False), 'dataDeclaration': declared(as_data=True)},
        function,
        call_with_data,
    )


async def _toolset_tools(toolsets: list[Foreign], deps: object) -> list[Tool]:
    ai = importlib.import_module('pydantic_ai')
    model = importlib.import_module('pydantic_ai.models.test').TestModel()
    unwrapped = [each.wrapped if type(each).__name__ == 'CodeModeToolset' else each for each in toolsets]
    unprepared = importlib.import_module('pydantic_ai.tool_manager').ToolManager(ai.CombinedToolset(unwrapped))
    manager: Foreign = await unprepared.for_run_step(ai.RunContext(deps=deps, model=model, usage=ai.RunUsage()))
    definitions = {name: each.tool_def for name, each in manager.tools.items() if name.isidentifier()}
    declarations = declarations_of(definitions, manager.tools)

    def tool_of(name: str, tool: Foreign) -> Tool:
        # The playground has asked the user, in the place of the agent's own handler.
        is_approved = tool.tool_def.kind == 'unapproved'

        async def call(**given: object) -> object:
            part = ai.ToolCallPart(name, given)
            result = await manager.handle_call(part, approved=is_approved, wrap_validation_errors=False)
            return _as_data(result.return_value if isinstance(result, ai.ToolReturn) else result)

        about = {
            'name': name,
            'description': tool.tool_def.description or '',
            'inputSchema': tool.tool_def.parameters_json_schema,
            'isReadOnly': is_read_only(tool) and not is_approved,
        }
        return Tool(about | ({'declaration': declarations[name]} if name in declarations else {}), call)

    return [tool_of(*item) for item in manager.tools.items()]


async def _server_tools(server: Foreign) -> list[Tool]:
    without_code_mode(server)
    client = await importlib.import_module('fastmcp').Client(server).__aenter__()

    def tool_of(tool: Foreign) -> Tool:
        is_wrapped = (tool.output_schema or {}).get('x-fastmcp-wrap-result', False)

        async def call(**given: object) -> object:
            result = await client.call_tool_mcp(tool.name, _as_data(given))
            reply = result.model_dump(by_alias=True)
            text = '\n'.join(block.get('text', '') for block in reply['content'])
            if reply['isError']:
                raise Exception(text.removeprefix(f'Error calling tool {tool.name!r}: '))
            data = reply['structuredContent']
            return text if data is None else data['result'] if is_wrapped else data

        return Tool(described_tool(tool), call)

    return [tool_of(each) for each in await server.list_tools()]
