# Notes how often each watched place is passed, and its last value. It runs on Monty, beside describe.py.
import json

MAX_CHARS = 100

# By label: the count, the value or its text, and whether it is the text.
noted: dict[int, tuple[int, Dynamic, bool]] = {}


def note(label: int, value: Dynamic) -> Dynamic:
    count = noted[label][0] + 1 if label in noted else 1
    cls = type(value)
    # What can change has to be written now.
    if cls is int or cls is str or cls in SCALARS:
        noted[label] = (count, value, False)
    else:
        noted[label] = (count, show(value, MAX_CHARS, False)[0], True)
    return value


def report() -> None:
    for label, (count, last, is_text) in noted.items():
        print(MARK + json.dumps([label, count, last if is_text else show(last, MAX_CHARS, False)[0]]))
