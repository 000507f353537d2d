"""MAGMA's routines."""

from __future__ import annotations

from collections.abc import Iterator

from generator import wrap_list
from routines.model import EXTENTS, OPTIONS, REAL_TYPES, Argument, Function, Kind, Layout, Rules

from .model import (
    REFERENCE_DENSE,
    REFERENCE_LEVEL_1,
    File,
    Foreign,
    Parameter,
    by_value,
    classic,
    described,
    element_of,
    extra,
    header,
    listed,
    result_of,
    source,
)

TYPES = {"i": "magma_int_t", "s": "float", "d": "double", "c": "magmaFloatComplex", "z": "magmaDoubleComplex"}
OPTION_TYPES = {Kind.SIDE: "side", Kind.FILL: "uplo", Kind.OPERATION: "trans", Kind.DIAGONAL: "diag"}
IN_ANY_BATCH = "gemv symv:sd hemv gemm trsm trmm symm:sd hemm syrk herk syr2k her2k"


def has_const_inputs(ours: Function) -> bool:
    """C converts no T ** to a const T *const *, so the arrays of pointers have exactly MAGMA's types."""
    if ours.routine.name == "gemv":
        return ours.layout is Layout.BATCHED
    return ours.routine.name in ("gemm", "syrk", "herk", "syr2k", "her2k", "trtri_diag")


def parameter(ours: Function, argument: Argument, checks_count: bool) -> Parameter:
    name, element = argument.name, element_of(ours, argument, TYPES)
    if argument.kind in OPTIONS:
        cast = f"(shoal_{argument.kind.name.lower()})"
        return Parameter(f"magma_{OPTION_TYPES[argument.kind]}_t {name}", argument, cast + name)
    if argument.kind is Kind.BATCH_COUNT and not checks_count:
        return Parameter(f"magma_int_t {name}", argument, f"{name} < 0 ? 0 : {name}")
    if argument.kind in EXTENTS and ours.layout is Layout.VBATCHED:
        return Parameter(f"magma_int_t *{name}", argument, name)
    if argument.kind is Kind.DATA and ours.layout in (Layout.BATCHED, Layout.VBATCHED) and name != "info":
        is_const = has_const_inputs(ours) and not ours.is_written(argument)
        pointers = f"const {element} *const *" if is_const else f"{element} **"
        return Parameter(pointers + name, argument, f"(void *){name}")
    return by_value(ours, argument, TYPES)


def parameters_of(ours: Function, checks_count: bool = False) -> list[Parameter]:
    """The pivots of a batch are an array of pointers, and so have no stride."""
    dropped = (Kind.BLOCK,) if ours.layout is Layout.STRIDED else (Kind.BLOCK, Kind.STRIDE)
    return [parameter(ours, each, checks_count) for each in listed(ours) if each.kind not in dropped]


def maxima(*sizes: str) -> list[Parameter]:
    return [extra(f"magma_int_t max_{size}", used=False) for size in sizes]


def function(
    name: str,
    ours: Function,
    parameters: list[Parameter],
    receiver: str = "magma_call",
    *settings: str,
    has_queue: bool = True,
) -> Foreign:
    """The receiver is in library/compat/magma/entries.h, and the settings are its struct's fields."""
    parameters, result = parameters + [extra("magma_queue_t queue")] * has_queue, result_of(ours, TYPES)
    fields = [f".{each.name} = {each.value}" for each in parameters if each.value and not each.argument]
    fields += [".function = __func__", *(f".{setting} = true" for setting in settings)]
    body = described(ours, parameters, result) + wrap_list(
        "    const struct magma_call magma = {", fields, "};"
    )
    if ours.routine.rules is Rules.LAPACK and ours.routine.name != "laswp":
        return Foreign("magma_int_t", name, parameters, f"{body}    return {receiver}(&call, &magma);\n")
    body += f"    {receiver}(&call, &magma);\n"
    return Foreign(result, name, parameters, body + ("" if result == "void" else "    return result;\n"))


def fixed_size() -> Iterator[Foreign]:
    for ours in classic(f"{REFERENCE_LEVEL_1} iamin rot:cz {REFERENCE_DENSE} symv:cz syr:cz syr2:cz"):
        yield function(f"magma_{ours.name}", ours, parameters_of(ours))
    for prefix, routines in (("magmablas", f"{IN_ANY_BATCH} trsv"), ("magma", "gemm syrk:sd herk")):
        for ours in classic(routines, Layout.BATCHED):
            checks_count = ours.routine.name not in ("gemv", "gemm")
            yield function(f"{prefix}_{ours.name}", ours, parameters_of(ours, checks_count))
    for ours in classic("gemv gemm", Layout.STRIDED):
        yield function(f"magmablas_{ours.type}{ours.routine.name}_batched_strided", ours, parameters_of(ours))


def variable_size(ours: Function, name: str, maxima_place: int | None) -> Iterator[Foreign]:
    """With no place, the maxima come last."""
    for suffix in ("", "_nocheck", "_max", "_max_nocheck"):
        parameters, settings = parameters_of(ours, checks_count=ours.routine.name != "gemm"), []
        if "_max" in suffix:
            place = len(parameters) if maxima_place is None else maxima_place
            parameters[place:place] = maxima(*(a.name for a in ours.arguments if a.kind is Kind.SIZE))
            settings.append("has_maxima")
        if "_nocheck" in suffix:
            settings.append("nocheck")
        yield function(name + suffix, ours, parameters, "magma_call", *settings)


