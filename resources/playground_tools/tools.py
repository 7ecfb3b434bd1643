"""Finds the tools in a user's module: plain functions, a pydantic-ai toolset or agent, or a FastMCP server."""

from __future__ import annotations

import dataclasses
import functools
import importlib
import importlib.util
import inspect
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .declarations import TYPING, Declaration, hints_of

# An object of a framework that may not be installed.
Foreign = Any


@dataclasses.dataclass
class Tool:
    # What the playground is told of it.
    about: dict[str, object]
    # As a raw host calls it, and as a framework does.
    call: Callable[..., object]
    call_with_data: Callable[..., object]


class NoTools(Exception):
    pass


def load_module(path: Path) -> types.ModuleType:
    """A file in a package is imported as part of it, so that its relative imports work."""
    root, names = path.parent, [path.stem]
    while (root / '__init__.py').exists():
        root, names = root.parent, [root.name, *names]
    sys.path[:1] = dict.fromkeys([str(root), str(path.parent)])
    spec = importlib.util.spec_from_file_location('.'.join(names), path)
    if not spec or not spec.loader:
        raise NoTools('it is not a Python file')
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


async def tools_in(module: types.ModuleType, name: str) -> list[Tool]:
    if name and not hasattr(module, name):
        raise NoTools(f'it has no object called {name}')
    candidates = {name: getattr(module, name)} if name else vars(module)
    for class_name, read in (
        ('FastMCP', _server_tools),
        ('AbstractAgent', _agent_tools),
        ('AbstractToolset', _agent_tools),
    ):
        found = {
            key: each
            for key, each in candidates.items()
            if any(base.__name__ == class_name for base in type(each).__mro__)
        }
        if len(found) > 1:
            raise NoTools(f'it holds {" and ".join(found)}. Name one as the object, as in tools.py:{next(iter(found))}')
        if found:
            return await read(*found.values(), getattr(module, 'deps', None))
    return [_function_tool(key, each) for key, each in _functions_in(candidates[name] if name else module).items()]


def _functions_in(holder: object) -> dict[str, Callable[..., object]]:
    if isinstance(holder, dict):
        return {str(key): each for key, each in holder.items() if callable(each)}
    if isinstance(holder, (list, tuple)) or inspect.isroutine(holder):
        listed = holder if isinstance(holder, (list, tuple)) else [holder]
        return {getattr(each, '__name__', 'tool'): each for each in listed if callable(each)}
    names = getattr(holder, '__all__', None) or [each for each in dir(holder) if not each.startswith('_')]
    members = {each: inspect.getattr_static(holder, each, None) for each in names}
    if inspect.ismodule(holder) and not hasattr(holder, '__all__'):
        members = {
            key: each
            for key, each in vars(holder).items()
            if key in names and getattr(each, '__module__', '') == holder.__name__
        }
    return {
        key: getattr(holder, key)
        for key, each in members.items()
        if inspect.isroutine(inspect.unwrap(each) if callable(each) else each)
    }


def _function_tool(name: str, function: Callable[..., object]) -> Tool:
    def declared(*, as_data: bool) -> dict[str, object]:
        declaration = Declaration(name, function, as_data=as_data)
        return {'code': declaration.code, 'needs': declaration.needs}

    @functools.cache
    def adapters() -> dict[str, Foreign]:
        pydantic: Foreign = importlib.import_module('pydantic')
        return {key: pydantic.TypeAdapter(hint) for key, hint in hints_of(function).items() if key != 'return'}

    def call_with_data(**given: object) -> object:
        valid = {
            key: adapters()[key].validate_python(each) if key in adapters() else each for key, each in given.items()
        }
        parameters = inspect.signature(function).parameters.values()
        by_position = [
            valid.pop(each.name) for each in parameters if each.kind is each.POSITIONAL_ONLY and each.name in valid
        ]
        return function(*by_position, **valid)

    about = {'name': name, 'description': inspect.getdoc(function) or '', 'isReadOnly': _is_read_only(function)}
    return Tool(
        about | {'declaration': declared(as_data=False), 'dataDeclaration': declared(as_data=True)},
        function,
        call_with_data,
    )


def _is_read_only(function: object) -> bool:
    return getattr(function, 'read_only', None) is True


def as_data(value: object) -> object:
    """As both frameworks hand a result to the sandbox."""
    return value if isinstance(value, bytes) else importlib.import_module('pydantic_core').to_jsonable_python(value)


async def _agent_tools(holder: Foreign, deps: object) -> list[Tool]:
    """pydantic-ai's own renderer and validator, so that stubs and errors are those that its model gets."""
    ai = importlib.import_module('pydantic_ai')
    model = importlib.import_module('pydantic_ai.models.test').TestModel()
    context = ai.RunContext(deps=deps, model=model, usage=ai.RunUsage())

    def tool_of(toolset: Foreign, name: str, tool: Foreign) -> Tool:
        async def call(**given: object) -> object:
            valid = tool.args_validator.validate_python(given)
            return as_data(await toolset.call_tool(name, valid, dataclasses.replace(context, tool_name=name), tool))

        definition = tool.tool_def
        about = {
            'name': name,
            'description': definition.description or '',
            'inputSchema': definition.parameters_json_schema,
            'isReadOnly': _is_read_only(getattr(getattr(toolset, 'tools', {}).get(name), 'function', None)),
        }
        if name.isidentifier():
            signature = definition.function_signature
            needs = [TYPING, *type(signature).render_type_definitions([signature], frozenset())]
            about['declaration'] = {
                'code': definition.render_signature('...', is_async=not definition.sequential),
                'needs': needs,
            }
        return Tool(about, call, call)

    toolsets = getattr(holder, 'toolsets', [holder])
    return [tool_of(each, *item) for each in toolsets for item in (await each.get_tools(context)).items()]


async def _server_tools(server: Foreign, _deps: object) -> list[Tool]:
    # A code mode would hide the tools behind its own.
    server._transforms = [each for each in server._transforms if type(each).__name__ != 'CodeMode']
    client = await importlib.import_module('fastmcp').Client(server).__aenter__()

    def tool_of(tool: Foreign) -> Tool:
        listed = tool.model_dump(by_alias=True, mode='json')
        schema = listed.get('outputSchema') or {}
        is_wrapped = schema.get('x-fastmcp-wrap-result', False)

        async def call(**given: object) -> object:
            result = await client.call_tool_mcp(tool.name, as_data(given))
            reply = result.model_dump(by_alias=True)
            text = '\n'.join(block.get('text', '') for block in reply['content'])
            if reply['isError']:
                raise Exception(text.removeprefix(f'Error calling tool {tool.name!r}: '))
            data = reply['structuredContent']
            return text if data is None else data['result'] if is_wrapped else data

        about = {
            'name': tool.name,
            'description': tool.description or '',
            'inputSchema': listed['inputSchema'],
            'outputSchema': {'$defs': schema.get('$defs', {}), **schema['properties']['result']}
            if is_wrapped
            else schema,
            'isReadOnly': (listed.get('annotations') or {}).get('readOnlyHint') is True,
        }
        return Tool(about, call, call)

    return [tool_of(each) for each in await client.list_tools()]
