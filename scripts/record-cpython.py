"""Records what CPython 3.14 does, for the reference and for the tests of rewrites.

    python3.14 scripts/record-cpython.py
"""

import ast
import asyncio
import contextlib
import inspect
import io
import json
import sys
import warnings
from pathlib import Path

ROOT = Path(__file__).parent.parent


def result_of(code, stubs=''):
    """The repr of the last expression, or the name of the exception after a `!`."""
    namespace = {'__name__': '__main__'}

    async def run(tree, mode):
        compiled = compile(tree, '<example>', mode, flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        value = eval(compiled, namespace)
        return await value if compiled.co_flags & inspect.CO_COROUTINE else value

    def finish(tree, mode):
        # Without top-level await no loop may be running, or `asyncio.run` in an example would fail.
        try:
            return eval(compile(tree, '<example>', mode), namespace)
        except SyntaxError:
            return asyncio.run(run(tree, mode))

    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            exec(stubs, namespace)
            tree = ast.parse(code)
            last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else ast.Constant(None)
            finish(tree, 'exec')
            return repr(finish(ast.fix_missing_locations(ast.Expression(last)), 'eval'))
    except Exception as error:
        return f'!{type(error).__name__}'


def record_cases(path):
    cases = json.loads(path.read_text())
    for case in cases:
        # `meant` stands in for code that is a mistake in CPython too.
        case['cpython'] = result_of(case.get('meant', case['code']), case.get('stubs', ''))
    path.write_text(json.dumps(cases, indent=1, ensure_ascii=False) + '\n')


if __name__ == '__main__':
    if sys.version_info[:2] != (3, 14):
        sys.exit('Run this with CPython 3.14, the version that Monty follows.')
    warnings.simplefilter('ignore')
    record_cases(ROOT / 'electron/engine/testing/cases/rewrites.json')
