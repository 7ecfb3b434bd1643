# Runs a session's snippets on CPython. A job holds all that the host told them on Monty, so nothing here reaches a
# host, and no tool is ever called. job.ts makes the jobs.
import ast
import asyncio
import base64
import builtins
import collections
import dataclasses
import decimal
import importlib
import inspect
import io
import json
import os
import pathlib
import platform
import random
import selectors
import shutil
import sys
import tempfile
import time
import types
import warnings
from collections.abc import Callable, Coroutine, Iterator
from typing import Any

# A part of a job or of a reply, as JSON has it.
Data = dict[str, Any]

IN_A_BROWSER = sys.platform == 'emscripten'
REAL_TIME, REAL_SLEEP = time.time, time.sleep
RECURSION_LIMIT = sys.getrecursionlimit()


class Unanswered(BaseException):
    """The snippet made a host call that it did not make on Monty."""


class Returned(BaseException):
    """A `return` at the top level, which Monty allows."""


class TopLevelReturns(ast.NodeTransformer):
    def visit_Return(self, node: ast.Return) -> ast.AST:
        raising = ast.Raise(ast.Call(ast.Name('__returned__', ast.Load()), [node.value or ast.Constant(None)], []))
        return ast.fix_missing_locations(ast.copy_location(raising, node))

    def visit_FunctionDef(self, node: ast.AST) -> ast.AST:
        return node

    visit_AsyncFunctionDef = visit_FunctionDef


class SkippingLoop(asyncio.BaseEventLoop):
    """An event loop with no sockets, whose clock jumps to the next timer. It waits only if sleeps are real."""

    def __init__(self) -> None:
        super().__init__()
        self.now = 0.0
        self._selector = self

    def time(self) -> float:
        return self.now

    def select(self, timeout: float | None) -> list[selectors.SelectorKey]:
        if timeout is None:
            raise RuntimeError('every task is waiting, and nothing can wake one')
        time.sleep(timeout)
        self.now += timeout
        return []

    def _process_events(self, events: object) -> None:
        pass

    def _write_to_self(self) -> None:
        pass


def run_to_end(coroutine: Coroutine[object, object, object], **options: object) -> object:
    # Monty allows `asyncio.run` beside a top-level `await`, and in a browser a loop is always running.
    outer = asyncio._get_running_loop()
    task = asyncio.current_task() if outer else None
    if outer and task:
        asyncio.tasks._leave_task(outer, task)
    asyncio._set_running_loop(None)
    try:
        return SkippingLoop().run_until_complete(coroutine)
    finally:
        asyncio._set_running_loop(outer)
        if outer and task:
            asyncio.tasks._enter_task(outer, task)


class Stream(io.TextIOBase):
    def __init__(self, name: str, session: 'Session') -> None:
        self.stream, self.session = name, session

    def write(self, text: str) -> int:
        kept = text[: self.session.room]
        self.session.room -= len(kept)
        if kept:
            self.session.output.append({'stream': self.stream, 'text': kept})
        return len(text)


class Anything:
    """In a recorded call's arguments, stands for an object of the snippet's own."""

    def __eq__(self, other: object) -> bool:
        return True

    __hash__ = object.__hash__


class HostObject:
    """An object or a class that lives in the host."""

    def __init__(self, session: 'Session', key: str) -> None:
        self._session, self._key, self._shown = session, key, ''

    def __getattr__(self, name: str) -> object:
        return self._session.attribute(self._key, name)

    def __call__(self, *args: object, **kwargs: object) -> object:
        return self._session.call(f'{self._key}.__call__', args, kwargs)

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, HostObject) and vars(value).get('_class') == self._key

    def __repr__(self) -> str:
        return self._shown


