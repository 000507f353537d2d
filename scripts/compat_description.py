"""The routines of legacy cuBLAS, the Fortran BLAS and MAGMA, as variations on ours."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from routines import ROUTINES
from routines.model import EXTENTS, OPTIONS, Argument, Function, Kind, Layout

ROUTINE = {routine.name: routine for routine in ROUTINES}
CLASSIC = ("gemv", "ger", "geru", "gerc", "gemm", "trsm", "trmm", "trsv", "trmv")
CUBLAS_TYPES = {"s": "float", "d": "double", "c": "cuComplex", "z": "cuDoubleComplex"}
MAGMA_TYPES = {"s": "float", "d": "double", "c": "magmaFloatComplex", "z": "magmaDoubleComplex"}
MAGMA_OPTIONS = {Kind.SIDE: "side", Kind.FILL: "uplo", Kind.OPERATION: "trans", Kind.DIAGONAL: "diag"}


@dataclass(frozen=True)
class Parameter:
    declaration: str
    argument: Argument | None = None  # of the call record
    value: str = ""  # for that argument, or else for a field of struct magma_call; with none it is unused

    @property
    def name(self) -> str:
        return self.declaration.replace("*", " ").split()[-1]


@dataclass(frozen=True)
class Foreign:
    """One of another library's functions."""

    name: str
    routine: str
    signature: Function  # whose arguments it has
    parameters: list[Parameter]
    receiver: str  # in library/compat/entries.h
    settings: list[str] = field(default_factory=list)  # the fields of struct magma_call that it sets


def signatures(routine: str, layout: Layout) -> Iterator[Function]:
    """These libraries' trmm overwrites B, so it has the arguments of trsm."""
    listed = ROUTINE["trsm" if routine == "trmm" else routine]
    return (Function(listed, letter, layout, is_64=False) for letter in listed.types)


def cublas_parameter(argument: Argument, ours: Function, element: str) -> Parameter:
    name = argument.name
    if argument.kind in OPTIONS:
        return Parameter(f"char {name}", argument, f"option_value(ARG_{argument.kind.name}, {name})")
    if argument.kind is Kind.SCALAR:
        return Parameter(f"{element} {name}", argument, f"&{name}")
    if argument.kind is Kind.DATA:
        const = "" if ours.is_written(argument) else "const "
        return Parameter(f"{const}{element} *{name}", argument, f"(void *){name}")
    return Parameter(f"int {name}", argument, name)


def cublas_functions() -> Iterator[Foreign]:
    for routine in CLASSIC:
        for ours in signatures(routine, Layout.PLAIN):
            parameters = [
                cublas_parameter(argument, ours, CUBLAS_TYPES[ours.type]) for argument in ours.arguments
            ]
            yield Foreign(f"cublas{ours.type.upper()}{routine}", routine, ours, parameters, "cublas_call")


def fortran_parameter(argument: Argument) -> Parameter:
    """The hidden lengths of the options follow the last parameter, and one letter needs none."""
    name = argument.name
    if argument.kind in OPTIONS:
        return Parameter(f"const char *{name}", argument, f"option_value(ARG_{argument.kind.name}, *{name})")
    if argument.kind in EXTENTS:
        return Parameter(f"const int *{name}", argument, f"*{name}")
    return Parameter(f"void *{name}", argument, name)


def fortran_functions() -> Iterator[Foreign]:
    for routine in CLASSIC:
        for ours in signatures(routine, Layout.PLAIN):
            parameters = list(map(fortran_parameter, ours.arguments))
            yield Foreign(f"{ours.type}{routine}_", routine, ours, parameters, "fortran_call")


def magma_parameter(argument: Argument, ours: Function, checks_count: bool) -> Parameter:
    name, element, variable = argument.name, MAGMA_TYPES[ours.type], ours.layout is Layout.VBATCHED
    if argument.kind in OPTIONS:
        cast = f"(shoal_{argument.kind.name.lower()})"
        return Parameter(f"magma_{MAGMA_OPTIONS[argument.kind]}_t {name}", argument, cast + name)
    if argument.kind is Kind.BATCH_COUNT:
        value = name if checks_count else f"{name} < 0 ? 0 : {name}"
        return Parameter(f"magma_int_t {name}", argument, value)
    if argument.kind in EXTENTS:
        return Parameter(f"magma_int_t {'*' if variable else ''}{name}", argument, name)
    if argument.kind is Kind.SCALAR or ours.layout is Layout.PLAIN:
        return cublas_parameter(argument, ours, element)
    is_const = not ours.is_written(argument) and ours.routine.name != "trsm"
    is_const = is_const and not (variable and ours.routine.name == "gemv")
    pointers = f"const {element} *const *" if is_const else f"{element} **"
    return Parameter(pointers + name, argument, f"(void *){name}")


