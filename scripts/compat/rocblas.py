"""rocBLAS, whose functions are ours under another name."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from routines import FUNCTIONS
from routines.model import Function

from .model import COPY_SIZES, File, bound, copy_parameters, header


def parameters_of(ours: Function) -> list[str]:
    parameters = ["shoal_handle handle", *map(ours.declare, ours.arguments)]
    return [parameter.replace("shoal_", "rocblas_") for parameter in parameters]


def declarations() -> Iterator[str]:
    for ours in FUNCTIONS:
        name = ours.name
        yield bound("rocblas_status", f"rocblas_{name}", parameters_of(ours), name)
        if ours.routine.name == "trmm":  # its name before ROCm 6
            yield f"#define rocblas_{name.replace('trmm', 'trmm_outofplace')} rocblas_{name}\n"
    for way, form, queued, wide in itertools.product(("set", "get"), COPY_SIZES, ("", "_async"), ("", "_64")):
        parameters = copy_parameters(form, "int64_t" if wide else "rocblas_int", "void")
        name = f"{way}_{form}{queued}{wide}"
        yield bound(
            "rocblas_status", f"rocblas_{name}", parameters + ["hipStream_t stream"] * bool(queued), name
        )


def headers() -> Iterator[File]:
    yield header("rocblas/rocblas/internal/rocblas-functions.h", ["rocblas-types.h"], declarations())
