# Drives the real pydantic-ai and FastMCP with a scripted model. As a program it reads jobs as JSON on standard input,
# and prints the reply that the model got for each program. A job's tools are a text, or a file's own.
import asyncio
import importlib
import inspect
import json
import logging
import os
import sys
import types


def functions_in(module):
    own = [each for each in vars(module).values() if inspect.isfunction(each) and each.__module__ == module.__name__]
    return [each for each in own if not each.__name__.startswith('_')]


def tools_in(source):
    module = sys.modules['tools'] = types.ModuleType('tools')
    exec(source, vars(module))
    return functions_in(module)


def scripted_model(programs, on_request=None):
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    waiting = list(enumerate(programs))

    def model(messages, info):
        if on_request:
            on_request(info)
        if not waiting:
            return ModelResponse(parts=[TextPart('All done.')])
        number, program = waiting.pop(0)
        call = ToolCallPart('run_code', program if isinstance(program, dict) else {'code': program}, f'call{number}')
        return ModelResponse(parts=[TextPart(f'Step {number + 1}.'), call])

    return FunctionModel(model)


def scripted_agent(tools, programs, capabilities=(), **options):
    from pydantic_ai import Agent, Tool
    from pydantic_ai_harness import CodeMode

    # A plain `def` stands for a tool that must run alone, which the sandbox calls without `await`.
    own = [Tool(each, sequential=not inspect.iscoroutinefunction(each)) for each in tools]
    code_mode = CodeMode(max_retries=1000, **options)
    return Agent(scripted_model(programs), tools=own, capabilities=[code_mode, *capabilities], instructions='Be brief.')


async def on_pydantic_ai(tools, module, programs, limits):
    """A run that ends early has fewer replies. `told` is what the model first received."""
    from pydantic_ai import UnexpectedModelBehavior, capture_run_messages
    from pydantic_ai.usage import UsageLimits

    names = {'max_feed_duration_secs': 'max_duration_seconds'}
    agent = getattr(module, 'agent', None) or scripted_agent(
        tools, programs, resource_limits={names.get(key, key): limits[key] for key in limits}
    )
    requests = []
    with capture_run_messages() as messages:
        try:
            model, unlimited = scripted_model(programs, requests.append), UsageLimits(request_limit=None)
            await agent.run('Go.', model=model, deps=getattr(module, 'deps', None), usage_limits=unlimited)
        except UnexpectedModelBehavior:
            pass
    parts = [part for message in messages for part in message.parts if part.part_kind == 'tool-return']
    replies = [
        {'ok': part.outcome == 'success', 'text': part.model_response_str(wrap_if_error=False)} for part in parts
    ]
    return {
        'replies': replies,
        'told': [requests[0].instructions, *[each.description for each in requests[0].function_tools]],
    }


async def on_fastmcp(tools, module, programs, limits):
    from fastmcp import Client, FastMCP
    from fastmcp.experimental.transforms.code_mode import CodeMode, MontySandboxProvider

    logging.getLogger('fastmcp').setLevel(logging.CRITICAL)
    provider = MontySandboxProvider()
    provider.limits.update(limits)
    server = getattr(module, 'server', None) or FastMCP(
        'shop', tools=tools, transforms=[CodeMode(sandbox_provider=provider)]
    )
    async with Client(server) as client:
        results = [await client.call_tool('execute', {'code': code}, raise_on_error=False) for code in programs]
        told = [each.description for each in await client.list_tools()]
    replies = [{'ok': not each.is_error, 'text': '\n'.join(block.text for block in each.content)} for each in results]
    return {'replies': replies, 'told': told}


async def judge(profile, programs, tools=None, file=None, limits=None):
    run = on_pydantic_ai if profile == 'pydantic-ai' else on_fastmcp
    if not file:
        return await run(tools_in(tools), None, programs, limits or {})
    sys.path.insert(0, os.path.dirname(file))
    module = importlib.import_module(os.path.basename(file).removesuffix('.py'))
    return await run(functions_in(module), module, programs, limits or {})


async def judge_all(jobs):
    return [await judge(**job) for job in jobs]


if __name__ == '__main__':
    replies = os.fdopen(os.dup(1), 'w')
    # FastMCP lets a program print to the server's own output.
    os.dup2(2, 1)
    print(json.dumps(asyncio.run(judge_all(json.load(sys.stdin)))), file=replies, flush=True)
    os._exit(0)
