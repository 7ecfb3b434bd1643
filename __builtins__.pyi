# Names that our Python files use without defining them, for ty. Those in the engine run on Monty, which never
# evaluates an annotation.
from collections.abc import Callable

from ty_extensions import Unknown

# What the debugger's programs find of each other.
from electron.engine.inspect.closures import captured_by as captured_by
from electron.engine.inspect.closures import closures as closures
from electron.engine.inspect.hooks import module as module
from electron.engine.inspect.hooks import resume as resume
from electron.engine.inspect.hooks import steps as steps

# What our programs find in the globals that they share with describe.py.
from electron.engine.run.describe import SCALARS as SCALARS
from electron.engine.run.describe import field_names as field_names
from electron.engine.run.describe import kind_of as kind_of
from electron.engine.run.describe import parts_of as parts_of
from electron.engine.run.describe import show as show

# A value of the user's program. Nothing is known of its type until the code has looked at it.
type Dynamic = Unknown
type Namespace = dict[str, Dynamic]

# Functions that the engine answers.
__request__: Callable[[Dynamic], tuple[str, Dynamic, Dynamic, list[Dynamic], Namespace]]
__plan__: Callable[[str, tuple[Dynamic, ...], Namespace], list[tuple[str, str]]]
__fill__: Callable[[list[Dynamic]], tuple[list[tuple[Dynamic, Namespace]], Dynamic]]
__playground_attributes__: Callable[[Dynamic], list[str]]

# Each program that reads objects defines this for describe.py.
attribute_names: Callable[[Dynamic], list[str]]

# An id, a type's name, a repr, a shape, a size, and the parts with their labels or as one repr.
type Node = tuple[str, str, str, str, int | None, list[tuple[str, Node]] | str]

# The inputs of prelude.py.
MISSING_EXCEPTIONS: dict[str, str]
OWN_KIND_PARENTS: dict[str, str | None]

# The inputs of describe_plain.py.
value: Dynamic
limit: int

# The inputs of hooks.py. last_values.py has the first too.
MARK: str
SNIPPET: int
ATTRIBUTES: list[str]
FIRST_STEP: int
LAST_STEP: int
COUNT_EVERY: int

# The inputs of condition.py.
CONDITION: str
CONDITION_NAMES: list[str]

# The input of which_exist.py.
names: list[str]

# What an export writes into resources/host-template.py.
TEMPLATE_MODULES: dict[str, str]
TEMPLATE_EXPOSED: dict[str, list[str]]
TEMPLATE_DECLARATIONS: dict[str, str]
TEMPLATE_CLASSES: dict[str, dict[str, object]]
TEMPLATE_MOUNTS: dict[str, tuple[str, str | None]]
TEMPLATE_FILES: dict[str, bytes | None]
TEMPLATE_ENVIRONMENT: dict[str, str]
TEMPLATE_INPUTS: dict[str, str]
TEMPLATE_OPTIONS: dict[str, object]
TEMPLATE_CWD: str
TEMPLATE_NAMES: dict[str, object]
TEMPLATE_SESSIONS: list[tuple[str, list[tuple[str, dict[str, object]]]]]
