"""MAGMA's helpers and macros for each type."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from .magma import TYPES
from .model import COPY_SIZES, File, copy_parameters, header, inline


def helpers(letter: str, element: str) -> Iterator[str]:
    size, queue = f"sizeof({element})", "magma_queue_t queue"
    for place in ("", "_cpu", "_pinned"):
        parameters = [f"{element} **memory", "size_t count"]
        arguments = ["(void **)memory", f"count > SIZE_MAX / {size} ? SIZE_MAX : count * {size}"]
        yield inline(
            "magma_int_t", f"magma_{letter}malloc{place}", parameters, f"magma_malloc{place}", arguments
        )
    for form, queued in itertools.product(COPY_SIZES, ("", "_async")):
        parameters = [*copy_parameters(form, "magma_int_t", element, sized=False), queue]
        arguments = [parameter.split()[-1].lstrip("*") for parameter in parameters]
        arguments.insert(len(COPY_SIZES[form]), size)
        name = f"magma_{letter}copy{form}{queued}"
        yield inline("void", name, parameters, f"magma_copy{form}{queued}", arguments)
        yield from (f"#define {name.replace('copy', way)} {name}\n" for way in ("set", "get"))
    corner = [f"magma_int_t {name}" for name in ("ld", "row", "column")]
    offset, last = "row + (int64_t)column * ld", ["magma_int_t count", queue]
    parameters = [f"{element} **array", f"{element} *base", *corner, "magma_int_t stride", *last]
    arguments = ["array", f"base + ({offset})", size, "stride", "count", "queue"]
    yield inline("void", f"magma_{letter}set_pointer", parameters, "shoal_magma_set_pointer", arguments)
    parameters = [f"{element} **to", f"{element} **from", *corner, *last]
    arguments = ["to", "from", size, offset, "count", "queue"]
    yield inline(
        "void", f"magma_{letter}displace_pointers", parameters, "shoal_magma_displace_pointers", arguments
    )


def macros(letter: str) -> Iterator[str]:
    element, f = ("float", "f") if letter in "sc" else ("double", "")
    if letter in "cz":
        make = f"make_cu{element.title()}Complex"
        forms = {"MAKE(x, y)": f"{make}(({element})(x), ({element})(y))"}
        forms |= {"REAL(a)": "((a).x)", "IMAG(a)": "((a).y)"}
        forms |= {f"{name.upper()}(a, b)": f"cuC{name}{f}(a, b)" for name in ("add", "sub", "mul", "div")}
        forms |= {"EQUAL(a, b)": "((a).x == (b).x && (a).y == (b).y)", "ABS(a)": f"cuCabs{f}(a)"}
        forms |= {"ABS1(a)": f"(fabs{f}((a).x) + fabs{f}((a).y))", "CONJ(a)": f"cuConj{f}(a)"}
        forms["NEGATE(a)"] = f"{make}(-(a).x, -(a).y)"
    else:
        magnitude = f"fabs{f}(a)"
        forms = {"MAKE(x, y)": f"(({element})(x))", "REAL(a)": "(a)", "IMAG(a)": f"(({element})0)"}
        operators = {"ADD": "+", "SUB": "-", "MUL": "*", "DIV": "/", "EQUAL": "=="}
        forms |= {f"{name}(a, b)": f"((a) {operator} (b))" for name, operator in operators.items()}
        forms |= {"ABS(a)": magnitude, "ABS1(a)": magnitude, "CONJ(a)": "(a)", "NEGATE(a)": "(-(a))"}
    constants = {"ZERO": 0, "ONE": 1, "HALF": 0.5, "NEG_ONE": -1, "NEG_HALF": -0.5}
    forms |= {name: f"MAGMA_{letter.upper()}_MAKE({value}, 0)" for name, value in constants.items()}
    return (f"#define MAGMA_{letter.upper()}_{name} {text}\n" for name, text in forms.items())


def typed() -> Iterator[str]:
    for letter, element in TYPES.items():
        yield f"\n/* {element} */\n"
        yield from helpers(letter, element)
        if letter != "i":
            yield from macros(letter)


def headers() -> Iterator[File]:
    yield header("magma/magma_typed.h", ["magma_auxiliary.h"], typed())
