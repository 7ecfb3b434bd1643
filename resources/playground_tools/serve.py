"""Answers the playground's calls, one JSON object a line. python-process.ts is the other end."""

from __future__ import annotations

import asyncio
import gc
import importlib
import inspect
import io
import json
import os
import signal
import sys
import threading
import traceback
from pathlib import Path
from typing import TextIO

from .crossing import Crossed, decode, describe, encode
from .fastmcp_host import FastMcpHost
from .loading import Holder, holder_in, load_module, note_imported_files, own_files
from .offers import NotInstalled, Tool, Unusable, printed
from .plain_host import plain_tools
from .pydantic_ai_host import PydanticAiHost

MAX_PRINTED_CHARS = 10_000
POLL_SECS = 0.02


class CallOutput(io.TextIOWrapper):
    """Keeps what each call prints apart. What belongs to no call goes to standard error."""

    def write(self, text: str, /) -> int:
        own = printed.get(None)
        if own is None:
            return super().write(text)
        own.write(text[: max(MAX_PRINTED_CHARS - own.tell(), 0)])
        return len(text)


class Server:
    def __init__(self) -> None:
        # The channel moves aside, so that neither a tool nor a program that it starts can read or write it.
        self.requests: TextIO = os.fdopen(os.dup(0), encoding='utf-8')
        self.replies: TextIO = os.fdopen(os.dup(1), 'w', encoding='utf-8')
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr = CallOutput(sys.stderr.buffer, 'utf-8', 'backslashreplace', line_buffering=True)
        self.loop = asyncio.new_event_loop()
        self.holder = Holder()
        # Each is made when its profile is first used, since importing a framework takes seconds.
        self.hosts: dict[str, PydanticAiHost | FastMcpHost] = {}
        self.offering = asyncio.Lock()
        # By the framework's name. None is for the tools as they are.
        self.tools: dict[str | None, dict[object, Tool]] = {}
        self.files_sent = 0
        self.running: dict[int, asyncio.Task[None]] = {}
        # The call whose plain function has the main thread.
        self.blocking: int | None = None

    def send(self, **message: object) -> None:
        if len(own_files) > self.files_sent:
            message['files'], self.files_sent = dict(own_files), len(own_files)
        print(json.dumps(message, default=repr), file=self.replies, flush=True)

    def listen(self) -> None:
        for line in self.requests:
            request = json.loads(line)
            if request.get('cancel') and request['id'] == self.blocking and hasattr(signal, 'pthread_kill'):
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
            self.loop.call_soon_threadsafe(self.take, request)
        # The playground has gone, and whatever the tools started goes with this process.
        if hasattr(os, 'killpg') and os.getpgrp() == os.getpid():
            os.killpg(0, signal.SIGKILL)
        os._exit(0)

    def interrupt(self, *_: object) -> None:
        if self.blocking is not None:
            raise KeyboardInterrupt

    def take(self, request: Crossed) -> None:
        if not request.get('cancel'):
            self.running[request['id']] = self.loop.create_task(self.answer(request))
        elif request['id'] in self.running:
            self.running[request['id']].cancel()

    async def answer(self, request: Crossed) -> None:
        output = io.StringIO()
        printed.set(output)
        try:
            if 'name' in request:
                reply = {'value': encode(await self.call(request))}
            else:
                reply = await self.offer(request['framework'])
        except BaseException as error:
            output.write(own_traceback(error))
            reply = {'error': describe(error)}
            # A framework runs a plain function on a thread, which nothing can cancel. If it goes on, so must the call.
            while isinstance(error, asyncio.CancelledError) and is_a_thread_in_a_tool():
                await asyncio.sleep(POLL_SECS)
        del self.running[request['id']]
        self.send(id=request['id'], printed=output.getvalue(), **reply)

    async def report_progress(self, *_: object) -> None:
        for id in self.running:
            self.send(id=id, isProgress=True)

    async def offer(self, framework: str) -> dict[str, object]:
        importlib.invalidate_caches()
        try:
            async with self.offering:
                if framework not in self.hosts:
                    self.hosts[framework] = (
                        FastMcpHost(self.holder, list(self.tools[None].values()), self.report_progress)
                        if framework == 'fastmcp'
                        else PydanticAiHost(self.holder)
                    )
                offer = await self.hosts[framework].offer()
        except NotInstalled as error:
            return {'lacks': str(error)}
        except Exception as error:
            return {'failure': explain(error)}
        self.tools[framework] = {tool.about['name']: tool for tool in offer.tools}
        return {'offer': {**offer.about, 'tools': [tool.about for tool in offer.tools]}}

    async def call(self, request: Crossed) -> object:
        kwargs = {key: decode(each) for key, each in request['kwargs']}
        host = self.hosts.get(request['framework'])
        if request.get('discovers') and isinstance(host, FastMcpHost):
            return await host.discover(request['name'], kwargs)
        tool = self.tools[request['framework']][request['name']]
        function = (request['asData'] and tool.call_with_data) or tool.call
        # On the thread that imported the module, since a connection such as sqlite3's works on no other.
        self.blocking = request['id']
        try:
            result = function(*map(decode, request['args']), **kwargs)
        finally:
            self.blocking = None
        return await result if inspect.isawaitable(result) else result


def is_a_thread_in_a_tool() -> bool:
    pooled = [each for each in threading.enumerate() if each.name.startswith(('AnyIO', 'asyncio', 'ThreadPool'))]
    frames = [sys._current_frames().get(each.ident or 0) for each in pooled]
    return any(
        each.f_code.co_filename in own_files for top in filter(None, frames) for each, _ in traceback.walk_stack(top)
    )


def own_traceback(error: BaseException) -> str:
    """From the first frame in the user's own code. A framework's exception leads to the one that caused it."""
    frames = traceback.extract_tb(error.__traceback__)
    first = next((at for at, each in enumerate(frames) if each.filename in own_files), None)
    if first is None:
        return own_traceback(error.__cause__) if error.__cause__ else ''
    shown = [each for each in frames[first:] if not each.filename.startswith((os.path.dirname(__file__), '<frozen'))]
    lines = ['Traceback (most recent call last):\n', *traceback.format_list(shown)]
    return ''.join(lines + traceback.format_exception_only(type(error), error))


def explain(error: BaseException) -> str:
    if isinstance(error, Unusable):
        return str(error)
    return own_traceback(error) or ''.join(traceback.format_exception_only(type(error), error))


def main(path: str, name: str) -> None:
    server = Server()
    sys.argv = [path]
    asyncio.set_event_loop(server.loop)
    threading.Thread(target=server.listen, daemon=True).start()
    note_imported_files()
    # Importing a framework makes little garbage, and looking for it takes a sixth of the time.
    gc.disable()
    try:
        server.holder = holder_in(load_module(Path(path)), name)
        tools = server.loop.run_until_complete(plain_tools(server.holder))
    except BaseException as error:
        server.send(id=0, failure=explain(error))
        return
    gc.freeze()
    gc.enable()
    server.tools[None] = {tool.about['name']: tool for tool in tools}
    signal.signal(signal.SIGINT, server.interrupt)
    about = [tool.about for tool in server.tools[None].values()]
    server.send(id=0, offer={'tools': about}, isAgent=server.holder.agent is not None)
    server.loop.run_forever()
