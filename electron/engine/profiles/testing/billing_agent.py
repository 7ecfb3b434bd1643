# An agent as people write one: its own CodeMode, tools that it hides, validators, files, failures and an output.
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Annotated

import typed_tools
from frameworks import functions_in
from pydantic import BaseModel, Field
from pydantic_ai import Agent, BinaryContent, ModelRetry, RunContext, Tool, ToolReturn
from pydantic_ai.exceptions import ToolFailed
from pydantic_ai_harness import CodeMode
from pydantic_monty import ExternalModule


@dataclass
class Ledger:
    owner: str


class Invoice(BaseModel):
    """What a customer "owes"."""

    total: Decimal
    due: date
    sender: Annotated[str, Field(alias='from', description='Who sent it.')] = 'us'


class Summary(BaseModel):
    paid: int


def not_negative(ctx, cents):
    if cents < 0:
        raise ModelRetry('cents must not be negative')


deps = Ledger('Ada')
paid = []
agent = Agent(
    deps_type=Ledger,
    output_type=[str, Summary],
    tools=[*functions_in(typed_tools), Tool(lambda: 'sent', name='2nd-notice')],
    capabilities=[
        CodeMode(
            tools=lambda ctx, tool: tool.name not in ('close_account', 'wire'),
            max_tool_calls=60,
            max_retries=4,
            resource_limits={'max_suspensions': 100_000},
            allow_final_output=True,
            external_modules={
                'rates': ExternalModule(
                    {'of': lambda code: (code, 1.5)}, stubs='def of(code: str) -> tuple[str, float]: ...'
                )
            },
        )
    ],
)


@agent.instructions
def whose(ctx: RunContext[Ledger]) -> str:
    return f'You keep the books of {ctx.deps.owner}.\napi_key: a1b2c3d4e5f6'


@agent.tool
async def invoice(ctx: RunContext[Ledger], number: int) -> Invoice:
    """Finds one.

    Args:
        number: As printed on it.
    """
    if number == 0:
        raise NotImplementedError
    if number > 100:
        raise ToolFailed(f'{ctx.deps.owner} has no invoice {number}')
    return Invoice(total=Decimal('12.50'), due=date(2025, 3, 1))


@agent.tool_plain(args_validator=not_negative)
def pay(cents: int) -> ToolReturn[int]:
    paid.append(cents)
    return ToolReturn(return_value=len(paid), content='a note', metadata={'m': 1})


@agent.tool_plain(sequential=True)
def payments() -> list[int]:
    return paid


@agent.tool_plain
async def scan(password: str = '') -> BinaryContent:
    return BinaryContent(b'\x89PNG\xff', media_type='image/png')


@agent.tool_plain
def close_account() -> str:
    return 'closed'


@agent.tool_plain(requires_approval=True)
def wire() -> str:
    return 'wired'


invoice.read_only = payments.read_only = True


@agent.tool_plain
def anything(value: object) -> object:
    return value
