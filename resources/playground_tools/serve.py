"""Answers the playground's calls, one JSON object a line. python-process.ts is the other end."""

from __future__ import annotations

import asyncio
import contextvars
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
from .tools import NoTools, Tool, as_data, load_module, tools_in

MAX_PRINTED_CHARS = 10_000

printed: contextvars.ContextVar[io.StringIO] = contextvars.ContextVar('printed')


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
        self.tools: dict[str, Tool] = {}
        self.running: dict[int, asyncio.Task[None]] = {}
        # The call whose plain function has the main thread.
        self.blocking: int | None = None

    def send(self, **message: object) -> None:
        print(json.dumps(message), file=self.replies, flush=True)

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
            reply = {'value': encode(await self.call(request))}
        except BaseException as error:
            output.write(own_traceback(error))
            reply = {'error': describe(error)}
        del self.running[request['id']]
        self.send(id=request['id'], printed=output.getvalue(), **reply)

    async def call(self, request: Crossed) -> object:
        tool = self.tools[request['name']]
        function = tool.call_with_data if request['asData'] else tool.call
        kwargs = {key: decode(each) for key, each in request['kwargs']}
        # On the thread that imported the module, since a connection such as sqlite3's works on no other.
        self.blocking = request['id']
        try:
            result = function(*map(decode, request['args']), **kwargs)
        finally:
            self.blocking = None
        result = await result if inspect.isawaitable(result) else result
        return as_data(result) if request['asData'] else result


def own_traceback(error: BaseException) -> str:
    frames = [each for each in traceback.extract_tb(error.__traceback__) if is_users(each.filename)]
    lines = ['Traceback (most recent call last):\n', *traceback.format_list(frames)]
    return ''.join(lines + traceback.format_exception_only(type(error), error)) if frames else ''


def is_users(filename: str) -> bool:
    return not filename.startswith((os.path.dirname(__file__), '<frozen'))


def main(path: str, name: str) -> None:
    server = Server()
    sys.argv = [path]
    asyncio.set_event_loop(server.loop)
    threading.Thread(target=server.listen, daemon=True).start()
    try:
        tools = server.loop.run_until_complete(tools_in(load_module(Path(path)), name))
    except BaseException as error:
        said = ''.join(traceback.format_exception_only(type(error), error))
        server.send(id=0, failure=str(error) if isinstance(error, NoTools) else own_traceback(error) or said)
        return
    server.tools = {str(tool.about['name']): tool for tool in tools}
    signal.signal(signal.SIGINT, server.interrupt)
    server.send(id=0, tools=[tool.about for tool in server.tools.values()])
    server.loop.run_forever()
