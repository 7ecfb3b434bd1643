"""One real run of a pydantic-ai agent, with a model that only calls `run_code`, and the playground as its sandbox."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import functools
import importlib
import sys
import types
from collections.abc import AsyncIterator, Awaitable, Callable

from .offers import Foreign, Turn, Unusable, framework_module

REQUIREMENT = 'pydantic-ai-harness[code-mode]'
SETTINGS = (
    *('max_tool_calls', 'max_retries', 'resource_limits', 'os_policy'),
    *('os_access', 'mount', 'external_modules'),
)

# Unset in a tool's call, so that an agent which a tool runs keeps its own sandbox.
own_run: contextvars.ContextVar[AgentRun | None] = contextvars.ContextVar('own_run', default=None)


class NoCodeMode(Exception):
    pass


@functools.cache
def take_the_sandboxs_place() -> None:
    """pydantic-ai has no option for another sandbox, so these methods are replaced, for our own runs only."""
    toolset = framework_module('pydantic_ai_harness.code_mode', REQUIREMENT).CodeModeToolset
    sandbox: Foreign = importlib.import_module('pydantic_ai_harness._monty_exec')

    def replace(owner: Foreign, name: str, ours: Callable[..., Awaitable[object]]) -> None:
        theirs = getattr(owner, name)

        async def either(self: Foreign, *args: object, **kwargs: object) -> object:
            run, original = own_run.get(), functools.partial(theirs, self, *args, **kwargs)
            return await (ours(run, self, original) if run else original())

        setattr(owner, name, either)

    replace(toolset, '__aenter__', AgentRun.enter_toolset)
    replace(toolset, 'get_tools', AgentRun.get_tools)
    replace(sandbox.MontyExecutor, 'run', AgentRun.run_snippet)
    if hasattr(getattr(sandbox, 'MontyRunState', None), 'get_session'):
        replace(sandbox.MontyRunState, 'get_session', AgentRun.get_session)


class AgentRun:
    def __init__(self, agent: Foreign, *, has_instructions: bool, **options: object) -> None:
        self.turn = Turn()
        # Those of its `CodeMode`.
        self.settings: dict[str, Foreign] = {}
        # `run_code`, which knows the tools behind it.
        self.code_tool: Foreign = None
        # The messages and the tools of the first request to the model, and the messages of the latest.
        self.first_request: tuple[list[Foreign], Foreign] | None = None
        self.messages: list[Foreign] = []
        self.asked_in: Turn | None = None
        self.task = asyncio.ensure_future(self._run(agent, has_instructions, options))

    async def opened(self) -> Foreign:
        """The executor that would have run the snippet. A hook may put a real model back, which must not be asked."""
        models: Foreign = importlib.import_module('pydantic_ai.models')
        if self.turn.opened.done():
            return self.turn.opened.result()
        with models.override_allow_model_requests(False):
            return await self.turn.until_open(self.task)

    async def next_turn(self) -> None:
        spent, self.turn = self.turn, Turn()
        spent.closed.set()
        await self.opened()

    async def end(self) -> None:
        self.task.cancel()
        await asyncio.wait([self.task])

    @property
    def last_reply(self) -> str:
        part = next(each for each in self.messages[-1].parts if each.part_kind in ('tool-return', 'retry-prompt'))
        return (
            part.model_response_str(wrap_if_error=False) if part.part_kind == 'tool-return' else part.model_response()
        )

    async def enter_toolset(self, toolset: Foreign, original: Callable[[], Awaitable[object]]) -> object:
        self.settings = {name: getattr(toolset, name) for name in SETTINGS if hasattr(toolset, name)}
        # The playground counts the calls itself. A store would be given this empty session in the place of the user's.
        vars(toolset).update(max_tool_calls=sys.maxsize, repl_store=None)
        return await original()

    async def get_tools(self, _toolset: Foreign, original: Callable[[], Awaitable[Foreign]]) -> object:
        tools = await original()
        self.code_tool = tools['run_code']
        return tools

    async def get_session(self, *_: object) -> object:
        return types.SimpleNamespace(feed_start=lambda *_args, **_kwargs: None)

    async def run_snippet(self, executor: Foreign, _original: object) -> object:
        token = own_run.set(None)
        try:
            await self.turn.hold(executor)
        finally:
            own_run.reset(token)
        return types.SimpleNamespace(output=None)

    async def _run(self, agent: Foreign, has_instructions: bool, options: dict[str, object]) -> Foreign:
        ai: Foreign = importlib.import_module('pydantic_ai')
        scripted: Foreign = importlib.import_module('pydantic_ai.models.function')

        async def respond(messages: list[Foreign], info: Foreign) -> object:
            return ai.ModelResponse(parts=[ai.ToolCallPart(*self._next_call(messages, info))])

        async def stream(messages: list[Foreign], info: Foreign) -> AsyncIterator[object]:
            yield {0: scripted.DeltaToolCall(*self._next_call(messages, info))}

        own_run.set(self)
        model = scripted.FunctionModel(respond, stream_function=stream)
        # System prompts are made only for a conversation that is new.
        earlier = [ai.ModelRequest(parts=[ai.UserPromptPart('')]), ai.ModelResponse(parts=[ai.TextPart('')])]
        with contextlib.nullcontext() if has_instructions else agent.override(instructions=''):
            return await agent.run(
                'Run the next snippet.',
                model=model,
                usage_limits=ai.UsageLimits(request_limit=None),
                message_history=None if has_instructions else earlier,
                **options,
            )

    def _next_call(self, messages: list[Foreign], info: Foreign) -> tuple[str, str]:
        self.first_request = self.first_request or (list(messages), info)
        self.messages = messages
        if self.code_tool is None:
            raise NoCodeMode
        if self.asked_in is self.turn:
            raise Unusable(f'the agent does not let run_code run: {self.last_reply}')
        self.asked_in = self.turn
        # A capability may give it a prefix.
        name = next(each.name for each in info.function_tools if each.name.endswith('run_code'))
        # A model that repeats itself may be stopped, so each call has other code.
        return name, f'{{"code": "{len(messages)}"}}'