def with_inverses() -> Iterator[Foreign]:
    resetozero = extra("magma_int_t resetozero")
    for ours in classic("trtri_diag", Layout.BATCHED):
        *leading, inverses, count = parameters_of(ours)
        parameters = [*leading, extra(inverses.declaration), resetozero, count]
        yield function(f"magmablas_{ours.name}", ours, parameters, "magma_invert_blocks")
    for form, settings in (("outofplace", []), ("work", ["copies_back"])):
        for ours in classic("trsm", Layout.BATCHED):
            pointers = f"{TYPES[ours.type]} **"
            *parameters, count = parameters_of(ours)
            parameters.insert(len(OPTIONS), extra("magma_int_t flag"))
            parameters += map(extra, (pointers + "X", "magma_int_t ldx", pointers + "invA"))
            parameters.append(extra("magma_int_t invA_length"))
            parameters += (extra(f"{pointers}{name}_displ", used=False) for name in ("A", "B", "X", "invA"))
            parameters += resetozero, count
            name = f"magmablas_{ours.type}trsm_inv_{form}_batched"
            yield function(name, ours, parameters, "magma_solve_with_blocks", *settings)

    # These show their inverses to nobody, so they need none.
    for ours in classic("trsm", Layout.BATCHED):
        yield function(f"magmablas_{ours.type}trsm_inv_batched", ours, parameters_of(ours))
    for ours in classic("trsm", Layout.VBATCHED):
        yield from variable_size(ours, f"magmablas_{ours.type}trsm_inv_vbatched", None)


def single_factorizations() -> Iterator[Foreign]:
    for ours in classic("getrf"):
        name = f"magma_{ours.name}_gpu"
        yield function(name, ours, parameters_of(ours), "magma_factor_one", has_queue=False)


def batched_factorizations() -> Iterator[Foreign]:
    for ours in classic("potrf potrs posv getrf getrf_npvt getrs gesv getri_outofplace", Layout.BATCHED):
        name, settings = ours.name.replace("npvt", "nopiv"), ["waits"] * ("getri" in ours.name)
        yield function(f"magma_{name}", ours, parameters_of(ours), "magma_lapack", *settings)
    for ours in classic("getrs gesv", Layout.BATCHED):
        parameters = [each for each in parameters_of(ours) if each.name != "ipiv"]
        if ours.routine.name == "getrs":
            parameters.insert(-1, extra("magma_int_t *info", used=False))
        name = f"magma_{ours.type}{ours.routine.name}_nopiv_batched"
        yield function(name, ours, parameters, "magma_solve_without_pivots")
    for ours in classic("laswp", Layout.BATCHED):
        parameters = [each for each in parameters_of(ours) if each.name != "incx"]
        yield function(f"magma_{ours.type}laswp_rowserial_batched", ours, parameters, "magma_swap_rows")


def variable_size_factorizations() -> Iterator[Foreign]:
    for ours in classic("potrf", Layout.VBATCHED):
        name, parameters = f"magma_{ours.name}", parameters_of(ours)
        yield function(name, ours, parameters, "magma_lapack", "waits")
        yield function(f"{name}_max_nocheck", ours, parameters + maxima("n"), "magma_lapack", "nocheck")
    checked = ("lacks_spare_entries", "waits")
    for ours in classic("getrf", Layout.VBATCHED):
        name, (m, n, *operands, count) = f"magma_{ours.name}", parameters_of(ours)
        yield function(name, ours, [m, n, *operands, count], "magma_lapack", *checked)
        workspace = extra("void *work", used=False), extra("magma_int_t *lwork")
        parameters = [m, n, *maxima("m", "n", "minmn", "mxn"), *operands, *workspace, count]
        yield function(f"{name}_max_nocheck_work", ours, parameters, "magma_factor_with_workspace", "nocheck")
    for ours in classic("getrf_npvt", Layout.VBATCHED):
        name, parameters = f"magma_{ours.type}getrf_nopiv", parameters_of(ours)
        yield function(f"{name}_vbatched", ours, parameters, "magma_lapack", *checked)
        real = TYPES[REAL_TYPES[ours.type]]
        parameters[-2:-2] = extra(f"{real} *tolerances"), extra(f"{real} tolerance")
        yield function(f"{name}_expert_vbatched", ours, parameters, "magma_factor_with_tolerance", *checked)
        blocks = (extra(f"magma_int_t {size}", used=False) for size in ("nb", "recnb"))
        hints = extra("magma_int_t *minmn", used=False), *maxima("m", "n", "minmn", "mxn"), *blocks
        parameters = [*parameters[:2], *hints, *parameters[2:]]
        name += "_vbatched_max_nocheck"
        yield function(name, ours, parameters, "magma_factor_with_tolerance", "nocheck")


def entry_points() -> Iterator[Foreign]:
    yield from fixed_size()
    maxima_places = {"trsm": len(OPTIONS), "trmm": len(OPTIONS)}
    for ours in classic(IN_ANY_BATCH, Layout.VBATCHED):
        yield from variable_size(ours, f"magmablas_{ours.name}", maxima_places.get(ours.routine.name))
    yield from with_inverses()
    yield from single_factorizations()
    yield from batched_factorizations()
    yield from variable_size_factorizations()


def headers() -> Iterator[File]:
    yield header("magma/magma_routines.h", ["magma_types.h"], map(Foreign.bound, entry_points()))
    for letter in "sdcz":
        yield header(f"magma/magma_{letter}vbatched.h", ["magma_v2.h"], [])


def sources() -> Iterator[File]:
    yield source("magma_entries.c", "magma_v2.h", "magma/entries.h", entry_points())
