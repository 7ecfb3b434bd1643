"""Prints what CPython's sys.settrace sees of each program, in the shape of `run --steps`."""

import ast
import contextlib
import io
import json
import sys


def trace(source):
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, (ast.stmt, ast.ExceptHandler))]
    # CPython goes back and forth between a definition and its decorator. Together they are one statement.
    decorators = {node.decorator_list[0].lineno for node in nodes if getattr(node, 'decorator_list', None)}
    statements = {node.lineno for node in nodes if not getattr(node, 'decorator_list', None)} | decorators
    steps = []

    def frames_of(frame):
        while frame:
            if frame.f_code.co_filename == '<program>' and not frame.f_code.co_name.startswith(
                ('<lambda', '<listc', '<genexpr')
            ):
                yield frame
            frame = frame.f_back

    def watch(frame, event, _):
        code = frame.f_code
        is_class_body = code.co_name != '<module>' and not code.co_flags & 1
        if next(frames_of(frame), None) is not frame or is_class_body:
            return None
        if event == 'line' and frame.f_lineno in statements:
            if frame.f_lineno in decorators:
                statements.remove(frame.f_lineno)
            shown = {name: repr(value) for name, value in frame.f_locals.items() if not name.startswith('__')}
            depth = len(list(frames_of(frame))) - 1
            steps.append({'line': frame.f_lineno, 'function': code.co_name, 'depth': depth, 'variables': shown})
        return watch

    program = compile(source, '<program>', 'exec')
    sys.settrace(watch)
    with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
        exec(program, {'__name__': '__main__'})
    sys.settrace(None)
    return steps


print(json.dumps(trace(sys.argv[1])))
