"""The reference BLAS, as gfortran calls it."""

from __future__ import annotations

from collections.abc import Iterator

from generator import wrap_list
from routines.model import EXTENTS, OPTIONS, Argument, Function

from .model import REFERENCE_BLAS, File, Foreign, Parameter, classic, described, listed, result_of, source

TYPES = {"s": "float", "d": "double", "c": "float _Complex", "z": "double _Complex", "i": "int"}


def parameter(argument: Argument) -> Parameter:
    name = argument.name
    if argument.kind in OPTIONS:
        return Parameter(f"const char *{name}", argument, f"option_value(ARG_{argument.kind.name}, *{name})")
    if argument.kind in EXTENTS:
        return Parameter(f"const int *{name}", argument, f"*{name}")
    return Parameter(f"void *{name}", argument, name)


def entry_point(ours: Function) -> Foreign:
    """The options' hidden lengths follow the last parameter. C callers omit them, and one letter needs none,
    but the next BLAS may want them."""
    parameters, result = list(map(parameter, listed(ours))), result_of(ours, TYPES)
    lengths = sum(argument.kind in OPTIONS for argument in ours.arguments)
    prototype = [each.declaration for each in parameters] + ["size_t"] * lengths
    arguments = [each.name for each in parameters] + ["1"] * lengths
    body = [
        wrap_list(f"    typedef {result} routine(", prototype, ");"),
        "    static struct fortran_symbol symbol = {.name = __func__};\n",
        described(ours, parameters, result),
        "    routine *next = (routine *)fortran_call(&call, &symbol);\n",
        wrap_list("    if (next) next(", arguments, ");")
        if result == "void"
        else wrap_list("    return next ? next(", arguments, ") : result;"),
    ]
    return Foreign(result, f"{ours.name}_", parameters, "".join(body))


def sources() -> Iterator[File]:
    entry_points = map(entry_point, classic(REFERENCE_BLAS))
    yield source("fortran_entries.c", "shoal/types.h", "fortran/entries.h", entry_points)
