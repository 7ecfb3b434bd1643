# A FastMCP server as people write one, with its own CodeMode. As a program it serves its tools on stdio.
from typing import Annotated

import typed_tools
from fastmcp import Context, FastMCP
from fastmcp.exceptions import ToolError
from fastmcp.experimental.transforms.code_mode import CodeMode
from fastmcp.server.middleware import Middleware
from fastmcp.tools import ToolResult
from fastmcp.utilities.types import Image
from frameworks import functions_in
from mcp_types import ResourceLink
from pydantic import Field


class Guard(Middleware):
    async def on_call_tool(self, context, call_next):
        if context.message.name == 'audit':
            raise PermissionError('not for agents')
        return await call_next(context)


server = FastMCP('billing', tools=functions_in(typed_tools), middleware=[Guard()])


@server.tool
def denied() -> int:
    raise ToolError('not allowed')


@server.tool
def broken() -> int:
    raise KeyError('no such row')


@server.tool
def audit() -> int:
    return 1


@server.tool
def scan():
    return Image(data=b'abc', format='png')


@server.tool
def link():
    return ToolResult(content=[ResourceLink(type='resource_link', name='report', uri='file:///r.txt')])


@server.tool(name='send-note')
async def send_note(sender: Annotated[str, Field(alias='from')], ctx: Context) -> list[str]:
    await ctx.info('sending')
    return [sender]


@server.tool
def unwrapped() -> int:
    return ToolResult(content='only text')


@server.tool
def unlock() -> None:
    server.tool(lambda: 'open', name='vault')


@server.tool
def search(query: str) -> str:
    return query


@server.tool
def anything(value: object):
    return value


if __name__ == '__main__':
    server.run(show_banner=False)
server.add_transform(CodeMode(max_tool_calls=60))
