"""Records what CPython 3.14 does, for the reference and for the tests of rewrites.

PYTHONHASHSEED=0 python3.14 scripts/record-cpython.py
"""

import ast
import asyncio
import builtins
import contextlib
import importlib
import inspect
import io
import json
import platform
import re
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path, PurePath

Row = dict[str, object]

ROOT = Path(__file__).parent.parent

# Only what has no effect outside the process is called with made-up arguments.
CALLED_MODULES = """base64 binascii bisect cmath collections copy datetime decimal functools heapq itertools json math
    operator re statistics string textwrap unicodedata""".split()
NAMED_MODULES = 'asyncio contextlib csv dataclasses hashlib os os.path pathlib random sys time typing'.split()
UNCALLED = set(
    """breakpoint copyright credits exit help id input license open quit hash dir vars globals locals now
    today utcnow astimezone fromtimestamp timestamp setcontext getcontext localcontext purge main test""".split()
)
OF_THE_CLASS = ('min', 'max', 'resolution')
ONLY_MONTY_RUNS = ('top-level-return',)
# Importing one of these opens a browser or prints.
UNIMPORTED = ('antigravity', 'this', 'idlelib')
SAMPLES = {
    'str': "'Monty Python'",
    'bytes': "b'Monty Python'",
    'int': '42',
    'float': '2.5',
    'list': '[3, 1, 2]',
    'tuple': '(3, 1, 2)',
    'dict': "{'o': 1, 'n': 2}",
    'set': '{1}',
    'frozenset': 'frozenset({1})',
    'range': 'range(5)',
    'collections.Counter': "collections.Counter('monty mon')",
    'collections.deque': 'collections.deque([3, 1, 2])',
    'datetime.date': 'datetime.date(2024, 3, 5)',
    'datetime.datetime': 'datetime.datetime(2024, 3, 5, 9, 30, tzinfo=datetime.timezone.utc)',
    'datetime.timedelta': 'datetime.timedelta(days=2, seconds=5)',
    'decimal.Decimal': "decimal.Decimal('2.50')",
    'pathlib.Path': "pathlib.Path('/no/such/report.tar.gz')",
    're.Pattern': "re.compile('o')",
    're.Match': "list(re.finditer('(o)', 'Monty'))[0]",
}
ARGUMENTS = [
    *['[3, 1, 2]', '2', '0.5', "'o'", "b'o'", "b'TW9udHk='", "'[1]'", '[1]', '1', "{'k': 3}", ''],
    *['6, 4', '[1, 2, 3], 2', '1, 9', "'o', '0'", "b'o', b'0'", "'o', 'Monty'", "'o', '0', 'Monty'", '2024, 3, 5'],
    *['[1, 2], [3, 5]', 'lambda n: n > 1, [3, 1, 2]', 'lambda a, b: a + b, [3, 1, 2]', '1, int', "'o', 'upper'"],
]
# Where the first arguments that work would teach nothing, or are ones that a checker rightly refuses.
CHOSEN_ARGUMENTS = {
    'list.append list.count list.index list.remove tuple.count tuple.index range.count range.index set.add set.discard '
    'set.remove collections.deque.append collections.deque.appendleft collections.deque.count collections.deque.index '
    'collections.deque.remove': '1',
    'dict.get dict.pop collections.Counter.get collections.Counter.pop collections.Counter.update '
    'collections.Counter.subtract re.escape': "'o'",
    'dict.setdefault collections.Counter.setdefault': "'k', 3",
    'str.split str.rsplit bytes.split bytes.rsplit str.splitlines bytes.splitlines list.pop': '',
    'str.join': "['a', 'b']",
    'bytes.join': "[b'a', b'b']",
    'str.translate': "{111: '0'}",
    'str.format_map dict.update dict collections.OrderedDict': "{'k': 3}",
    'bytes.count bytes.find bytes.index bytes.rfind bytes.rindex': "b'o'",
    'min max sum sorted': '[3, 1, 2]',
    'zip math.dist math.sumprod': '[1, 2], [3, 5]',
    'math.gcd math.lcm math.hypot': '6, 4',
    'map filter itertools.takewhile itertools.dropwhile itertools.filterfalse': 'lambda n: n > 1, [3, 1, 2]',
    'next': 'iter([3])',
    'issubclass': 'bool, int',
    'datetime.date.strftime datetime.datetime.strftime': "'%d %b %Y'",
}
CHOSEN = {name: arguments for names, arguments in CHOSEN_ARGUMENTS.items() for name in names.split()}


