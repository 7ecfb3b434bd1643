# Real pydantic-ai runs that are awkward to import. Each is written as spans and as a message history.
from pathlib import Path

from pydantic_ai import Agent, Tool, ToolReturn
from pydantic_ai.exceptions import ToolFailed
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai_harness import CodeMode
from pydantic_monty import ExternalModule


async def price(sku: str) -> int:
    if sku == 'gone':
        raise ToolFailed('no such sku')
    return len(sku)


async def noted() -> ToolReturn[int]:
    return ToolReturn(return_value=5, content='a note', metadata={'m': 1})


async def stock() -> int:
    """Stock level."""
    return 42


async def report() -> str:
    return 'x' * 9000


class Store:
    state = None

    async def load(self, ctx):
        return self.state

    async def save(self, ctx, state):
        self.state = state


def agent_for(steps, **code_mode):
    """A step is a program, another tool's call, or None to end the run. Every call has the same id."""

    def model(messages, info):
        step = steps.pop(0) if steps else None
        name, given = step if isinstance(step, tuple) else ('run_code', {'code': step})
        return ModelResponse(parts=[TextPart('Done.') if step is None else ToolCallPart(name, given, 'call')])

    tools = [price, noted, report, Tool(stock, defer_loading=True)]
    return Agent(FunctionModel(model), tools=tools, capabilities=[CodeMode(**code_mode)])


async def write_odd_runs(exporter, write_spans, folder):
    def write(name, result):
        write_spans(exporter.get_finished_spans(), folder, name)
        Path(folder, f'{name}-history.json').write_bytes(result.all_messages_json())
        exporter.clear()

    exporter.clear()
    steps = [
        "x = await price(sku='a')",
        'await stock()',
        ('search_tools', {'queries': ['stock']}),
        'await stock()',
        None,
        "x + await price(sku='bb')",
        'final_result(response=str(x))',
    ]
    agent = agent_for(steps, repl_store=Store(), allow_final_output=True)
    write('kept', await agent.run('More.', message_history=(await agent.run('Go.')).all_messages()))
    write('failed', await agent_for(['await noted()\n1 / 0', "await price(sku='gone')"]).run('Go.'))
    write('long', await agent_for(['len(await report())']).run('Go.'))
    shop = ExternalModule({'rate': lambda: 9}, stubs='def rate() -> int: ...')
    write('module', await agent_for(['import shop\nbool(shop.rate())'], external_modules={'shop': shop}).run('Go.'))
