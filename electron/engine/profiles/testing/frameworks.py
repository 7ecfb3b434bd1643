# Drives the real pydantic-ai and FastMCP with a scripted model. As a program it reads tools and sessions as JSON on
# standard input, and prints the reply that the model got for each program.
import asyncio
import inspect
import json
import os
import sys
import types


def tools_in(source):
    module = sys.modules['tools'] = types.ModuleType('tools')
    exec(source, vars(module))
    own = [each for each in vars(module).values() if inspect.isfunction(each) and each.__module__ == 'tools']
    return [each for each in own if not each.__name__.startswith('_')]


def scripted_agent(tools, programs, capabilities=(), **options):
    from pydantic_ai import Agent, Tool
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel
    from pydantic_ai_harness import CodeMode

    waiting = list(enumerate(programs))

    def model(messages, info):
        if not waiting:
            return ModelResponse(parts=[TextPart('All done.')])
        number, program = waiting.pop(0)
        call = ToolCallPart('run_code', program if isinstance(program, dict) else {'code': program}, f'call{number}')
        return ModelResponse(parts=[TextPart(f'Step {number + 1}.'), call])

    # A plain `def` stands for a tool that must run alone, which the sandbox calls without `await`.
    own = [Tool(each, sequential=not inspect.iscoroutinefunction(each)) for each in tools]
    code_mode = CodeMode(max_retries=1000, **options)
    return Agent(FunctionModel(model), tools=own, capabilities=[code_mode, *capabilities], instructions='Be brief.')


async def on_pydantic_ai(tools, programs, limits):
    from pydantic_ai.usage import UsageLimits

    names = {'max_feed_duration_secs': 'max_duration_seconds'}
    agent = scripted_agent(tools, programs, resource_limits={names.get(key, key): limits[key] for key in limits})
    result = await agent.run('Go.', usage_limits=UsageLimits(request_limit=None))
    parts = [part for message in result.all_messages() for part in message.parts]
    answers = [part for part in parts if part.part_kind in ('tool-return', 'retry-prompt')]
    return [{'ok': part.outcome == 'success', 'text': part.model_response_str(wrap_if_error=False)} for part in answers]


async def on_fastmcp(tools, programs, limits):
    from fastmcp import Client, FastMCP
    from fastmcp.experimental.transforms.code_mode import CodeMode, MontySandboxProvider

    provider = MontySandboxProvider()
    provider.limits.update(limits)
    server = FastMCP('shop', tools=tools, transforms=[CodeMode(sandbox_provider=provider)])
    async with Client(server) as client:
        results = [await client.call_tool('execute', {'code': code}, raise_on_error=False) for code in programs]
    return [{'ok': not each.is_error, 'text': '\n'.join(block.text for block in each.content)} for each in results]


async def judge(profile, tools, sessions):
    run = on_pydantic_ai if profile == 'pydantic-ai' else on_fastmcp
    return [await run(tools_in(tools), each['programs'], each.get('limits', {})) for each in sessions]


if __name__ == '__main__':
    replies = os.fdopen(os.dup(1), 'w')
    # FastMCP lets a program print to the server's own output.
    os.dup2(2, 1)
    print(json.dumps(asyncio.run(judge(**json.load(sys.stdin)))), file=replies, flush=True)
    os._exit(0)
