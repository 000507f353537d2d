"""The one description of every routine, and of the operations and kernels that compute it.

The public header, the entry points, the tables behind the checks, logs and clients, the kernel registry and
the drop-in headers are all generated from it.
"""

from . import inverse, lapack, level1, level2, level3, utilities
from .model import functions_of
from .variants import twin_of

ROUTINES = (*level1.ROUTINES, *level2.ROUTINES, *level3.ROUTINES, *inverse.ROUTINES, *lapack.ROUTINES)
FUNCTIONS = tuple(function for routine in ROUTINES for function in functions_of(routine))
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
