"""A user's tools as pydantic-ai's `CodeMode` offers them, and calls them."""

from __future__ import annotations

import builtins
import contextlib
import datetime
import importlib
import inspect
import warnings
from collections.abc import Iterator

from .crossing import NamedError
from .loading import Holder
from .offers import Foreign, Offer, Tool, Unusable, framework_module, printed, says_read_only
from .pydantic_ai_run import REQUIREMENT, AgentRun, NoCodeMode, take_the_sandboxs_place
from .pydantic_ai_stubs import declarations_of, is_read_only

LIMIT_NAMES = {'max_duration_seconds': 'max_feed_duration_secs', 'max_duration_secs': 'max_feed_duration_secs'}
NOT_TAKEN = {
    'mount': "The agent's mounts are not taken: only you can grant a folder. Use the Files tab, or --mount.",
    'os_access': "The agent's os_access handler is not called. Set the files, variables and clock in the Host panel.",
}


class PydanticAiHost:
    def __init__(self, holder: Holder) -> None:
        take_the_sandboxs_place()
        self.ai: Foreign = importlib.import_module('pydantic_ai')
        self.deps = holder.deps
        self.warnings: list[str] = []
        self.agent = holder.agent or self.ai.Agent(toolsets=[holder.toolset or self._toolset_of(holder)])
        self.has_own_code_mode = holder.agent is not None
        self.has_instructions = True
        self.run: AgentRun | None = None
        # Its prompt holds the same, as `-> Any`.
        warnings.filterwarnings('ignore', message='CodeMode: .* no return schema')

    async def offer(self) -> Offer:
        """As it is for the next snippet: a toolset may offer other tools at each step."""
        if self.run and self.run.turn.is_spent and not self.run.task.done():
            await self.run.next_turn()
        run = await self._running()
        definitions = (await run.opened()).valid_names
        own_names = {name: run.code_tool.sanitized_to_original.get(name, name) for name in definitions}
        behind = run.code_tool.wrapped_tools
        declarations = declarations_of(definitions, {name: behind.get(own) for name, own in own_names.items()})

        def tool_of(name: str) -> Tool:
            async def call(**given: object) -> object:
                return await self._call(name, given)

            about = {
                'name': name,
                'description': definitions[name].description or '',
                'declaration': declarations[name],
                'isReadOnly': own_names[name] in behind and is_read_only(behind[own_names[name]]),
            }
            return Tool(about, call)

        modules = _module_tools(run.settings.get('external_modules') or {})
        withheld = [(name, _why_withheld(each)) for name, each in behind.items() if name not in own_names.values()]
        settings = run.settings if self.has_own_code_mode else {}
        about = {
            'warnings': [
                *self.warnings,
                *[text for name, text in NOT_TAKEN.items() if settings.get(name) is not None],
            ],
            'notes': [f'Code cannot call {name}: {why}.' for name, why in withheld],
            'limits': _limits_in(settings),
            'osPolicy': _os_policy_in(settings),
            'prompt': _prompt_in(*run.first_request) if run.first_request else None,
        }
        return Offer([*map(tool_of, definitions), *modules], about)

    def _toolset_of(self, holder: Holder) -> Foreign:
        if holder.server:
            return framework_module('pydantic_ai.mcp', 'pydantic-ai-slim[mcp]').MCPToolset(holder.server)
        toolset = self.ai.FunctionToolset()
        for name, function in holder.functions.items():
            try:
                if hasattr(builtins, name) or name == 'run_code':
                    raise ValueError('the sandbox has that name already')
                toolset.add_tool(self.ai.Tool(function, name=name))
            except Exception as error:
                self.warnings.append(f'pydantic-ai does not take {name} as a tool: {str(error).splitlines()[0]}')
        return toolset

    async def _running(self) -> AgentRun:
        while not self.run or self.run.task.done():
            code_mode = framework_module('pydantic_ai_harness.code_mode', REQUIREMENT).CodeMode
            added = {} if self.has_own_code_mode else {'capabilities': [code_mode()]}
            self.run = AgentRun(self.agent, has_instructions=self.has_instructions, deps=self.deps, **added)
            try:
                await self.run.opened()
            except NoCodeMode:
                if not self.has_own_code_mode:
                    raise Unusable('the agent does not offer its model run_code') from None
                self.has_own_code_mode = False
            except Exception as error:
                # Instructions often read `deps`, which many tools can do without.
                if not self.has_instructions or self.run.first_request:
                    raise
                self.has_instructions = False
                hint = ' Define a global called `deps` for its RunContext.' if self.deps is None else ''
                self.warnings.append(f"The agent's instructions are left out, since they raised {error!r}.{hint}")
        return self.run

    async def _call(self, name: str, given: dict[str, object]) -> object:
        run = await self._running()
        executor = await run.opened()
        run.turn.is_used = True
        try:
            return await run.turn.run(lambda: executor.dispatch(name, given))
        except Exception as error:
            if name in getattr(run.code_tool, 'output_names', ()):
                await self._finish_submission(run)
                return None
            if isinstance(error, getattr(self.ai.exceptions, 'ToolFailed', ())):
                raise NamedError('ToolFailed', str(error)) from error
            raise

    async def _finish_submission(self, run: AgentRun) -> None:
        """An output that is accepted ends the run. One that is rejected is explained in the model's next request."""
        spent = run.turn
        with contextlib.suppress(Unusable):
            await run.next_turn()
        is_accepted = run.task.done() and run.asked_in is spent
        # A fresh run has all its retries again.
        await run.end()
        if not is_accepted:
            raise NamedError('OutputRejected', run.last_reply)
        printed.get().write(f"The run's output is {run.task.result().output!r}\n")


