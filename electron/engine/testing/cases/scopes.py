# The corners of Python's scoping rules. These programs are only analysed, never run.

# %% classes
x = 1
def f(x, y):
    class C[T](Base[T], key=x):
        x = x
        z = [x + y + w for w in z]
        def m[U: T](self, a: U = z, *b, __c, **d) -> T:
            return x, __c, __hidden, self.__kept, z
        __private = lambda self, e=z: (e, z)
    return C

# %% declarations
def outer():
    a = b = 0
    def middle():
        global a
        nonlocal b
        def inner():
            return a, b, c
        b += 1
        import os.path as a, json.decoder
    del c

# %% comprehensions
def f(rows):
    [last := cell for row in rows for cell in row if (seen := cell)]
    {key: [lambda: key + n for n in key] for key in key}
    return last
[top := n for n in range(3)]
print(y := 1 if a else 2, f'{z!r:>{width}} {(w := 3)}')

# %% targets
def f():
    (a), [b, *c], d.e, g[h] = i = j
    k: int
    with l as (m, [n, *o]), p as q.r, s as (t):
        for u, (v, w) in x: pass
    try: pass
    except (E, F) as error: pass
    type(self).count = 1
    del (y), [z]

# %% patterns
def f(value):
    match value:
        case Point(a, y=b) | [a, *b]: pass
        case {'k': c, Keys.ONE: 1, **rest} if guard: pass
        case (d as e) | Colour.RED | mod.Class(): pass
        case _: pass

# %% type statements
type Pair[T: Bound, *Ts, **P] = tuple[T, Other]
def f():
    type Local = int
    @decorator(Local)
    async def g(): await h
