"""Vector operations."""

ROUTINES = OPERATIONS = KERNELS = ()
