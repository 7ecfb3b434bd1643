# Tries a condition at each step. It is loaded after hooks.py, and takes the place of its reporting.
import json


def peek(owner: Dynamic, key: Dynamic) -> Dynamic:
    "Reading a missing key of a defaultdict would add it."
    make = owner.default_factory if type(owner).__name__ == 'defaultdict' and key not in owner else None
    return make() if make else owner[key]


holds = eval(CONDITION, {'__playground_peek__': peek})
# Of the statements that the run has gone through, to show that it is the run which was recorded.
course = 0
has_answered = False
first_error = None


def see(frame: Dynamic, first: int, value: Dynamic, *more: Dynamic) -> Dynamic:
    return value


def report_step(frame: Dynamic, kind: str) -> None:
    global course
    course = (course * 31 + frame.at + 1) % 1_000_000_007
    owner, values = module, []
    for name in CONDITION_NAMES:
        if name in frame.variables:
            owner = frame
            values.append(frame.variables[name])
        elif name in module.variables:
            values.append(module.variables[name])
    if len(values) == len(CONDITION_NAMES):
        try_condition(owner, values)
        resume(frame)
    if steps == LAST_STEP:
        print(MARK + json.dumps([['done', course, None if has_answered else first_error or '']]))


def try_condition(owner: Dynamic, values: list[Dynamic]) -> None:
    "A step counts if the condition has just come to hold in its frame, or holds of other values than it did."
    global has_answered, first_error
    try:
        is_true = bool(holds(*values))
        has_answered = True
    except Exception as error:
        is_true = False
        first_error = first_error or f'{type(error).__name__}: {error}'
    before = owner.held_for
    if is_true and (before is None or list(map(id, before)) != list(map(id, values))):
        print(MARK + json.dumps([['holds', steps]]))
    owner.held_for = values if is_true else None