class Disk:
    """The sandbox's files. In a browser they are at their own paths. Elsewhere they are in a temporary folder."""

    def __init__(self) -> None:
        self.root = '' if IN_A_BROWSER else os.path.realpath(tempfile.mkdtemp())
        self.mounts: list[str] = []
        self.clear, self.real_chdir = shutil.rmtree, os.chdir

    def fill(self, mounts: list[str], files: dict[str, str | None]) -> None:
        for path in self.mounts:
            # In a browser `/` holds Python itself.
            if self.root or path != '/':
                self.clear(self.root + path, ignore_errors=True)
        if self.root and mounts and not self.mounts:
            self.redirect()
        self.mounts = mounts or self.mounts
        for path, content in files.items():
            real = pathlib.Path(self.root + path)
            (real if content is None else real.parent).mkdir(parents=True, exist_ok=True)
            if content is not None:
                real.write_bytes(base64.b64decode(content))

    def real(self, path: object) -> object:
        text = os.fspath(path) if isinstance(path, (str, pathlib.PurePath)) else ''
        is_mounted = any(f'{text}/'.startswith(mount.rstrip('/') + '/') for mount in self.mounts)
        is_elsewhere = text.startswith((self.root, sys.base_prefix, sys.prefix))
        return self.root + text if text and is_mounted and not is_elsewhere else path

    def redirect(self) -> None:
        def redirected(function: Callable[..., object]) -> Callable[..., object]:
            return lambda *args, **kwargs: function(*map(self.real, args), **kwargs)

        for name in ['stat', 'lstat', 'listdir', 'mkdir', 'rmdir', 'unlink', 'remove', 'rename', 'replace', 'chdir']:
            setattr(os, name, redirected(getattr(os, name)))
        for module in [builtins, io]:
            setattr(module, 'open', redirected(open))  # noqa: B010
        scandir, getcwd, root = os.scandir, os.getcwd, self.root

        class Listing:
            def __init__(listing, path: object = '.') -> None:
                listing.entries = list(scandir(str(self.real(path))))
                listing.prefix = '' if str(path).startswith(root) else root

            def __iter__(listing) -> Iterator[object]:
                for entry in listing.entries:
                    methods = {name: getattr(entry, name) for name in dir(entry) if not name.startswith('_')}
                    yield types.SimpleNamespace(**{**methods, 'path': entry.path.removeprefix(listing.prefix)})

            def __enter__(listing) -> object:
                return listing

            def __exit__(listing, *details: object) -> None:
                pass

        vars(os).update(scandir=Listing, getcwd=lambda: getcwd().removeprefix(root) or '/')


class Coverage:
    """Which lines of one snippet have run. A later snippet that calls its functions adds to them."""

    def __init__(self) -> None:
        self.filename = f'<snippet {len(COVERAGES) + 1}>'
        self.codes: list[types.CodeType] = []
        # With the code's name and first line, since a lambda need not run when the line that it is on does.
        self.ran: set[tuple[str, int, int]] = set()
        COVERAGES[self.filename] = self

    def watch(self, code: types.CodeType) -> None:
        # Annotations are compiled to a function that hardly any program calls.
        if code.co_name == '__annotate__':
            return
        self.codes.append(code)
        if sys.version_info >= (3, 12):  # noqa: UP036
            # Code that is all on one line starts, but gives no event for a line.
            events = sys.monitoring.events.LINE | sys.monitoring.events.PY_START
            sys.monitoring.set_local_events(sys.monitoring.COVERAGE_ID, code, events)
        for inner in code.co_consts:
            if isinstance(inner, types.CodeType):
                self.watch(inner)

    def note(self, code: types.CodeType, line: int) -> None:
        self.ran.update((code.co_name, code.co_firstlineno, each) for each in (line, code.co_firstlineno))

    def summary(self) -> Data:
        places = {(code.co_name, code.co_firstlineno, n) for code in self.codes for *_, n in code.co_lines() if n}
        return {'lines': len({n for *_, n in places}), 'unrun': sorted({n for *_, n in places - self.ran})}


def start_covering() -> None:
    if sys.version_info >= (3, 12):  # noqa: UP036
        monitoring = sys.monitoring

        def on_line(code: types.CodeType, line: int) -> object:
            if code.co_filename in COVERAGES:
                COVERAGES[code.co_filename].note(code, line)
            # Each line is reported once, so a loop is no slower.
            return monitoring.DISABLE

        monitoring.use_tool_id(monitoring.COVERAGE_ID, 'coverage')
        monitoring.register_callback(monitoring.COVERAGE_ID, monitoring.events.LINE, on_line)
        monitoring.register_callback(
            monitoring.COVERAGE_ID, monitoring.events.PY_START, lambda code, _: on_line(code, code.co_firstlineno)
        )
    else:

        def trace(frame: types.FrameType, event: str, argument: object) -> Any:  # noqa: ANN401
            coverage = COVERAGES.get(frame.f_code.co_filename)
            if coverage and event == 'line':
                coverage.note(frame.f_code, frame.f_lineno)
            return coverage and trace

        sys.settrace(trace)


