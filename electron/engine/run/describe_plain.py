# Describes `value` if it is small and its repr runs none of the user's code. This runs in the live session, which keeps
# every source that it is given, so it is short and defines nothing.
LEAVES = 'NoneType bool float complex Decimal date datetime time timedelta PosixPath range function type'.split()
pending, room = [value], limit
while pending and room >= 0:
    part = pending.pop()
    kind = type(part)
    if kind is str or kind is bytes:
        room -= len(part) + 2
    elif kind is int:
        room -= 3 if abs(part) < 10**20 else limit + 1
    elif isinstance(part, (dict, list, tuple, set, frozenset)) and len(part) < room:
        room -= 14
        pending += [*part, *part.values()] if isinstance(part, dict) else list(part)
    elif hasattr(kind, '__dataclass_fields__') and type(getattr(kind, '__repr__', None)).__name__ != 'function':
        room -= 14
        pending += [getattr(part, name, None) for name in kind.__dataclass_fields__]
    else:
        room -= 3 if kind.__name__ in LEAVES and not hasattr(kind, '__doc__') else limit + 1
opens = hasattr(value, '__dataclass_fields__') and not isinstance(value, type(int))
if isinstance(value, (dict, list, tuple, set, frozenset)):
    opens = len(value) > 0
described = (repr(value), False, opens) if room >= 0 else None
