# Records a run from inside Monty, in the same globals as describe.py. Each step prints one marked line with only what
# has changed, so its cost does not grow with the data. No method of the user's is ever called from here.
import json
from itertools import islice

# Of a long collection, the first and the last parts are recorded.
HEAD = 100
TAIL = 10
MAX_TEXT = 500
MAX_PARTS_PER_STEP = 4000
# An object is held so that its id is not reused. Once they have this many parts in all, they are let go.
MAX_HELD_PARTS = 2_000_000
# Of the defaultdicts and the closures, only the newest are looked at again and again.
MAX_POLLED = 50
VIEWS = ('dict_keys', 'dict_values', 'dict_items')
# Stands for no value, being no other object.
NO_VALUE: list[Dynamic] = []


class Frame:
    "Its places are offsets in the snippet: its function's, that of its caller's statement, and that of its own."

    def __init__(self, snippet: int, definition: int, name: str, caller: 'Frame | None', called_at: int) -> None:
        self.snippet = snippet
        self.definition = definition
        self.name = name
        self.caller = caller
        self.called_at = called_at
        self.at = -1
        self.variables: Namespace = {}
        # 0 until it has been reported.
        self.number = 0
        self.reported: Namespace = {}
        self.reported_ids: list[int] | None = None
        # What its statement may have changed, by id.
        self.touched: dict[int, Held] = {}
        # For condition.py: the values of which the condition last held.
        self.held_for: list[Dynamic] | None = None


class Held:
    def __init__(self, value: Dynamic, kind: str) -> None:
        self.value = value
        self.kind = kind
        self.number = next_number()
        self.size = -1
        self.labels: list[Dynamic] = []
        self.items: list[Dynamic] = []
        self.is_read = False


steps = 0
numbers = 0
held: dict[int, Held] = {}
held_parts = 0
unread: list[Held] = []
# Merely reading from one of these can change it.
defaultdicts: list[Held] = []
held_closures: list[Held] = []
has_rebound = False
reports: list[Dynamic] = []
is_reporting = False
module = frame = Frame(SNIPPET, -1, '<module>', None, -1)
running = module
last_reported = module
# By function, who made each coroutine that has not started. A task's caller is not whoever ran before it.
makers: dict[str, list[tuple[Frame, int]]] = {}


def next_number() -> int:
    global numbers
    numbers += 1
    return numbers


def enter(snippet: int, definition: int, name: str, coroutine: str = '') -> Frame:
    global running
    waiting = makers.get(coroutine)
    caller, at = waiting.pop(0) if waiting else (running, running.at)
    running = Frame(snippet, definition, name, caller, at)
    return running


def made(name: str, is_awaited: bool, coroutine: Dynamic) -> Dynamic:
    waiting = makers.setdefault(name, [])
    waiting.insert(0 if is_awaited else len(waiting), (running, running.at))
    return coroutine


def resume(frame: Frame, value: Dynamic = None) -> Dynamic:
    global running
    running = frame
    return value


def leave(frame: Frame) -> None:
    resume(frame.caller or module)


def touch(value: Dynamic, with_parts: bool = False) -> Dynamic:
    if id(value) in held:
        known = running.touched[id(value)] = held[id(value)]
        if with_parts:
            for part in known.items:
                if id(part) in held:
                    touch(part)
    return value


def rebound() -> None:
    "A variable that closures have captured has a new value."
    global has_rebound
    has_rebound = True


def see(frame: Frame, first: int, value: Dynamic, *more: Dynamic) -> Dynamic:
    "Reports values of the frame's statement, by their places in the list that watched.ts makes for it."
    if FIRST_STEP <= steps < LAST_STEP:
        if value is not NO_VALUE:
            reports.append(('seen', frame.number, first, refer_to(value)))
        for other in more:
            first += 1
            see(frame, first, other)
    return value


