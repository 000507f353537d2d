"""Legacy cuBLAS."""

from __future__ import annotations

from collections.abc import Iterator

from routines.model import OPTIONS, Argument, Function

from .model import (
    REFERENCE_BLAS,
    File,
    Foreign,
    Parameter,
    by_value,
    classic,
    described,
    header,
    listed,
    result_of,
    source,
)

TYPES = {"s": "float", "d": "double", "c": "cuComplex", "z": "cuDoubleComplex", "i": "int"}


def parameter(ours: Function, argument: Argument) -> Parameter:
    name = argument.name
    if argument.kind in OPTIONS:
        return Parameter(f"char {name}", argument, f"option_value(ARG_{argument.kind.name}, {name})")
    if ours.name in ("crotg", "zrotg") and name == "b":
        return Parameter(f"{TYPES[ours.type]} b", argument, "&b")
    return by_value(ours, argument, TYPES)


def entry_points() -> Iterator[Foreign]:
    for ours in classic(f"{REFERENCE_BLAS} iamin rot:cz"):
        parameters, result = [parameter(ours, each) for each in listed(ours)], result_of(ours, TYPES)
        body = described(ours, parameters, result) + "    cublas_call(&call);\n"
        ending = "" if result == "void" else "    return result;\n"
        yield Foreign(result, f"cublas{ours.name.capitalize()}", parameters, body + ending)


def headers() -> Iterator[File]:
    includes = ["../cuda_types.h", "../symbol.h"]
    yield header("cublas/cublas_routines.h", includes, map(Foreign.bound, entry_points()))


def sources() -> Iterator[File]:
    yield source("cublas_entries.c", "cublas.h", "cublas/entries.h", entry_points())