class Session:
    def __init__(self, seed: str) -> None:
        self.main = sys.modules['__main__'] = types.ModuleType('__main__')
        self.objects: dict[str, HostObject] = {}
        self.classes: dict[str, Callable[[Session, str], HostObject]] = {}
        self.step: Data = {}
        self.output: list[Data] = []
        self.room = 0
        for name, module in list(sys.modules.items()):
            is_the_hosts = isinstance(module, types.ModuleType) and vars(module).get('__from_the_host__')
            # `logging` would keep the last session's levels, and write to its streams.
            if (is_the_hosts and name != '__main__') or name.partition('.')[0] == 'logging':
                del sys.modules[name]
        sys.setrecursionlimit(RECURSION_LIMIT)
        random.seed(seed)
        decimal.setcontext(decimal.Context())

    def read(self, expression: str) -> Any:  # noqa: ANN401
        names = {
            'datetime': importlib.import_module('datetime'),
            'Decimal': decimal.Decimal,
            'PosixPath': pathlib.Path,
            'nan': float('nan'),
            'inf': float('inf'),
            'anything': Anything(),
            'named_tuple': lambda name, fields, items: collections.namedtuple(name, fields, rename=True)(*items),
            'host_function': lambda name: lambda *args, **kwargs: self.call(name, args, kwargs),
            'host_object': self.host_object,
            'host_module': self.host_module,
        }
        return eval(expression, names)

    def host_object(self, key: str, kind: tuple[str, str, bool], shown: str, attributes: Data) -> HostObject:
        class_key, name, is_dataclass = kind
        if class_key not in self.classes:
            self.classes[class_key] = (
                dataclasses.make_dataclass(name, attributes, bases=(HostObject,), init=False, unsafe_hash=True)
                if is_dataclass and attributes
                else type(name, (HostObject,), {})
            )
        found = self.objects.setdefault(key, self.classes[class_key](self, key))
        vars(found).update(attributes, _shown=shown, _class=class_key)
        return found

    def host_module(self, name: str, attributes: Data) -> types.ModuleType:
        module = sys.modules[name] = types.ModuleType(name)
        vars(module).update(attributes, __from_the_host__=True)
        return module

    def attribute(self, key: str, name: str) -> object:
        lookups = [each for each in self.step['lookups'] if each['name'] == f'{key}.{name}']
        if lookups:
            if len(lookups) > 1:
                self.step['lookups'].remove(lookups[0])
            return self.outcome(lookups[0])
        if name.startswith('_') or f'{key}.{name}' in self.step['absentAttributes']:
            raise AttributeError(f"'{type(self.objects[key]).__name__}' object has no attribute '{name}'")
        return lambda *args, **kwargs: self.call(f'{key}.{name}', args, kwargs)

    def call(self, name: str, args: tuple[object, ...], kwargs: Data) -> object:
        for answer in self.step['calls']:
            if answer['name'] == name and self.read(answer['arguments']) == (args, kwargs):
                self.step['calls'].remove(answer)
                return self.later(answer) if answer['isAsync'] else self.outcome(answer)
        raise Unanswered(name.rpartition('.')[2])

    async def later(self, answer: Data) -> object:
        await asyncio.sleep(answer['delaySecs'])
        return self.outcome(answer)

    def outcome(self, answer: Data) -> object:
        if 'value' in answer:
            return self.read(answer['value'])
        raise getattr(builtins, answer['error']['type'], Exception)(answer['error']['message'])

    def prepare(self, step: Data) -> None:
        self.step, self.output, self.room = step, [], step['maxChars']
        os.environ.clear()
        os.environ.update(step['environment'])
        set_clock(step['clock'], step['offsetSecs'])
        vars(time).update(sleep=REAL_SLEEP if step['sleeps'] else lambda secs: None)
        if step['files'] is not None:
            DISK.fill(step['mounts'], step['files'])
        if step['cwd'] is not None:
            os.makedirs(DISK.root + step['cwd'], exist_ok=True)
            DISK.real_chdir(DISK.root + step['cwd'])
        names = vars(self.main)
        names['__returned__'] = Returned
        for name, expression in step['hostNames'].items():
            names.setdefault(name, self.read(expression))
        names.update({name: self.read(expression) for name, expression in step['inputs'].items()})
        for expression in step['modules']:
            self.read(expression)
        sys.path[:] = [DISK.root + folder for folder in step['moduleFolders']] + OWN_PATH
        importlib.invalidate_caches()

    def evaluate(self, source: str, coverage: Coverage) -> object:
        tree = TopLevelReturns().visit(ast.parse(source, '<snippet>'))
        nothing = ast.Expr(ast.Constant(None, lineno=0, col_offset=0, end_lineno=0, end_col_offset=0))
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else nothing
        ending = ast.fix_missing_locations(ast.Expression(last.value))
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        codes = [compile(tree, coverage.filename, 'exec', flags), compile(ending, coverage.filename, 'eval', flags)]
        for code in codes:
            coverage.watch(code)

        async def both() -> object:
            value = None
            for code in codes:
                value = eval(code, vars(self.main))
                value = await value if code.co_flags & inspect.CO_COROUTINE else value
            return value

        try:
            if any(code.co_flags & inspect.CO_COROUTINE for code in codes):
                return run_to_end(both())
            return [eval(code, vars(self.main)) for code in codes][-1]
        except Returned as returned:
            return returned.args[0]

    def run(self, step: Data) -> Data:
        self.prepare(step)
        result: Data = {'output': self.output, 'value': None, 'error': None, 'unanswered': None}
        result['coverage'] = Coverage()
        streams = sys.stdout, sys.stderr
        sys.stdout, sys.stderr = Stream('stdout', self), Stream('stderr', self)
        try:
            value = self.evaluate(step['source'], result['coverage'])
            result['value'] = None if value is None else repr(value)[: step['maxChars']]
        except Unanswered as call:
            result['unanswered'] = str(call)
        except BaseException as error:
            if isinstance(error, SystemExit) and error.code in (None, 0):
                return result
            message = error.msg if isinstance(error, SyntaxError) else str(error)
            result['error'] = {'type': type(error).__name__, 'message': message}
        finally:
            sys.stdout, sys.stderr = streams
            result['uncalled'] = step['calls'][0]['name'].rpartition('.')[2] if step['calls'] else None
        return result