def item(owner: Dynamic, key: Dynamic) -> Dynamic:
    "`owner[key]`, unless that could run the user's code or add the key."
    if isinstance(owner, dict):
        return owner.get(key, NO_VALUE) if type(key) in (str, int, tuple) or kind_of(key) == 'leaf' else NO_VALUE
    is_there = type(owner) in (list, tuple) and type(key) is int and -len(owner) <= key < len(owner)
    return owner[key] if is_there else NO_VALUE


def attribute(owner: Dynamic, name: str) -> Dynamic:
    "Asking a host's object may call the host."
    return getattr(owner, name, NO_VALUE) if hasattr(type(owner), '__doc__') else NO_VALUE


def set_global(name: str, value: Dynamic) -> None:
    module.variables[name] = value
    module.reported_ids = None


def own_names(variables: Namespace) -> Namespace:
    return {name: value for name, value in variables.items() if not name.startswith('__playground_')}


def give_back(frame: Frame, value: Dynamic, variables: Namespace) -> Dynamic:
    variables['return'] = value
    step(frame, frame.at, variables, 'return')
    leave(frame)
    return value


def step(frame: Frame, at: int, variables: Namespace, kind: str = 'line') -> None:
    global steps, running, is_reporting
    # A condition may call the user's functions, whose steps are not the run's.
    if is_reporting:
        return
    running = frame
    frame.at = at
    frame.variables = variables
    steps += 1
    if FIRST_STEP <= steps <= LAST_STEP:
        is_reporting = True
        try:
            report_step(frame, kind)
        finally:
            is_reporting = False
    elif steps % COUNT_EVERY == 0:
        print(MARK + json.dumps([['count', steps]]))


def report_step(frame: Frame, kind: str) -> None:
    global last_reported, has_rebound
    if held_parts > MAX_HELD_PARTS:
        let_go(frame)
    if frame.number == 0:
        report_frames(frame)
    elif frame is not last_reported:
        unread.extend(last_reported.touched.values())
    if module.reported_ids is None:
        report_variables(module)
    report_variables(frame)
    if frame.touched:
        unread.extend(frame.touched.values())
        frame.touched = {}
    for known in defaultdicts:
        if len(known.value) != known.size:
            unread.append(known)
    if has_rebound:
        unread.extend(held_closures)
        has_rebound = False
    if unread:
        report_objects()
    reports.append((kind, frame.number, frame.at))
    print(MARK + json.dumps(reports))
    reports.clear()
    last_reported = frame


def let_go(frame: Frame | None) -> None:
    global held_parts
    held.clear()
    defaultdicts.clear()
    held_closures.clear()
    held_parts = 0
    while frame:
        frame.reported = dict.fromkeys(frame.reported, NO_VALUE)
        frame.reported_ids = None
        frame = frame.caller


def report_frames(innermost: Frame) -> None:
    "Its callers are new too if the recording starts in the middle of the run."
    frames = [innermost]
    while frames[-1].caller and frames[-1].caller.number == 0:
        frames.append(frames[-1].caller)
    for frame in reversed(frames):
        frame.number = next_number()
        caller = frame.caller.number if frame.caller else None
        reports.append(('frame', frame.number, caller, frame.called_at, frame.snippet, frame.definition, frame.name))
        report_variables(frame)
    unread.extend(last_reported.touched.values())


def report_variables(frame: Frame) -> None:
    now = frame.variables
    ids = list(map(id, now.values()))
    before = frame.reported
    if ids == frame.reported_ids and len(now) == len(before):
        return
    new_names = 0
    for name, value in now.items():
        old = before.get(name, NO_VALUE)
        if old is not value:
            new_names += 0 if name in before else 1
            if not name.startswith('__playground_'):
                reports.append(('variable', frame.number, name, refer_to(value)))
    if len(before) + new_names > len(now):
        reports.extend([('variable', frame.number, name, None) for name in before if name not in now])
    frame.reported = dict(now) if frame is module else now
    frame.reported_ids = ids


