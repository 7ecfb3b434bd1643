# What each closure has captured. A function on Monty has no `__closure__`, so beside each the snippet makes a lambda
# for every captured variable, which shares its cell. This runs in the same globals as hooks.py.

MAX_CLOSURES = 10_000

# By id: the function, which is kept so that its id is not reused, and those lambdas by name.
closures: dict[int, tuple[Dynamic, Namespace]] = {}


def adopt_closures(variables: Namespace) -> Dynamic:
    "Each snippet loads this program afresh, so the closures of the earlier ones are handed on in a variable."
    for known in variables.get('__playground_closures__', {}).values():
        closures[id(known[0])] = known
    return closures


def closure(readers: Namespace) -> Dynamic:
    def note(function: Dynamic) -> Dynamic:
        if len(closures) >= MAX_CLOSURES:
            for old in list(closures)[: MAX_CLOSURES // 2]:
                closures.pop(old)
        closures[id(function)] = (function, readers)
        return function

    return note


def captured_by(function: Dynamic) -> Namespace:
    values = {}
    for name, read in closures.get(id(function), (None, {}))[1].items():
        try:
            values[name] = read()
        except NameError:
            # It has no value yet.
            continue
    return values