def set_clock(fixed: float | None, offset_secs: int) -> None:
    """The `datetime` that is written in C reads the system's clock itself, so the one in Python takes its place."""
    vars(time).update(
        time=REAL_TIME if fixed is None else lambda: float(fixed),
        localtime=lambda secs=None: time.gmtime((time.time() if secs is None else secs) + offset_secs),
    )
    if fixed is not None and sys.modules.get('_datetime', True) is not None:
        vars(sys)['modules'].update(_datetime=None)
        sys.modules.pop('datetime', None)


def run(job_text: str) -> str:
    """A job that goes on from the last one runs only its new steps."""
    job = json.loads(job_text)
    keys = [(step['key'], step['source']) for step in job['steps']]
    if keys[: len(DONE)] != list(DONE)[: len(keys)]:
        DONE.clear()
        COVERAGES.clear()
    for step in job['steps'][len(DONE) :]:
        if step['isFirst'] or not DONE:
            SESSIONS[:] = [Session(step['seed'])]
        DONE[step['key'], step['source']] = SESSIONS[0].run(step)
    reply = {'version': platform.python_version(), 'results': [DONE[key] for key in keys]}
    return json.dumps(reply, default=Coverage.summary)


def run_as_a_process() -> None:
    reply = os.fdopen(os.dup(1), 'w')
    os.dup2(2, 1)
    try:
        reply.write(run(sys.stdin.buffer.read().decode()))
        reply.flush()
    finally:
        DISK.clear(DISK.root, ignore_errors=True)
    os._exit(0)


DONE: dict[tuple[int, str], Data] = {}
COVERAGES: dict[str, Coverage] = {}
SESSIONS: list[Session] = []
DISK = Disk()
OWN_PATH = list(sys.path)
# The globals of this module must outlive its place in `sys.modules`, which each session takes.
DRIVER = sys.modules.get('__main__')
warnings.simplefilter('ignore')
vars(asyncio).update(run=run_to_end)
# Pyodide is a 32-bit build.
vars(sys).update(maxsize=2**63 - 1)
sys.dont_write_bytecode = True
start_covering()
