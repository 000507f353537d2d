"""The reference BLAS and a part of LAPACK, as gfortran calls it."""

from __future__ import annotations

from collections.abc import Iterator

from generator import wrap_list
from routines.model import EXTENTS, OPTIONS, Argument, Function, Rules

from .model import (
    REFERENCE_BLAS,
    File,
    Foreign,
    Parameter,
    classic,
    described,
    extra,
    listed,
    result_of,
    source,
)

TYPES = {"s": "float", "d": "double", "c": "float _Complex", "z": "double _Complex", "i": "int"}


def parameter(argument: Argument) -> Parameter:
    name = argument.name
    if argument.kind in OPTIONS:
        return Parameter(f"const char *{name}", argument, f"option_value(ARG_{argument.kind.name}, *{name})")
    if argument.kind in EXTENTS:
        return Parameter(f"const int *{name}", argument, f"*{name}")
    return Parameter(f"void *{name}", argument, name)


def lapack_parameters(ours: Function) -> list[Parameter]:
    """Each routine ends with an info, which also reports a bad argument."""
    parameters = list(map(parameter, ours.arguments))
    info = parameters.pop() if parameters[-1].name == "info" else extra("void *info")
    workspace = [extra("void *work"), extra("const int *lwork")] if ours.routine.name == "getri" else []
    return [*parameters, *workspace, info]


def entry_point(ours: Function) -> Foreign:
    """The options' hidden lengths follow the last parameter. C callers omit them, and one letter needs none,
    but the next BLAS may want them."""
    parameters, result = list(map(parameter, listed(ours))), result_of(ours, TYPES)
    receiver = "fortran_call(&call, &symbol)"
    if ours.routine.rules is Rules.LAPACK:
        parameters = lapack_parameters(ours)
        workspace = "work, lwork" if ours.routine.name == "getri" else "NULL, NULL"
        receiver = f"lapack_call(&call, &symbol, {workspace}, info)"
    lengths = sum(argument.kind in OPTIONS for argument in ours.arguments)
    prototype = [each.declaration for each in parameters] + ["size_t"] * lengths
    arguments = [each.name for each in parameters] + ["1"] * lengths
    body = [
        wrap_list(f"    typedef {result} routine(", prototype, ");"),
        "    static struct fortran_symbol symbol = {.name = __func__};\n",
        described(ours, parameters, result),
        f"    routine *next = (routine *){receiver};\n",
        wrap_list("    if (next) next(", arguments, ");")
        if result == "void"
        else wrap_list("    return next ? next(", arguments, ") : result;"),
    ]
    return Foreign(result, f"{ours.name}_", parameters, "".join(body))


def sources() -> Iterator[File]:
    entry_points = map(entry_point, classic(f"{REFERENCE_BLAS} potrf potrs getrf getrs getri"))
    yield source("fortran_entries.c", "shoal/types.h", "fortran/entries.h", entry_points)
