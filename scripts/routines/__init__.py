"""The one description of every routine, and of the operations and kernels that compute it.

The public header, the entry points, the tables behind the checks, logs and clients, the kernel registry and
the drop-in headers are all generated from it.
"""

from collections.abc import Iterator

from . import inverse, lapack, level1, level2, level3, mixed, utilities
from .model import REAL_TYPES, Element, Function, Layout, Routine, functions_of
from .variants import twin_of

ROUTINES = (
    *level1.ROUTINES,
    *level2.ROUTINES,
    *level3.ROUTINES,
    *inverse.ROUTINES,
    *lapack.ROUTINES,
    *mixed.ROUTINES,
)
# An _ex function is named by several forms, and the first stands for them all.
FORMS_BY_NAME: dict[str, list[Function]] = {}
for form in (function for routine in ROUTINES for function in functions_of(routine)):
    FORMS_BY_NAME.setdefault(form.name, []).append(form)
FUNCTIONS = tuple(forms[0] for forms in FORMS_BY_NAME.values())
OPERATIONS = (
    *level3.OPERATIONS,
    *level2.OPERATIONS,
    *inverse.OPERATIONS,
    *level1.OPERATIONS,
    *lapack.OPERATIONS,
)
REGISTRY = (
    *level3.KERNELS,
    *inverse.KERNELS,
    *level2.KERNELS,
    *level1.KERNELS,
    *lapack.KERNELS,
    *utilities.KERNELS,
)
KERNELS = (*REGISTRY, *(twin_of(kernel) for kernel in REGISTRY if kernel.parameters["has_twin"]))


def combinations_of(routine: Routine) -> Iterator[str]:
    """Those that an _ex function takes, as a letter for each datatype. I is int32."""
    letters = {Element.REAL_TYPE: REAL_TYPES, Element.WIDE_TYPE: {"h": "s", "b": "s", "i": "I", "s": "d"}}
    for each in FORMS_BY_NAME[routine.untyped_name(Layout.PLAIN)]:
        elements = each.routine.type_flags.values()
        yield "".join(
            letters[element][each.type] if element in letters else each.type for element in elements
        )