def refer_to(value: Dynamic) -> str | int:
    "An object's number or, for a value with no parts, its type and its text."
    cls = type(value)
    if (cls is int and -(10**18) < value < 10**18) or (cls is str and len(value) < MAX_TEXT) or cls in SCALARS:
        return f'{cls.__name__} {value!r}'
    known = held.get(id(value))
    if not known:
        kind = 'closure' if id(value) in closures else kind_of(value)
        if kind == 'leaf' or cls.__name__ in VIEWS:
            return f'{cls.__name__} {show(value, MAX_TEXT, False)[0]}'
        known = hold(value, kind)
    if not known.is_read:
        unread.append(known)
    return known.number


def hold(value: Dynamic, kind: str) -> Held:
    global held_parts
    cls = type(value)
    # Asking a host's object for an attribute may call the host.
    known = held[id(value)] = Held(value, 'opaque' if kind == 'object' and not hasattr(cls, '__doc__') else kind)
    held_parts += 10 + (min(len(value), MAX_HELD_PARTS // 20) if kind == 'sequence' or kind == 'mapping' else 0)
    argument = ''
    if cls.__name__ == 'defaultdict':
        argument = repr(value.default_factory) if isinstance(value.default_factory, type) else '…'
        poll(defaultdicts, known)
    if kind == 'closure':
        argument = repr(value)
        poll(held_closures, known)
    reports.append(('object', known.number, cls.__name__, 'object' if kind == 'closure' else known.kind, argument))
    return known


def poll(polled: list[Held], known: Held) -> None:
    polled.append(known)
    if len(polled) > MAX_POLLED:
        polled.pop(0)


def report_objects() -> None:
    "The nearest first, since reading one adds its new parts to the list."
    room = MAX_PARTS_PER_STEP
    at = 0
    while at < len(unread) and room > 0:
        known = unread[at]
        at += 1
        size, labels, items = ends_of(known.value, known.kind)
        new_labels = differences(known.labels, labels) if labels else []
        new_items = differences(known.items, items)
        if new_items or new_labels or size != known.size:
            reports.append(('parts', known.number, size, len(items), new_labels, new_items))
        known.size, known.labels, known.items, known.is_read = size, labels, items, True
        room -= len(new_items) + len(new_labels)
    unread.clear()


def attribute_names(value: Dynamic) -> list[str]:
    "An instance has no __dict__, so it is asked for each attribute that the session's code sets."
    return ATTRIBUTES


def ends_of(value: Dynamic, kind: str) -> tuple[int, list[Dynamic], list[Dynamic]]:
    "How many parts there are, and the labels and the values of those that are recorded."
    if kind == 'opaque':
        return 1, [], [repr(value)[:MAX_TEXT]]
    if kind == 'closure':
        captured = captured_by(value)
        return len(captured), list(captured), list(captured.values())
    size, labels, items = parts_of(value, kind, 0, HEAD + TAIL)
    if size <= HEAD + TAIL:
        return size, labels, items
    if kind == 'mapping':
        return size, labels[:HEAD] + last_of(value.keys()), items[:HEAD] + last_of(value.values())
    is_ordered = kind == 'sequence' and not isinstance(value, (set, frozenset))
    return size, labels[:HEAD], items[:HEAD] + (last_of(value) if is_ordered else [])


def last_of(parts: Dynamic) -> list[Dynamic]:
    return list(islice(reversed(parts), TAIL))[::-1]


def differences(old: list[Dynamic], new: list[Dynamic]) -> list[tuple[int, str | int]]:
    kept = len(old)
    # Ids are compared, because == could call the user's __eq__.
    start = kept if kept and list(map(id, old)) == list(map(id, new[:kept])) else 0
    return [(at, refer_to(new[at])) for at in range(start, len(new)) if at >= kept or old[at] is not new[at]]
