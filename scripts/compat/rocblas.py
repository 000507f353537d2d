"""rocBLAS and rocSOLVER, whose functions are ours under another name."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from routines import FUNCTIONS
from routines.model import Function, Rules

from .model import COPY_SIZES, File, bound, copy_parameters, header


def parameters_of(ours: Function) -> list[str]:
    parameters = ["shoal_handle handle", *map(ours.declare, ours.parameters)]
    return [parameter.replace("shoal_", "rocblas_") for parameter in parameters]


def blas_declarations() -> Iterator[str]:
    for ours in (each for each in FUNCTIONS if each.routine.rules is not Rules.LAPACK):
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


def solver_declarations() -> Iterator[str]:
    """No matrix is const in rocSOLVER, and C converts no T *const * to a const T *const *."""
    names = {"trtri_inplace": ["trtri"], "potrf": ["potrf", "potf2"], "getrf": ["getrf", "getf2"]}
    names["getrf_npvt"] = ["getrf_npvt", "getf2_npvt"]
    for ours in (each for each in FUNCTIONS if each.routine.rules is Rules.LAPACK):
        parameters = [p.removeprefix("const ") if "*const" in p else p for p in parameters_of(ours)]
        for name in names.get(ours.routine.name, [ours.routine.name]):
            theirs = f"rocsolver_{ours.name.replace(ours.routine.name, name)}"
            yield bound("rocblas_status", theirs, parameters, ours.name)


def headers() -> Iterator[File]:
    yield header("rocblas/rocblas/internal/rocblas-functions.h", ["rocblas-types.h"], blas_declarations())
    yield header("rocblas/rocsolver/rocsolver-functions.h", ["../rocblas/rocblas.h"], solver_declarations())