def result_of(code: str, stubs: str = '') -> str:
    """The repr of the last expression, or the name of the exception after a `!`."""
    namespace: dict[str, object] = {'__name__': '__main__'}

    async def run(tree: ast.Module | ast.Expression, mode: str) -> object:
        compiled = compile(tree, '<example>', mode, flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        value = eval(compiled, namespace)
        return await value if compiled.co_flags & inspect.CO_COROUTINE else value

    def finish(tree: ast.Module | ast.Expression, mode: str) -> object:
        # Without top-level await no loop may be running, or `asyncio.run` in an example would fail.
        try:
            return eval(compile(tree, '<example>', mode), namespace)
        except SyntaxError:
            return asyncio.run(run(tree, mode))

    try:
        with (
            tempfile.TemporaryDirectory() as folder,
            contextlib.chdir(folder),
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.redirect_stderr(io.StringIO()),
        ):
            exec(stubs, namespace)
            tree = ast.parse(code)
            last: ast.expr = ast.Constant(None)
            if isinstance(statement := tree.body[-1], ast.Expr):
                last = statement.value
                tree.body.pop()
            finish(tree, 'exec')
            return repr(finish(ast.fix_missing_locations(ast.Expression(last)), 'eval'))
    except Exception as error:
        return f'!{type(error).__name__}'


def row(id: str, section: str, group: str | None, example: str, is_used: bool = True, **more: object) -> Row:
    """An example that only names the thing has no result to compare."""
    result = result_of(example)
    if result.startswith('!') and id not in ONLY_MONTY_RUNS:
        sys.exit(f'The example for {id} raises {result[1:]} in CPython:\n{example}')
    own = {'id': id, 'title': id, 'section': section, 'topic': group or id, 'group': group, 'example': example}
    return own | {'cpython': result if is_used else None} | more


def written_members() -> dict[tuple[str, str], str]:
    examples = {}
    for line in (ROOT / 'scripts/reference-members.txt').read_text().splitlines():
        if found := re.fullmatch(r'([\w.]+): (.*?) \| (.*)', line):
            owner, names, code = found.groups()
            for name in names.split():
                full = name if owner == 'builtins' else f'{owner}.{name}'
                examples[owner, name] = code.replace(' // ', '\n').replace('NAME', full).replace('WORD', name)
    return examples


WRITTEN = written_members()


def steady_call(id: str, setup: str, callee: str, suffix: str = '') -> str | None:
    """An example that calls `callee` and has a result which can be compared, if one can be found."""
    for arguments in [CHOSEN[id]] if id in CHOSEN else ARGUMENTS:
        call = f'{callee}({arguments})'
        kind = result_of(
            f'{setup}result = {call}\nhasattr(result, "__next__"), result is None, result is NotImplemented'
        )
        if kind.startswith('!') or kind.endswith('True)'):
            continue
        shown = f'[item for _, item in zip(range(5), {call})]' if kind.startswith('(True') else call
        example = setup + shown + (suffix if kind.startswith('(False, True') else '')
        result = result_of(example)
        if not result.startswith('!') and ' at 0x' not in result and len(result) < 200:
            return example
    return None


def member_row(
    id: str, section: str, group: str, setup: str, access: str, member: object, may_call: bool, suffix: str = ''
) -> Row:
    name = id.rsplit('.', 1)[-1]
    if written := WRITTEN.get((group, name)):
        # A method's sample is left out if the example has no use for it.
        needed = setup if re.search(r'\bvalue\b', written) else re.sub(r'value = .*\n', '', setup)
        return row(id, section, group, needed + written)
    is_exception = isinstance(member, type) and issubclass(member, BaseException)
    if callable(member) and may_call and name not in UNCALLED and not is_exception:
        if example := steady_call(id, setup, access, suffix):
            return row(id, section, group, example)
    is_data = may_call and not callable(member) and ' at 0x' not in repr(member)
    # Monty's methods can be called but are not values, so it takes a call to tell whether one is there.
    more = {'isMethod': True} if section == 'methods' and callable(member) else {}
    return row(id, section, group, setup + access, is_data, **more)


def public(holder: object) -> list[tuple[str, object]]:
    names = getattr(holder, '__all__', None) or dir(holder)
    members = [(name, getattr(holder, name, None)) for name in sorted(set(names)) if not name.startswith('_')]
    return [(name, member) for name, member in members if not inspect.ismodule(member)]


def is_importable(module: str) -> bool:
    return module not in UNIMPORTED and not result_of(f'import {module}').startswith('!')


def reference_rows() -> Iterator[Row]:
    parts = re.split(r'^# %% (.+)\n', (ROOT / 'scripts/reference-examples.txt').read_text(), flags=re.M)
    written = [(marker.split(' | '), code.strip()) for marker, code in zip(parts[1::2], parts[2::2], strict=True)]
    for (id, *about), code in written:
        if about:
            words = about[2].split('; ') if about[2:] else []
            yield row(id, 'language', None, code, title=about[0], topic=about[1], words=words)
    for name, member in public(builtins):
        if name not in ('True', 'False', 'None'):
            yield member_row(name, 'builtins', 'builtins', '', name, member, True)
    for owner, sample in SAMPLES.items():
        setup = (f'import {owner.split(".")[0]}\n' if '.' in owner else '') + f'value = {sample}\n'
        namespace: dict[str, object] = {}
        exec(setup, namespace)
        for name, member in public(namespace['value']):
            may_call = owner != 'pathlib.Path' or hasattr(PurePath, name)
            is_of_the_class = getattr(member, '__self__', None) is type(namespace['value']) or name in OF_THE_CLASS
            own = (re.sub(r'value = .*\n', '', setup), owner) if is_of_the_class else (setup, 'value')
            if (owner, name) != ('collections.Counter', 'fromkeys'):
                opening = setup if (owner, name) in WRITTEN else own[0]
                yield member_row(
                    f'{owner}.{name}', 'methods', owner, opening, f'{own[1]}.{name}', member, may_call, ', value'
                )
    examples = {id: code for (id, *about), code in written if not about}
    for module in sorted(name for name in sys.stdlib_module_names if not name.startswith('_') and is_importable(name)):
        example = examples.get(module) or WRITTEN.get(('modules', module))
        yield row(
            module,
            'modules',
            None if example else 'modules',
            example or f'import {module}',
            bool(example),
            topic='modules',
        )
    for module in sorted(CALLED_MODULES + NAMED_MODULES):
        for name, member in public(importlib.import_module(module)):
            id = f'{module}.{name}'
            if not (module == 'os' and name.isupper()):
                yield member_row(id, 'members', module, f'import {module}\n', id, member, module in CALLED_MODULES)


def record_reference(path: Path) -> None:
    rows = ',\n'.join(json.dumps(each, ensure_ascii=False) for each in reference_rows())
    path.write_text(f'{{"version": "{platform.python_version()}", "rows": [\n{rows}\n]}}\n')


def record_cases(path: Path) -> None:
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
    record_reference(ROOT / 'resources/reference/cpython.json')
