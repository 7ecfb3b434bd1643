# /// monty-playground
# format = 1
# type-check = "off"
# seed = 415681523
# ///

# %% [stubs]
RATE: int = 3

def double(n: int) -> int:
    return n * 2

# %% [markdown]
# # eval, exec and locals
#
# Running text as code: which names it sees, and where it parts from CPython.
#
# The type check is off in this lesson. The text is compiled at the call. At the top level it uses the globals;
# in a function it also gets a copy of the locals, so what it assigns there is lost.

# %%
exec('made = 1')

def attempt():
    local = 1
    exec('local = 2')
    return local, eval('local + made')

attempt()
#=> (1, 2)

# %% [markdown]
# Given a dict, the code lives in it, and its functions look their globals up there at every call. Given a
# second dict, assignments go to that one. Monty adds no `__builtins__` entry, as CPython would.

# %%
space = {'rate': 1}
exec('def current(): return rate', space)
space['rate'] = 5
own = {}
exec('twice = rate * 2', space, own)
space['current'](), sorted(space), own
#=> (5, ['current', 'rate'], {'twice': 10})

# %% [markdown]
# ## Arguments
#
# The source is a `str` or UTF-8 `bytes`: there is no `compile`, and so no code object. Both namespaces must be
# real dicts, where CPython takes any mapping for the locals. `closure` can only be `None`.

# %%
def outcome(action):
    try:
        return action()
    except Exception as error:
        return f'{type(error).__name__}: {error}'

print(outcome(lambda: eval(b'6 * 7')))
print(outcome(lambda: compile('1', '', 'eval')))
print(outcome(lambda: eval('1', [])))
print(outcome(lambda: eval('1', {}, [])))
print(outcome(lambda: exec('1', closure=())))
#> 42
#> NameError: name 'compile' is not defined
#> TypeError: globals must be a real dict; try eval(expr, {}, mapping)
#> TypeError: locals must be a mapping
#> TypeError: closure can only be used when source is a code object

# %% [markdown]
# The text is parsed like any snippet, so `del` is refused. Top-level `await` is refused too, even inside a
# class body.

# %%
print(outcome(lambda: exec('x = 1\ndel x')))
print(outcome(lambda: exec('await x')))
print(outcome(lambda: exec('class C:\n    await x')))
#> NotImplementedError: The monty syntax parser does not yet support the 'del' statement
#> SyntaxError: 'await' outside function (<string>, line 1)
#> NotImplementedError: The monty syntax parser does not yet support class bodies containing anything other than methods and simple class variables

# %% [markdown]
# ## Names like `__name__`
#
# Under a dict of your own they do not exist unless you put them there; CPython would find `'builtins'`. Without
# one they are the module's, and read-only: an assignment, even through `global`, is refused before the first
# line runs.

# %%
print(outcome(lambda: eval('__name__', {})))
print(outcome(lambda: eval('__builtins__', {})))
mine = {}
exec('__name__ = "mine"', mine)
print(mine, eval('__name__'))
exec('print("never printed")\n__name__ = "other"')
#> NameError: name '__name__' is not defined
#> NameError: name '__builtins__' is not defined
#> {'__name__': 'mine'} __main__
#!> NotImplementedError: cannot reassign read-only module attribute '__name__'

# %% [markdown]
# ## The host
#
# Evaluated code can call the host, and a host's name that it reads becomes a global, as it would anywhere.
# Under a dict of your own the host is never asked.

# %%
print(eval('double(RATE)'), 'RATE' in locals())
outcome(lambda: eval('double(1)', {}))
#> 6 True
#=> "NameError: name 'double' is not defined"

# %% [markdown]
# The checker never reads the text, so only the host can catch a wrong argument. Run `eval('double("ab")')` at
# the prompt: it gives `'abab'`, and the stub's contract objects.

# %% [markdown]
# ## Errors
#
# An exception reaches the caller, through a frame named `<string>` that shows no source line. A `SyntaxError`
# ends as CPython's does, but is in the parser's own words and has no such frame.

# %%
exec('a = 1\nb = a / 0')
#!> ZeroDivisionError: division by zero

# %%
exec('a = 1\nb = = 2')
#!> SyntaxError: Expected an expression (<string>, line 2)

# %% [markdown]
# ## locals()
#
# At the top level it is a new dict each time, without the double-underscore names, and writing to it changes
# nothing.

# %%
locals()['made'] = 99
made, locals() is locals(), '__name__' in locals()
#=> (1, False, False)

# %% [markdown]
# In a function it is a copy, with captured variables included. `*rest` comes before keyword-only parameters,
# and CPython has them the other way round. In evaluated code it is that code's own locals dict, or its globals
# if they are one.

# %%
def outer():
    captured = 1
    def inner(first, *rest, flag=False):
        captured
        return list(locals())
    return inner(0)

outer(), eval('locals()', {}, own) is own, eval('locals()', space) is space
#=> (['first', 'rest', 'flag', 'captured'], True, True)

# %% [markdown]
# ## Cost
#
# Compiling counts against the time limits. Once text has started to run, its source and bytecode count against
# `max_memory` for the rest of the session, even if it raises. Text that is refused first, for its syntax or by
# the recursion limit, leaves nothing behind. So do not `eval` in a long loop.

# %% [markdown] Exercise: give the text its names
# Make `work_out` evaluate the formula with the names in `values`, and no others.
#
# Hint: The second argument of `eval` holds its names.
#
# Check:
#     assert work_out('price * count', {'price': 4, 'count': 3}) == 12
#     assert work_out('a + 1', {'a': 1}) == 2
#
# Solution:
#     def work_out(formula: str, values: dict[str, int]) -> int:
#         return eval(formula, values)

# %% Exercise: give the text its names
def work_out(formula: str, values: dict[str, int]) -> int:
    return eval(formula, {})

work_out('price * count', {'price': 4, 'count': 3})
#!> NameError: name 'price' is not defined

# %% [markdown] Exercise: get the results out
# Make `settings` give the names that a script assigns, with their values. The script may read `defaults`, which must
# not change.
#
# Hint: With two dicts, `exec` reads from the first and assigns to the second.
#
# Check:
#     defaults = {'base': 10}
#     assert settings('low = base - 1\nhigh = low * 2', defaults) == {'low': 9, 'high': 18}
#     assert defaults == {'base': 10}
#     assert settings('step = base // 5', defaults) == {'step': 2}
#
# Solution:
#     def settings(script: str, defaults: dict[str, int]) -> dict[str, int]:
#         assigned = {}
#         exec(script, dict(defaults), assigned)
#         return assigned

# %% Exercise: get the results out
def settings(script: str, defaults: dict[str, int]) -> dict[str, int]:
    exec(script)
    return locals()
