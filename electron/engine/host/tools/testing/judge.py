# What the official clients give. `judge.py monty` runs programs with library.py's functions, `judge.py mcp` makes
# calls to a server, and `judge.py server [PORT]` is a FastMCP server. The first two read JSON on standard input.
import asyncio
import json
import sys
from typing import Any


async def monty(programs):
    import library
    import pydantic_monty

    async with pydantic_monty.AsyncMonty() as pool, pool.checkout() as session:
        return [await session.feed_run(code, external_lookup=vars(library)) for code in programs]


async def mcp(server, calls):
    from mcp import Client, StdioServerParameters

    async with Client(server.get('url') or StdioServerParameters(**server)) as client:
        results = [await client.call_tool(name, json.loads(arguments)) for name, arguments in calls]
    return [repr(([getattr(block, 'text', '') for block in each.content], each.structured_content)) for each in results]


def server(port):
    from fastmcp import Context, FastMCP

    app = FastMCP('exact')

    @app.tool
    def same(value: dict[str, Any]) -> dict[str, Any]:
        return value

    @app.tool
    def numbers() -> list[float]:
        return [1.0, 2.5]

    @app.tool
    def token() -> str:
        from fastmcp.server.dependencies import get_http_headers

        return get_http_headers().get('x-token', '').upper()

    @app.tool
    async def grow(context: Context) -> None:
        from mcp.types import ToolListChangedNotification

        app.tool(lambda: 'new', name='grown')
        await context.send_notification(ToolListChangedNotification())

    app.run(show_banner=False, **({'transport': 'http', 'host': '127.0.0.1', 'port': int(port[0])} if port else {}))


if sys.argv[1] == 'server':
    server(sys.argv[2:])
else:
    print(json.dumps(asyncio.run(globals()[sys.argv[1]](*json.load(sys.stdin)))), flush=True)