def _why_withheld(tool: Foreign) -> str:
    definition = tool.tool_def
    if getattr(definition, 'defer_loading', False):
        return 'it is hidden until the model has searched for it'
    why = {'unapproved': 'it requires approval', 'external': 'it is an external tool'}.get(definition.kind)
    return f'{why or "CodeMode leaves it out of the sandbox"}, so the model calls it directly'


def _module_tools(modules: dict[str, Foreign], prefix: str = '') -> Iterator[Tool]:
    for key, module in modules.items():
        public = {name: each for name, each in module.attrs.items() if not name.startswith('_')}
        inner = {name: each for name, each in public.items() if isinstance(each, type(module))}
        constants = [f'{name} = {each!r}' for name, each in public.items() if type(each) in (int, float, str, bool)]
        stubs = {'module': prefix + key, 'source': '\n'.join([module.stubs.rstrip(), *constants, ''])}
        for name, each in public.items():
            if callable(each) and name not in inner:
                about = {'name': f'{prefix}{key}.{name}', 'description': inspect.getdoc(each) or '', 'module': stubs}
                yield Tool(about | {'isReadOnly': says_read_only(each)}, each)
        yield from _module_tools(inner, f'{prefix}{key}.')


def _limits_in(settings: dict[str, Foreign]) -> dict[str, object]:
    """None stands for no limit."""
    given = settings.get('resource_limits') or {}
    if given == 'unlimited':
        given = {'max_duration_seconds': None, 'max_memory': None}
    own = {name: settings[name] for name in ('max_tool_calls', 'max_retries') if name in settings}
    return {LIMIT_NAMES.get(name, name): limit for name, limit in given.items()} | own


def _os_policy_in(settings: dict[str, Foreign]) -> dict[str, object]:
    return {
        name: each.isoformat() if isinstance(each, datetime.datetime) else each if isinstance(each, str) else repr(each)
        for name, each in (settings.get('os_policy') or {}).items()
    }


def _prompt_in(messages: list[Foreign], info: Foreign) -> dict[str, object]:
    system = [part.content for message in messages for part in message.parts if part.part_kind == 'system-prompt']
    return {
        'instructions': '\n\n'.join([*system, *filter(None, [info.instructions])]),
        'tools': [
            {'name': each.name, 'description': each.description or '', 'inputSchema': each.parameters_json_schema}
            for each in [*info.function_tools, *info.output_tools]
        ],
    }
