"""A user's tools as FastMCP's `CodeMode` offers them, and calls them. The playground is its sandbox provider."""

from __future__ import annotations

import asyncio
import contextvars
import importlib
import inspect
import logging
from collections.abc import Awaitable, Callable

from .decimals import with_decimals
from .loading import Holder, is_a
from .offers import Foreign, Offer, Tool, Turn, framework_module, says_read_only

# One server answers under each profile, and only under `fastmcp` does its code mode hide the tools.
is_in_code_mode: contextvars.ContextVar[bool] = contextvars.ContextVar('is_in_code_mode', default=False)


def without_code_mode(server: Foreign) -> None:
    # It logs each failure in a drawn box. The call log has the traceback.
    logging.getLogger('fastmcp').setLevel(logging.CRITICAL)
    for each in server._transforms:
        if is_a(each, 'CodeMode'):
            _make_switchable(each)


def _make_switchable(code_mode: Foreign) -> None:
    passing = importlib.import_module('fastmcp.server.transforms').Transform()

    def switched(name: str) -> Callable[..., object]:
        own = getattr(code_mode, name)
        return lambda *args, **kwargs: (own if is_in_code_mode.get() else getattr(passing, name))(*args, **kwargs)

    code_mode.list_tools, code_mode.get_tool = switched('list_tools'), switched('get_tool')


def described_tool(tool: Foreign) -> dict[str, object]:
    """Its result's schema is that of the function's own value, without the `result` that FastMCP may put it under."""
    schema = tool.output_schema or {}
    if schema.get('x-fastmcp-wrap-result'):
        schema = {'$defs': schema.get('$defs', {}), **schema['properties']['result']}
    function = getattr(tool, 'fn', None)
    hints = tool.annotations.model_dump(by_alias=True) if tool.annotations else {}
    return {
        'name': tool.name,
        'description': tool.description or '',
        'inputSchema': tool.parameters,
        'outputSchema': with_decimals(schema, function, is_result=True),
        'isReadOnly': hints.get('readOnlyHint') is True or says_read_only(function),
    }


class FastMcpHost:
    def __init__(self, holder: Holder, plain_tools: list[Tool], on_progress: Callable[..., Awaitable[None]]) -> None:
        code_modes = framework_module('fastmcp.experimental.transforms.code_mode', 'fastmcp[code-mode]')
        self.fastmcp: Foreign = importlib.import_module('fastmcp')
        self.on_progress = on_progress
        self.warnings: list[str] = []
        self.server = holder.server or self._server_of(holder, plain_tools)
        own = [each for each in self.server._transforms if is_a(each, 'CodeMode')]
        self.code_mode = own[-1] if own else code_modes.CodeMode()
        self.limits = _limits_of(self.code_mode) if own else {}
        if not own:
            self.server.add_transform(self.code_mode)
            without_code_mode(self.server)
        if getattr(self.code_mode, 'wall_clock_timeout_secs', None):
            self.warnings.append("The server's wall_clock_timeout_secs is not kept to here.")
        # The playground counts the calls itself, and a turn stays open while the user thinks.
        vars(self.code_mode).update(
            sandbox_provider=self, max_tool_calls=None, wall_clock_timeout_secs=None, _cached_execute_tool=None
        )
        self.client: Foreign = None
        self.listed: list[Foreign] = []
        self.turn: Turn | None = None
        self.executing: asyncio.Future[Foreign] | None = None
        self.turns = 0

    async def run(self, _code: str, *, external_functions: Foreign, **_: object) -> None:
        """What FastMCP calls to run a snippet."""
        if self.turn:
            await self.turn.hold(external_functions['call_tool'])

    async def offer(self) -> Offer:
        """As it is for the next snippet: a call may have enabled other tools."""
        turn = await self._open_turn(is_for_a_new_snippet=True)
        context = importlib.import_module('fastmcp.server.dependencies').get_context
        catalog: Foreign = await turn.run(lambda: self.code_mode.get_tool_catalog(context()))

        def tool_of(tool: Foreign) -> Tool:
            async def call(**given: object) -> object:
                turn = await self._open_turn()
                turn.is_used = True
                return await turn.run(lambda: turn.opened.result()(tool.name, given))

            return Tool(described_tool(tool), call)

        prompt = {
            'instructions': self.server.instructions or '',
            'tools': [
                {key: each.model_dump(by_alias=True)[key] or '' for key in ('name', 'description', 'inputSchema')}
                for each in self.listed
            ],
        }
        about = {'warnings': self.warnings, 'limits': self.limits, 'prompt': prompt}
        return Offer([*map(tool_of, catalog)], about | {'masksErrors': self.server._mask_error_details})

    async def discover(self, name: str, given: dict[str, object]) -> str:
        """What `search`, `get_schema` or another of the tools beside `execute` tells the model."""
        is_in_code_mode.set(True)
        result = await self.client.call_tool(name, given)
        return '\n'.join(getattr(block, 'text', '') for block in result.content)

    async def _open_turn(self, *, is_for_a_new_snippet: bool = False) -> Turn:
        is_in_code_mode.set(True)
        if not self.client:
            self.client = await self.fastmcp.Client(self.server, progress_handler=self.on_progress).__aenter__()
            self.listed = await self.client.list_tools()
        if (
            not self.turn
            or not self.executing
            or self.executing.done()
            or (is_for_a_new_snippet and self.turn.is_spent)
        ):
            if self.turn and self.executing:
                self.turn.closed.set()
                await asyncio.wait([self.executing])
            self.turn, self.turns = Turn(), self.turns + 1
            # A later transform may give it a prefix. Middleware may cache a reply, so each turn has other code.
            name = next(each.name for each in self.listed if each.name.endswith(self.code_mode.execute_tool_name))
            self.executing = asyncio.ensure_future(self.client.call_tool(name, {'code': str(self.turns)}))
        await self.turn.until_open(self.executing)
        return self.turn

    def _server_of(self, holder: Holder, plain_tools: list[Tool]) -> Foreign:
        server = self.fastmcp.FastMCP('tools')
        for name, function in holder.functions.items():
            try:
                server.tool(function, name=name, annotations={'readOnlyHint': says_read_only(function)})
            except Exception as error:
                self.warnings.append(f'FastMCP does not take {name} as a tool: {str(error).splitlines()[0]}')
        for tool in [] if holder.functions else plain_tools:
            server.add_tool(_forwarding_tool(tool))
        return server


def _forwarding_tool(tool: Tool) -> Foreign:
    """One of a pydantic-ai toolset's, which validates its arguments itself."""
    call: Callable[..., Awaitable[object] | object] = tool.call

    async def forward(**given: object) -> object:
        result = call(**given)
        return await result if inspect.isawaitable(result) else result

    return importlib.import_module('fastmcp.tools').FunctionTool(
        name=tool.about['name'],
        description=tool.about['description'],
        parameters=tool.about['inputSchema'],
        annotations={'readOnlyHint': tool.about['isReadOnly']},
        fn=forward,
    )


def _limits_of(code_mode: Foreign) -> dict[str, object]:
    """None stands for no limit."""
    provider = code_mode.sandbox_provider
    unset = {'max_feed_duration_secs': None, 'max_memory': None}
    own = unset | (provider.limits or {}) if is_a(provider, 'MontySandboxProvider') else {}
    return own | {'max_tool_calls': getattr(code_mode, 'max_tool_calls', None)}
