"""A billing agent with a scripted model, so it needs no API key. `python3 agent.py N` plays conversation N."""

import sys

from pydantic_ai import Agent
from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import AgentInfo, FunctionModel
from pydantic_ai_harness import CodeMode
from typing_extensions import TypedDict


class Invoice(TypedDict):
    id: int
    total: str


async def list_invoices(customer: str, status: str = 'open') -> list[Invoice]:
    """A customer's invoices."""
    return [{'id': 1, 'total': '19.99'}, {'id': 2, 'total': '120.50'}]


CONVERSATIONS = [
    ["rows = await list_invoices(customer='ada')", "owed = 0\nfor row in rows:\n    owed += row['total']\nowed"],
    ["invoices = await list_invoices(customer='bo')\n[each['id'] for each in invoices if each['total'] > 100]"],
    ["found = await list_invoices(customer='eli')", "round(found[0]['total'] * 1.2 + 5, 2)"],
    ["await list_invoices(customer='ada', state='paid')"],
    ["len(await list_invoices(customer='bo'))"],
]
waiting = CONVERSATIONS[int(sys.argv[1]) - 1]


def model(messages: list[ModelMessage], info: AgentInfo) -> ModelResponse:
    return ModelResponse(parts=[ToolCallPart('run_code', {'code': waiting.pop(0)}) if waiting else TextPart('Done.')])


Agent(FunctionModel(model), tools=[list_invoices], capabilities=[CodeMode()]).run_sync('What is owed?')
