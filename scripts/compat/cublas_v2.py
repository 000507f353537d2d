"""cuBLAS's present API."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from routines.model import EXTENTS, OPTIONS, Function, Kind, Layout

from .handled import CLASSIC, EXTENSIONS, LAYOUTS, LEVEL_1_EX, Library, in_both_widths, width
from .model import File, Foreign, Parameter, extra, functions, header, inline, source

CUBLAS = Library(
    "cublas",
    "cuComplex",
    "cuDoubleComplex",
    "shoal_cublas_half",
    "long long",
    "cudaDataType",
    "cublasComputeType_t",
)


def classic() -> Iterator[Function]:
    """The routines whose full names have a _v2."""
    return (ours for ours in in_both_widths(CLASSIC, Layout.PLAIN) if exists(ours))


def exists(ours: Function) -> bool:
    is_sizeless = ours.routine.name in ("rotg", "rotmg")
    return not (is_sizeless and ours.is_64) and ours.name[:4] not in ("cspr", "zspr")


def for_groups(ours: Function, batched: list[Parameter]) -> list[Parameter]:
    """The record of a variable-size call has room for the groups' arrays."""
    integer = "int64_t" if ours.is_64 else "int"
    parameters: list[Parameter] = []
    for each in batched:
        kind = each.argument.kind if each.argument else None
        if kind is Kind.BATCH_COUNT:
            parameters += extra(f"{integer} group_count"), extra(f"const {integer} group_size[]")
        elif kind in OPTIONS:
            parameters.append(extra(f"const {each.declaration}[]"))
        elif kind in EXTENTS:
            parameters.append(
                Parameter(f"const {each.declaration}[]", each.argument, f"(const void *){each.name}")
            )
        else:
            parameters.append(each)
    return parameters


def grouped_gemm(ours: Function) -> Foreign:
    parameters = for_groups(ours, CUBLAS.parameters(replace(ours, layout=Layout.BATCHED)))
    name = f"cublas{ours.type.upper()}gemmGroupedBatched{width(ours)}"
    return CUBLAS.function(name, ours, parameters, "grouped_gemm")


def grouped_gemm_ex(ours: Function) -> Foreign:
    (*batched, _algo), datatypes = CUBLAS.ex_parameters(replace(ours, layout=Layout.BATCHED))
    name = f"cublasGemmGroupedBatchedEx{width(ours)}"
    return CUBLAS.function(name, ours, for_groups(ours, batched), "grouped_gemm_ex", datatypes)


def rank_k_ex(ours: Function, method: str) -> Foreign:
    """Each matrix is followed by its type."""
    parameters: list[Parameter] = []
    for each in CUBLAS.parameters(ours):
        if each.name in ("A", "C"):
            untyped = replace(each, declaration=each.declaration.replace(CUBLAS.float_complex, "void"))
            parameters += untyped, extra(f"{CUBLAS.data_type} {each.name}_type")
        else:
            parameters.append(each)
    return CUBLAS.function(f"{CUBLAS.name(ours)}{method}Ex{width(ours)}", ours, parameters, "run_complex")


def matinv(ours: Function) -> Foreign:
    """It has getri's arguments but the pivots."""
    parameters = [each for each in CUBLAS.parameters(ours) if "ipiv" not in each.name]
    return CUBLAS.function(f"cublas{ours.type.upper()}matinvBatched", ours, parameters, "invert")


def entry_points() -> Iterator[Foreign]:
    for ours in classic():
        yield CUBLAS.function(f"{CUBLAS.name(ours)}_v2{width(ours)}", ours, CUBLAS.parameters(ours))
    others = {Layout.PLAIN: EXTENSIONS, Layout.BATCHED: "gemv gemm trsm", Layout.STRIDED: "gemv gemm"}
    for layout, routines in others.items():
        for ours in in_both_widths(f"{routines} gemm:h", layout):
            yield CUBLAS.function(CUBLAS.name(ours) + width(ours), ours, CUBLAS.parameters(ours))
    for layout, routines in (
        (Layout.PLAIN, "gemm:cz"),
        (Layout.BATCHED, "gemm:c"),
        (Layout.STRIDED, "gemm:c"),
    ):
        for ours in in_both_widths(routines, layout):
            name = CUBLAS.name(ours).replace("gemm", "gemm3m") + width(ours)
            yield CUBLAS.function(name, ours, CUBLAS.parameters(ours))
    yield from map(grouped_gemm, in_both_widths("gemm:sd", Layout.VBATCHED))
    yield from map(grouped_gemm_ex, in_both_widths("gemm_ex:s", Layout.VBATCHED))
    yield from (
        rank_k_ex(ours, x) for x in ("", "3m") for ours in in_both_widths("syrk:c herk:c", Layout.PLAIN)
    )
    yield from map(CUBLAS.ex, in_both_widths(LEVEL_1_EX, Layout.PLAIN))
    yield from (CUBLAS.ex(ours) for layout in LAYOUTS for ours in in_both_widths("gemm_ex:s", layout))
    yield from map(CUBLAS.lu, functions("getrf getrs getri_outofplace", Layout.BATCHED))
    yield from map(matinv, functions("getri_outofplace", Layout.BATCHED))


def older_overloads() -> Iterator[str]:
    """Before cuBLAS 11 the compute type was a data type, and C++ programs may still pass one."""
    yield '#ifdef __cplusplus\nextern "C++" {\n'
    for function in (CUBLAS.ex(ours) for layout in LAYOUTS for ours in functions("gemm_ex:s", layout)):
        parameters = [each.replace(CUBLAS.compute_type, CUBLAS.data_type) for each in function.declarations]
        arguments = [each.name for each in function.parameters]
        arguments[-2] = f"{CUBLAS.compute_type}(int({arguments[-2]}))"
        yield inline(function.result, function.name, parameters, function.name, arguments)
    yield "}\n#endif\n"


def short_names() -> Iterator[str]:
    for ours in classic():
        yield f"#define {CUBLAS.name(ours)}{width(ours)} {CUBLAS.name(ours)}_v2{width(ours)}\n"


def headers() -> Iterator[File]:
    declarations = [*map(Foreign.bound, entry_points()), *older_overloads()]
    yield header("cublas/cublas_v2_routines.h", ["cublas_types.h"], declarations)
    yield header("cublas/cublas_v2_names.h", [], short_names())


def sources() -> Iterator[File]:
    yield source("cublas_v2_entries.c", "cublas_api.h", "cublas/v2_entries.h", entry_points())
