"""hipBLAS. Its two sets of types differ only in name, so one symbol serves a function and its _v2 form."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from routines.model import Layout

from .handled import CLASSIC, EXTENSIONS, LAYOUTS, LEVEL_1_EX, Library, in_both_widths, width
from .model import File, Foreign, bound, functions, header, source

CHOSEN = Library(
    "hipblas",
    "shoal_hipblas_complex",
    "shoal_hipblas_double_complex",
    "hipblasHalf",
    "hipblasStride",
    "hipblasDatatype_t",
    "shoal_hipblas_compute_type",
)
V2 = Library(
    "hipblas",
    "hipComplex",
    "hipDoubleComplex",
    "hipblasHalf",
    "hipblasStride",
    "hipDataType",
    "hipblasComputeType_t",
)


def with_writable_matrices(function: Foreign) -> Foreign:
    """As hipBLAS's LU has them. C converts no T *const * to a const T *const *."""
    parameters = [
        replace(each, declaration=each.declaration.removeprefix("const ")) if each.name == "A" else each
        for each in function.parameters
    ]
    return replace(function, parameters=parameters)


def entry_points(library: Library) -> Iterator[Foreign]:
    for layout in LAYOUTS:
        for ours in in_both_widths(f"{CLASSIC} {EXTENSIONS} trtri axpy:h dot:hb gemm:h", layout):
            yield library.function(library.name(ours) + width(ours), ours, library.parameters(ours))
        routines = "getrf getrs getri_outofplace" if layout is Layout.BATCHED else "getrf getrs"
        yield from (with_writable_matrices(library.lu(ours)) for ours in functions(routines, layout))
        yield from map(library.ex, in_both_widths(f"{LEVEL_1_EX} gemm_ex:s", layout))


def declarations() -> Iterator[str]:
    for chosen, v2 in zip(entry_points(CHOSEN), entry_points(V2)):
        yield chosen.bound()
        if v2.declarations != chosen.declarations:
            stem, underscore, wide = chosen.name.partition("_")
            yield bound(v2.result, f"{stem}_v2{underscore}{wide}", v2.declarations, chosen.name)


def headers() -> Iterator[File]:
    yield header("hipblas/hipblas/hipblas-functions.h", ["hipblas-types.h"], declarations())


def sources() -> Iterator[File]:
    yield source("hipblas_entries.c", "hipblas/hipblas.h", "hipblas/entries.h", entry_points(CHOSEN))