def magma_parameters(ours: Function, checks_count: bool = False) -> list[Parameter]:
    kept = (argument for argument in ours.arguments if argument.kind is not Kind.BLOCK)
    return [magma_parameter(argument, ours, checks_count) for argument in kept]


def extra(declaration: str, used: bool = True) -> Parameter:
    """One that the call record has no place for."""
    return Parameter(declaration, None, Parameter(declaration).name if used else "")


def magma_function(
    name: str, routine: str, ours: Function, parameters: list[Parameter], receiver: str, *settings: str
) -> Foreign:
    return Foreign(name, routine, ours, [*parameters, extra("magma_queue_t queue")], receiver, list(settings))


def magma_fixed_size() -> Iterator[Foreign]:
    forms = [(f"magma_?{routine}", routine, Layout.PLAIN) for routine in CLASSIC]
    forms += [
        (f"magmablas_?{name}_batched", name, Layout.BATCHED) for name in ("gemv", "gemm", "trsm", "trmm")
    ]
    forms.append(("magma_?gemm_batched", "gemm", Layout.BATCHED))
    forms.append(("magmablas_?trsm_inv_batched", "trsm", Layout.BATCHED))  # it shows no inverses to anyone
    for name, routine, layout in forms:
        for ours in signatures(routine, layout):
            parameters = magma_parameters(ours, name.endswith(("trsm_batched", "trmm_batched")))
            yield magma_function(name.replace("?", ours.type), routine, ours, parameters, "magma_call")


def magma_variable_size(routine: str, suffix: str) -> Iterator[Foreign]:
    for ours in signatures(routine, Layout.VBATCHED):
        parameters, settings = magma_parameters(ours, checks_count=routine != "gemm"), []
        if "_max" in suffix:
            sizes = [argument.name for argument in ours.arguments if argument.kind is Kind.SIZE]
            place = len(OPTIONS) if ours.routine.name == "trsm" else len(parameters)
            parameters[place:place] = [extra(f"magma_int_t max_{size}", used=False) for size in sizes]
            settings.append("has_maxima")
        if "_nocheck" in suffix:
            settings.append("nocheck")
        name = f"magmablas_{ours.type}{routine}_vbatched{suffix}"
        yield magma_function(name, routine, ours, parameters, "magma_call", *settings)


def magma_with_inverses() -> Iterator[Foreign]:
    resetozero = extra("magma_int_t resetozero")
    for ours in signatures("trtri_diag", Layout.BATCHED):
        *leading, inverses, count = magma_parameters(ours)
        parameters = [*leading, extra(inverses.declaration), resetozero, count]
        name = f"magmablas_{ours.type}trtri_diag_batched"
        yield magma_function(name, "trtri_diag", ours, parameters, "magma_invert_blocks")
    for form, settings in (("outofplace", []), ("work", ["copies_back"])):
        for ours in signatures("trsm", Layout.BATCHED):
            pointers = f"{MAGMA_TYPES[ours.type]} **"
            *parameters, count = magma_parameters(ours)
            parameters.insert(len(OPTIONS), extra("magma_int_t flag"))
            parameters += map(extra, (pointers + "X", "magma_int_t ldx", pointers + "invA"))
            parameters.append(extra("magma_int_t invA_length"))
            parameters += (extra(f"{pointers}{name}_displ", used=False) for name in ("A", "B", "X", "invA"))
            parameters += resetozero, count
            name = f"magmablas_{ours.type}trsm_inv_{form}_batched"
            yield magma_function(name, "trsm", ours, parameters, "magma_solve_with_blocks", *settings)


def magma_functions() -> Iterator[Foreign]:
    yield from magma_fixed_size()
    for routine in ("gemv", "gemm", "trsm", "trmm"):
        for suffix in ("", "_nocheck", "_max", "_max_nocheck"):
            yield from magma_variable_size(routine, suffix)
    yield from magma_with_inverses()
